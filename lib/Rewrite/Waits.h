/// \file
/// What a replacement must wait for, so that it runs when, and only when, the
/// nodes that it replaces would have.

#ifndef ESPALIER_LIB_REWRITE_WAITS_H
#define ESPALIER_LIB_REWRITE_WAITS_H

#include "Rewrite/NodeList.h"

#include "espalier/IR/Draft.h"

namespace espalier::detail {

/// Such a node is never dead, is in no loop, and has no effect to wait for.
bool isAlwaysThere(Node node);

/// Finds the control edges for the replacement of one root. It changes nothing
/// but the draft.
class WaitFinder {
public:
  WaitFinder(Node root, ArrayRef<NodeId> matchedNodes, Draft &draft,
             bool isInert);

  /// Whether it matters when, and whether, the root's operands exist.
  bool keepsOrder() const { return ordered; }

  /// Whether a replacement may take over the work of `node`.
  bool canAbsorb(Node node) const;

  /// The root, and the nodes that `findWaits` has looked through.
  const NodeList &absorbed() const { return allAbsorbed; }

  /// Collects what the root depends on, other than through `reads`.
  EditResult findWaits(ArrayRef<OutDataAnchor> reads, NodeList &waits);

  /// A node that runs exactly when `value` exists: its producer, or an Identity
  /// if that is a Switch. Null if there cannot be one.
  Node anchorOn(OutDataAnchor value);

  /// A new Identity. Null if the op set cannot make it, or if the root is just
  /// that, so that its rule would apply again without end.
  Node makeIdentity(OutDataAnchor value);

  /// Whether those that wait for `inner`, an absorbed node, can be proved to
  /// lose nothing by waiting for `heir` instead. They must not be among its
  /// ancestors, and it must not be in a narrower branch.
  EditResult canTakeOverWaiters(Node inner, Node heir,
                                const NodeList &doomed) const;

private:
  Node root;
  Draft &draft;
  NodeList matched;
  NodeList allAbsorbed;
  bool ordered;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_REWRITE_WAITS_H
