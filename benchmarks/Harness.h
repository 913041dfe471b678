/// \file
/// Runs a benchmark on every topology, from a hundred nodes to a million. A
/// case is called NAME/TOPOLOGY/NODES, and its counter `node` is the time per
/// node, which stays level if the work is linear.

#ifndef ESPALIER_BENCHMARKS_HARNESS_H
#define ESPALIER_BENCHMARKS_HARNESS_H

#include "GraphGenerator.h"

#include <benchmark/benchmark.h>

namespace espalier {

inline void onAllGraphs(benchmark::internal::Benchmark *family) {
  family->ArgsProduct(
      {benchmark::CreateDenseRange(0, topologyNames.size() - 1, 1),
       {100, 10'000, 1'000'000}});
  family->Unit(benchmark::kMicrosecond);
}

/// The graph that this case is about. Also labels the case.
inline std::unique_ptr<Graph> graphFor(benchmark::State &state) {
  state.SetLabel(topologyNames[size_t(state.range(0))].str());
  state.counters["node"] = {double(state.range(1)),
                            benchmark::Counter::kIsIterationInvariantRate |
                                benchmark::Counter::kInvert};
  return generateGraph(Topology(state.range(0)), size_t(state.range(1)));
}

/// Times `work`, which leaves the graph as it is.
inline void timeReading(benchmark::State &state,
                        function_ref<void(Graph &)> work) {
  std::unique_ptr<Graph> graph = graphFor(state);
  while (state.KeepRunning())
    work(*graph);
}

/// Times `work`, each time on a fresh copy of the graph.
inline void timeEditing(benchmark::State &state,
                        function_ref<void(Graph &)> work) {
  std::unique_ptr<Graph> original = graphFor(state);
  std::unique_ptr<Graph> copy;
  while (state.KeepRunning()) {
    state.PauseTiming();
    copy = original->clone();
    state.ResumeTiming();
    work(*copy);
  }
}

} // namespace espalier

#endif // ESPALIER_BENCHMARKS_HARNESS_H
