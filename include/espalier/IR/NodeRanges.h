/// \file
/// The iteration behind Node.h, which includes this file.

#ifndef ESPALIER_IR_NODERANGES_H
#define ESPALIER_IR_NODERANGES_H

#include "espalier/IR/Node.h"

namespace espalier {
namespace detail {

template <typename Anchor>
struct AnchorCursor {
  using Value = Anchor;
  Anchor get() const { return {node, position}; }
  void advance() { ++position; }

  Node node;
  unsigned position = 0;
};

struct OperandCursor : AnchorCursor<InDataAnchor> {
  using Value = OutDataAnchor;
  OutDataAnchor get() const { return node.input(position).source(); }
};

/// The cursors over lists read one link ahead, so the current edge may go.
struct UseCursor {
  using Value = InDataAnchor;
  InDataAnchor get() const {
    NodeId consumer = storage->slots[position].consumer;
    return {Node(storage, consumer),
            position - storage->nodes[consumer].firstSlot};
  }
  void advance() {
    position = next;
    if (position)
      next = storage->slots[position].uses.next;
  }

  GraphStorage *storage = nullptr;
  SlotId next;
  SlotId position;
};

template <bool Incoming>
struct ControlCursor {
  using Value = Node;
  Node get() const {
    const ControlRecord &edge = storage->controls[position];
    return {storage, Incoming ? edge.from : edge.to};
  }
  void advance() {
    position = next;
    if (!position)
      return;
    const ControlRecord &edge = storage->controls[position];
    next = Incoming ? edge.ins.next : edge.outs.next;
  }

  GraphStorage *storage = nullptr;
  ControlId next;
  ControlId position;
};

template <typename Cursor, typename IdT>
CursorIterator<Cursor> listBegin(GraphStorage *storage, IdT first) {
  Cursor cursor{storage, first, {}};
  cursor.advance();
  return CursorIterator<Cursor>(cursor);
}

} // namespace detail

inline InDataAnchor Node::input(unsigned index) const { return {*this, index}; }
inline OutDataAnchor Node::output(unsigned index) const {
  return {*this, index};
}
inline OutDataAnchor Node::operand(unsigned index) const {
  return index < numInputs() ? input(index).source() : OutDataAnchor();
}
inline InControlAnchor Node::inControl() const {
  return InControlAnchor(*this);
}
inline OutControlAnchor Node::outControl() const {
  return OutControlAnchor(*this);
}

inline detail::CursorRange<detail::AnchorCursor<InDataAnchor>>
Node::inputs() const {
  return detail::makeRange<detail::AnchorCursor<InDataAnchor>>(
      {*this, 0}, {*this, numInputs()});
}

inline detail::CursorRange<detail::OperandCursor> Node::operands() const {
  return detail::makeRange<detail::OperandCursor>({{*this, 0}},
                                                  {{*this, numInputs()}});
}

inline detail::CursorRange<detail::AnchorCursor<OutDataAnchor>>
Node::outputs() const {
  return detail::makeRange<detail::AnchorCursor<OutDataAnchor>>(
      {*this, 0}, {*this, numOutputs()});
}

inline detail::CursorRange<detail::UseCursor> OutDataAnchor::uses() const {
  return {detail::listBegin<detail::UseCursor>(owner.storage, firstUse()),
          detail::CursorIterator<detail::UseCursor>()};
}

inline detail::CursorIterator<detail::ControlCursor<true>>
InControlAnchor::begin() const {
  return detail::listBegin<detail::ControlCursor<true>>(
      owner.storage, owner.record().firstControlIn);
}
inline detail::CursorIterator<detail::ControlCursor<true>>
InControlAnchor::end() const {
  return {};
}

inline detail::CursorIterator<detail::ControlCursor<false>>
OutControlAnchor::begin() const {
  return detail::listBegin<detail::ControlCursor<false>>(
      owner.storage, owner.record().firstControlOut);
}
inline detail::CursorIterator<detail::ControlCursor<false>>
OutControlAnchor::end() const {
  return {};
}

inline bool Node::hasUses() const {
  for (OutDataAnchor value : outputs())
    if (value.hasUses())
      return true;
  return false;
}

template <typename Visit>
void Node::forEachPredecessor(Visit visit) const {
  for (unsigned index = 0; index < numInputs(); ++index)
    if (NodeId producer = storage->slots[record().firstSlot + index].producer)
      visit(Node(storage, producer));
  for (Node predecessor : inControl())
    visit(predecessor);
}

template <typename Visit>
void Node::forEachSuccessor(Visit visit) const {
  for (OutDataAnchor value : outputs())
    for (InDataAnchor use : value.uses())
      visit(use.node());
  for (Node successor : outControl())
    visit(successor);
}

} // namespace espalier

#endif // ESPALIER_IR_NODERANGES_H
