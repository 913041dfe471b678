/// \file
/// An order in which nodes can run.

#ifndef ESPALIER_ANALYSIS_TOPOLOGICALORDER_H
#define ESPALIER_ANALYSIS_TOPOLOGICALORDER_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/AnalysisManager.h"

namespace espalier {

/// Puts each node after its predecessors, and otherwise keeps to node order.
/// Edges out of a NextIteration do not count; any other cycle is cut somewhere.
class TopologicalOrder {
public:
  static constexpr llvm::StringLiteral name = "topological-order";
  static Expected<TopologicalOrder> compute(Graph &graph, AnalysisManager &) {
    return TopologicalOrder(graph);
  }

  explicit TopologicalOrder(const Graph &graph);

  /// Whether both were in the graph when it was sorted, `a` before `b`.
  bool precedes(Node a, Node b) const {
    return rankOf(a) != 0 && rankOf(a) < rankOf(b);
  }
  /// Counts from 1. A node that was added later has rank 0.
  uint32_t rankOf(Node node) const { return ranks.lookup(node); }

  /// These skip the nodes that are erased by the time their turn comes.
  /// @{
  template <typename Visit>
  void forEach(Visit visit) const {
    for (NodeId id : order)
      if (Node node = graph->node(id); !node.isErased())
        visit(node);
  }
  template <typename Visit>
  void forEachReversed(Visit visit) const {
    for (const NodeId *id = order.end(); id != order.begin();)
      if (Node node = graph->node(*--id); !node.isErased())
        visit(node);
  }
  /// @}

private:
  const Graph *graph;
  DenseArray<Id<NodeId>, NodeId> order;
  NodeMap<uint32_t> ranks;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_TOPOLOGICALORDER_H
