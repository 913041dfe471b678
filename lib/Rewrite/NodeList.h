/// \file
/// A few nodes, at a cost that does not depend on the size of their graph.

#ifndef ESPALIER_LIB_REWRITE_NODELIST_H
#define ESPALIER_LIB_REWRITE_NODELIST_H

#include "espalier/IR/Graph.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace espalier::detail {

/// A set in order of insertion.
class NodeList {
  struct Cursor {
    using Value = Node;
    Node get() const { return (*list)[position]; }
    void advance() { ++position; }

    const NodeList *list = nullptr;
    size_t position = 0;
  };

public:
  explicit NodeList(const Graph &graph) : graph(graph) {}

  bool contains(Node node) const {
    if (!(filter & bitOf(node)))
      return false;
    if (index)
      return index->contains(node.id().index());
    size_t position = 0;
    while (position != ids.size() && ids[position] != node.id())
      ++position;
    return position != ids.size();
  }

  /// Returns whether `node` is new to the list.
  bool insert(Node node) {
    if (contains(node))
      return false;
    ids.push_back(node.id());
    filter |= bitOf(node);
    if (ids.size() > shortList)
      updateIndex();
    return true;
  }

  size_t size() const { return ids.size(); }
  bool empty() const { return ids.empty(); }
  Node operator[](size_t position) const { return graph.node(ids[position]); }
  auto begin() const { return CursorIterator<Cursor>({this, 0}); }
  auto end() const { return CursorIterator<Cursor>({this, size()}); }

private:
  static constexpr size_t shortList = 16;

  static uint64_t bitOf(Node node) {
    return uint64_t(1) << node.id().index() % 64;
  }

  LLVM_ATTRIBUTE_NOINLINE void updateIndex() {
    if (!index)
      index = std::make_unique<llvm::DenseSet<uint32_t>>();
    for (NodeId id : llvm::drop_begin(ids, index->size()))
      index->insert(id.index());
  }

  const Graph &graph;
  /// The members' bits, which rule out most other nodes without a search.
  uint64_t filter = 0;
  SmallVector<NodeId, shortList> ids;
  std::unique_ptr<llvm::DenseSet<uint32_t>> index;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_REWRITE_NODELIST_H
