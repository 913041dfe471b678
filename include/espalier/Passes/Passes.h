/// \file
/// The built-in passes, analyses and pipelines, described in docs/passes.md.

#ifndef ESPALIER_PASSES_PASSES_H
#define ESPALIER_PASSES_PASSES_H

#include "espalier/Pass/PassRegistry.h"

namespace espalier {

/// Registers everything below, and the named pipelines.
void registerBuiltinPasses(PassRegistry &registry);

/// Each of these registers one pass or analysis, so that a small host links
/// only what it uses.
/// @{
void registerExecutionSubgraph(PassRegistry &registry);
void registerBypassForwarding(PassRegistry &registry);
void registerBypassNoOps(PassRegistry &registry);
void registerFixupSourceSink(PassRegistry &registry);
void registerFlattenFrames(PassRegistry &registry);
void registerFrames(PassRegistry &registry);
void registerInlining(PassRegistry &registry);
void registerMergeDuplicates(PassRegistry &registry);
void registerPrune(PassRegistry &registry);
void registerReduceControlEdges(PassRegistry &registry);
void registerRemoveDeadBranches(PassRegistry &registry);
void registerRemoveUnusedFunctions(PassRegistry &registry);
void registerRequireOutputs(PassRegistry &registry);
void registerSimplifyMerges(PassRegistry &registry);
void registerRemoveDebugOps(PassRegistry &registry);
void registerShapes(PassRegistry &registry);
void registerSimplify(PassRegistry &registry);
void registerTrimBodies(PassRegistry &registry);
void registerUselessControlOutRemove(PassRegistry &registry);
/// @}

} // namespace espalier

#endif // ESPALIER_PASSES_PASSES_H
