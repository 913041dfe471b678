/// \file
/// Sets of nodes, by op and by what leads to them.

#ifndef ESPALIER_LIB_INSPECT_WALKS_H
#define ESPALIER_LIB_INSPECT_WALKS_H

#include "espalier/IR/NodeSet.h"

#include "llvm/ADT/STLExtras.h"

namespace espalier::inspect {

/// The ops of one graph that a predicate accepts. It is asked once for each.
class OpFilter {
public:
  OpFilter(const Graph &graph, function_ref<bool(const OpInfo &)> accepts)
      : graph(graph) {
    for (const OpInfo &op : graph.ops())
      accepted.push_back(op.numNodes > 0 && accepts(op));
  }

  bool operator()(Node node) const { return accepted[node.opId().index()]; }

  /// Does not look at the nodes if there are none to find.
  std::vector<Node> nodes() const {
    std::vector<Node> found;
    if (accepted.any())
      llvm::copy_if(graph.nodes(), std::back_inserter(found), std::cref(*this));
    return found;
  }

private:
  const Graph &graph;
  llvm::BitVector accepted;
};

template <typename Visit>
void forEachReader(Node node, Visit visit) {
  for (OutDataAnchor value : node.outputs())
    for (InDataAnchor use : value.uses())
      visit(use.node());
}

enum class Along : uint8_t { Data, AllEdges };

/// `seeds`, and what edges lead to from them through nodes that `enters`
/// accepts.
template <typename Enters>
NodeSet descendants(const Graph &graph, ArrayRef<Node> seeds, Along edges,
                    Enters enters) {
  NodeSet reached(graph);
  uint32_t next = graph.nodeIdLimit();
  for (Node seed : seeds) {
    reached.insert(seed);
    next = std::min(next, seed.id().index());
  }

  // Most edges lead forwards in node order, and a sweep in that order is kind
  // to the cache. Only the nodes that it has passed need a stack.
  std::vector<NodeId> passed;
  auto reach = [&](Node node) {
    if (!reached.contains(node) && enters(node) && reached.insert(node) &&
        node.id().index() < next)
      passed.push_back(node.id());
  };
  while (next < graph.nodeIdLimit()) {
    if (NodeId id(next++); reached.contains(id))
      passed.push_back(id);
    while (!passed.empty()) {
      Node node = graph.node(passed.back());
      passed.pop_back();
      if (edges == Along::Data)
        forEachReader(node, reach);
      else
        node.forEachSuccessor(reach);
    }
  }
  return reached;
}

inline NodeSet descendants(const Graph &graph, ArrayRef<Node> seeds,
                           Along edges) {
  return descendants(graph, seeds, edges, [](Node) { return true; });
}

/// The inputs that have no default.
inline SmallVector<Node> requiredInputs(const Graph &graph) {
  SmallVector<Node> inputs = graph.inputs();
  llvm::erase_if(inputs, [](Node input) { return bool(input.operand(0)); });
  return inputs;
}

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_WALKS_H
