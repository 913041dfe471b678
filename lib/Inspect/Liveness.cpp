#include "Inspect/Liveness.h"

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/SetVector.h"

using namespace espalier;
using namespace espalier::inspect;

Liveness inspect::findLiveNodes(Graph &mainGraph, ArrayRef<Node> roots,
                                LiveFor goal, Liveness liveness) {
  bool isWhole = goal == LiveFor::WholeModel;
  // For each graph, the graphs that its nodes run.
  llvm::DenseMap<const Graph *, std::vector<std::pair<Node, const Graph *>>>
      runs;
  llvm::SetVector<const Graph *> graphs;
  graphs.insert(&mainGraph);
  std::optional<CallGraph> calls;
  for (const Graph *graph : mainGraph.allGraphs()) {
    if (Node owner = graph->owner())
      runs[graph->parent()].emplace_back(owner, graph);
    if (!graph->isFunction())
      continue;
    if (isWhole && graph->isExported())
      graphs.insert(graph);
    if (!calls)
      calls.emplace(mainGraph);
    for (Node caller : calls->referencesTo(*graph))
      runs[&caller.graph()].emplace_back(caller, graph);
  }

  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t next = 0; next < graphs.size(); ++next) {
    const Graph *graph = graphs[next];
    NodeSet &live = liveness.insert({graph, NodeSet(*graph)}).first->second;
    if (graph->isMain())
      markDependencies(roots, live);
    markDependencies(graph->netOutputs(), live);
    if (isWhole || !graph->isMain())
      markDependencies(graph->pinnedNodes(), live);
    if (isWhole && (!graph->isMain() || roots.empty()))
      markDependencies(graph->inputs(), live);
    for (auto [node, callee] : runs[graph])
      if (live.contains(node))
        graphs.insert(callee);
  }
  return liveness;
}
