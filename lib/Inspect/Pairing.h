/// \file
/// Which node of one graph is which of another.

#ifndef ESPALIER_LIB_INSPECT_PAIRING_H
#define ESPALIER_LIB_INSPECT_PAIRING_H

#include "espalier/IR/NodeSet.h"

namespace espalier::inspect {

class Pairing {
public:
  Pairing(const Graph &before, const Graph &after);

  /// The partners of a node of the first graph, and of the second; or null.
  Node after(Node node) const { return nodeOf(second, forward.lookup(node)); }
  Node before(Node node) const { return nodeOf(first, backward.lookup(node)); }

private:
  static Node nodeOf(const Graph &graph, NodeId id) {
    return id ? graph.node(id) : Node();
  }
  void pair(Node before, Node after);
  void pairByName();
  /// Pairs, in order, the nodes still single that have one key, if not empty.
  void pairByKey(function_ref<std::string(Node)> keyOf);

  const Graph &first;
  const Graph &second;
  NodeMap<NodeId> forward;
  NodeMap<NodeId> backward;
  size_t numPairs = 0;
};

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_PAIRING_H
