#include "espalier/Inspect/Draw.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

Expected<Forecast> Forecast::compute(const Graph &graph, PassManager &pipeline,
                                     const RunOptions &options) {
  std::unique_ptr<Graph> copy = graph.clone();
  llvm::DenseMap<uint64_t, const Graph *> originals;
  for (auto [original, twin] : llvm::zip(graph.allGraphs(), copy->allGraphs()))
    originals[twin->serial()] = original;
  if (Error error = pipeline.run(*copy, options))
    return error;

  Forecast forecast;
  for (const Graph *twin : copy->allGraphs())
    if (const Graph *original = originals.lookup(twin->serial()))
      for (NodeSet &kept = forecast.survivors[original];
           Node node : twin->nodes())
        kept.insert(node);
  return forecast;
}

bool Forecast::removes(Node node) const {
  auto kept = survivors.find(&node.graph());
  return kept == survivors.end() || !kept->second.contains(node);
}
