/// \file
/// The framework and the three core passes, whose size .ci/packaging checks.

#include "espalier/IR/Builder.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

int main() {
  PassRegistry registry;
  registerPrune(registry);
  registerUselessControlOutRemove(registry);
  registerFrames(registry);

  Graph graph;
  Builder build(graph);
  Node x = build.input("x");
  build.op("Neg", {x}).named("dead");
  build.outputs({x});

  PassManager pipeline = llvm::cantFail(
      PassManager::parse("prune,useless-control-out-remove,frames", registry));
  llvm::cantFail(pipeline.run(graph));
  return graph.findNode("dead") ? 1 : 0;
}
