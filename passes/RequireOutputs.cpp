/// \file
/// Stops a pipeline that would have nothing to work towards.

#include "espalier/IR/Interface.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

class RequireOutputsPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &) override {
    if (!graph.netOutputs().empty())
      return Error::success();
    std::vector<std::string> likely;
    for (Node node : likelyOutputs(graph))
      likely.push_back(quote(node.output().label()));
    return makeError(
        "the graph declares no outputs; name them with --fetch or --target" +
        (likely.empty() ? "" : "\nlikely outputs: " + listSome(likely)));
  }
  bool runsOnNestedGraphs() const override { return false; }
};

} // namespace

void espalier::registerRequireOutputs(PassRegistry &registry) {
  registry.add<RequireOutputsPass>(
      "require-outputs",
      "Fail, and list the likely outputs, if the graph declares none");
}
