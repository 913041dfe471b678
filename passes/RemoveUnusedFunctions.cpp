/// \file
/// Removes the functions that nothing can come to run.

#include "espalier/Analysis/Calls.h"
#include "espalier/Passes/Passes.h"

#include "llvm/ADT/DenseSet.h"

using namespace espalier;

namespace {

class RemoveUnusedFunctionsPass final : public GraphPass {
public:
  Error run(Graph &mainGraph, PassContext &context) override {
    if (mainGraph.functions().empty() ||
        !context.rewrite({}, "nothing calls the function"))
      return Error::success();
    CallGraph calls(mainGraph);
    llvm::DenseSet<const Graph *> live(calls.liveGraphs().begin(),
                                       calls.liveGraphs().end());
    mainGraph.eraseFunctions([&](const Graph &function) {
      removed += !live.contains(&function);
      return !live.contains(&function);
    });
    return Error::success();
  }
  bool runsOnNestedGraphs() const override { return false; }

private:
  Statistic removed{*this, "removed", "Functions removed"};
};

} // namespace

void espalier::registerRemoveUnusedFunctions(PassRegistry &registry) {
  registry.add<RemoveUnusedFunctionsPass>(
      "remove-unused-functions", "Remove functions that nothing calls");
}
