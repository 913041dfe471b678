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

  registry.addPipeline("default", "What runs when no pipeline is given",
                       "require-outputs,"
                       "prune{drop-inputs=after-cut},"
                       "useless-control-out-remove,"
                       "frames");
}
