/// \file
/// Side data about nodes, in arrays parallel to the graph's own.

#ifndef ESPALIER_IR_NODESET_H
#define ESPALIER_IR_NODESET_H

#include "espalier/IR/Graph.h"

#include "llvm/ADT/BitVector.h"

namespace espalier {

/// A set of one graph's nodes, at a bit each.
class NodeSet {
public:
  NodeSet() = default;
  explicit NodeSet(const Graph &graph) : bits(graph.nodeIdLimit()) {}

  bool contains(Node node) const { return contains(node.id()); }
  bool contains(NodeId id) const {
    return id.index() < bits.size() && bits.test(id.index());
  }

  /// Returns whether `node` is new to the set.
  bool insert(Node node) {
    unsigned index = node.id().index();
    if (index >= bits.size())
      bits.resize(index + 1);
    if (bits.test(index))
      return false;
    bits.set(index);
    return true;
  }

  void erase(Node node) {
    if (contains(node))
      bits.reset(node.id().index());
  }

  size_t size() const { return bits.count(); }
  bool empty() const { return bits.none(); }

  /// The ids of `graph` that are not in this set, erased ones included.
  NodeSet complement(const Graph &graph) const {
    NodeSet others = *this;
    others.bits.resize(graph.nodeIdLimit());
    others.bits.flip();
    return others;
  }

  /// Calls `visit` on each member that is still in `graph`, in node order.
  template <typename Visit>
  void forEach(const Graph &graph, Visit visit) const {
    if (bits.empty())
      return;
    unsigned base = 0;
    for (uint64_t word : bits.getData()) {
      for (; word; word &= word - 1) {
        Node node = graph.node(NodeId(base + unsigned(__builtin_ctzll(word))));
        if (!node.isErased())
          visit(node);
      }
      base += sizeof(uintptr_t) * CHAR_BIT;
    }
  }

private:
  llvm::BitVector bits;
};

/// A plain value for each node of one graph; `T()` until it is set.
template <typename T>
class NodeMap {
public:
  NodeMap() = default;
  explicit NodeMap(const Graph &graph) : values(graph.nodeIdLimit()) {}

  T &operator[](Node node) { return values.getOrCreate(node.id()); }
  T lookup(Node node) const { return values.lookup(node.id()); }

private:
  DenseArray<NodeId, T> values;
};

} // namespace espalier

#endif // ESPALIER_IR_NODESET_H
