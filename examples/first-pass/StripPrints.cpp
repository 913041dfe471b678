#include "Passes.h"

using namespace espalier;

struct StripPrints : NodePass {
  void run(Node node, PassContext &) override {
    if (node.op() == "Print")
      node.bypass();
  }
};

void registerStripPrints(PassRegistry &registry) {
  registry.add<StripPrints>("strip-prints", "Remove debug prints");
}
