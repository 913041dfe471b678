/// \file
/// Stops a pipeline that would have nothing to work towards.

#include "espalier/IR/Interface.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

class RequireOutputsPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &) override {
    return requireOutputs(graph);
  }
  bool runsOnNestedGraphs() const override { return false; }
};

} // namespace

void espalier::registerRequireOutputs(PassRegistry &registry) {
  registry.add<RequireOutputsPass>(
      "require-outputs",
      "Fail, and list the likely outputs, if the graph declares none");
}
