/// \file
/// Finds pure nodes that compute the same bits.

#ifndef ESPALIER_PASSES_NODEEQUIVALENCE_H
#define ESPALIER_PASSES_NODEEQUIVALENCE_H

#include "espalier/IR/NodeSet.h"
#include "espalier/IR/Tensor.h"
#include "espalier/Support/HashIndex.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier {

/// A set of nodes, no two of which are equal. It looks at a node no closer than
/// it must to tell it from the others: first at its op and inputs, or a
/// weight's type and shape; then at its attributes, or a sample of the weight;
/// and only then at all of the weight.
class DistinctNodes {
public:
  /// Returns the member that equals `node`, or else adds `node` and returns
  /// null. The inputs of members must not change.
  Node findOrInsert(Node node);

  /// Must come before the readers and waiters of another node move to `node`.
  void willGainSuccessors(Node node);

private:
  struct Entry {
    uint64_t hash;
    NodeId node;
    /// Whether the node has an entry at the next level of detail too.
    bool refined;
  };
  using EntryId = Id<Entry>;

  Node lookUp(Node node);
  bool hasValue(Node member, const Tensor &value);
  /// The entry that was there already, if any.
  EntryId insert(uint64_t hash, Node node);

  DenseArray<EntryId, Entry> entries;
  HashIndex<EntryId> index;
  /// The members that are not in the index, since they have an input to
  /// themselves and so equal no other node. In most graphs, most are.
  NodeSet loners;
  /// The constants that have been compared in full, decoded.
  llvm::DenseMap<uint32_t, std::optional<Tensor>> values;
};

} // namespace espalier

#endif // ESPALIER_PASSES_NODEEQUIVALENCE_H
