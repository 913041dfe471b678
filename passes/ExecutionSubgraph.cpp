/// \file
/// Makes the execution subgraph known to `espalier analyze`.

#include "espalier/Analysis/ExecutionSubgraph.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

static Error showExecutionSubgraph(const AnalysisQuery &query) {
  auto subgraph = ExecutionSubgraph::compute(query.graph, query.interface);
  if (!subgraph)
    return subgraph.takeError();
  if (query.json)
    subgraph->printJson(query.os);
  else
    subgraph->print(query.os);
  return Error::success();
}

void espalier::registerExecutionSubgraph(PassRegistry &registry) {
  registry.addAnalysis({ExecutionSubgraph::name.str(),
                        "What running the fetches from the feeds needs",
                        [](const AnalysisQuery &query) {
                          return query.analyses.runUncached(
                              ExecutionSubgraph::name, query.graph,
                              [&] { return showExecutionSubgraph(query); });
                        },
                        /*readsInterface=*/true});
}
