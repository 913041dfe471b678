/// \file
/// The list of built-in passes, and the pipelines made of them.

#include "espalier/Passes/Passes.h"

void espalier::registerBuiltinPasses(PassRegistry &registry) {
  registerPrune(registry);
  registerUselessControlOutRemove(registry);
  registerFrames(registry);
  registerExecutionSubgraph(registry);
  registerFixupSourceSink(registry);
  registerRequireOutputs(registry);
  registerBypassForwarding(registry);
  registerBypassNoOps(registry);
  registerReduceControlEdges(registry);
  registerMergeDuplicates(registry);
  registerRemoveDeadBranches(registry);
  registerFlattenFrames(registry);
  registerInlining(registry);
  registerTrimBodies(registry);
  registerRemoveUnusedFunctions(registry);
  registerSimplifyMerges(registry);
  registerRemoveDebugOps(registry);
  registerSimplify(registry);
  registerShapes(registry);

  registry.addPipeline("prepare", "Remove what is dead, and check what is left",
                       "require-outputs,prune{drop-inputs=after-cut},frames");
  registry.addPipeline("cleanup-round", "Each structural pass, once",
                       "remove-unused-functions,"
                       "remove-dead-branches,"
                       "inline-branches,"
                       "inline-calls,"
                       "trim-bodies,"
                       "flatten-frames,"
                       "simplify-merges,"
                       "useless-control-out-remove,"
                       "bypass-forwarding,"
                       "bypass-no-ops,"
                       "merge-duplicates,"
                       "reduce-control-edges,"
                       "prune{drop-inputs=after-cut}");
  registry.addPipeline(
      "strip-debug",
      "Remove asserts, prints and numeric checks, with their guards",
      "remove-debug-ops,fixpoint(prune{drop-inputs=after-cut},bypass-no-ops,"
      "simplify-merges)");
  registry.addPipeline("cleanup",
                       "The structural passes, which keep results bit for bit",
                       "prepare,fixpoint{max-rounds=1000}(cleanup-round)");
  registry.addPipeline("default", "What runs when no pipeline is given",
                       "prepare,fixpoint{max-rounds=1000}(cleanup-round,"
                       "simplify),record-shapes");
}
