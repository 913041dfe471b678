/// \file
/// The passes, the analyses, and what the pass manager adds to them.

#include "Harness.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;
using benchmark::State;

/// With the passes "idle-graph" and "idle-node", which do nothing.
static PassManager parsePipeline(StringRef text) {
  PassRegistry registry;
  registerBuiltinPasses(registry);
  registry.addGraphPass("idle-graph", "", [](Graph &, PassContext &) {
    return Error::success();
  });
  registry.addNodePass("idle-node", "", [](Node, PassContext &) {});
  return llvm::cantFail(PassManager::parse(text, registry));
}

static void pass(State &state, StringRef pipeline) {
  PassManager manager = parsePipeline(pipeline);
  timeEditing(state, [&](Graph &graph) { llvm::cantFail(manager.run(graph)); });
}
BENCHMARK_CAPTURE(pass, prune, "prune")->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, uselessControlOutRemove, "useless-control-out-remove")
    ->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, fixupSourceSink, "fixup-source-sink")
    ->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, bypassForwarding, "bypass-forwarding")
    ->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, mergeDuplicates, "merge-duplicates")
    ->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, reduceControlEdges, "reduce-control-edges")
    ->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, cleanup, "cleanup")->Apply(onAllGraphs);
BENCHMARK_CAPTURE(pass, defaultPipeline, "default")->Apply(onAllGraphs);

template <typename Analysis>
static void analysis(State &state) {
  timeReading(state, [](Graph &top) {
    AnalysisManager analyses;
    for (Graph *graph : top.allGraphs())
      llvm::cantFail(analyses.get<Analysis>(*graph));
  });
}
BENCHMARK(analysis<Reachability>)->Apply(onAllGraphs);
BENCHMARK(analysis<FrameAnalysis>)->Apply(onAllGraphs);

static void overhead(State &state, StringRef pipeline) {
  PassManager manager = parsePipeline(pipeline);
  timeReading(state, [&](Graph &graph) { llvm::cantFail(manager.run(graph)); });
}
BENCHMARK_CAPTURE(overhead, graphPass, "idle-graph")->Apply(onAllGraphs);
BENCHMARK_CAPTURE(overhead, nodePass, "idle-node")->Apply(onAllGraphs);
BENCHMARK_CAPTURE(overhead, fourNodePasses,
                  "idle-node,idle-node,idle-node,idle-node")
    ->Apply(onAllGraphs);

static void parsingAPipeline(State &state) {
  while (state.KeepRunning())
    benchmark::DoNotOptimize(parsePipeline("default"));
}
BENCHMARK(parsingAPipeline);
