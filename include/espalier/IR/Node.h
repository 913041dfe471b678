/// \file
/// Nodes and their anchors.
///
/// These are handles: pass them by value. One stays valid until its node is
/// erased, and a default-constructed one is null. As with a pointer, a const
/// handle does not make the graph const.
///
/// A data edge runs from an OutDataAnchor to an InDataAnchor, which has at most
/// one. Control edges are a set of node pairs. Adding or removing an edge takes
/// constant time. While iterating over edges you may remove the current one.

#ifndef ESPALIER_IR_NODE_H
#define ESPALIER_IR_NODE_H

#include "espalier/IR/GraphStorage.h"
#include "espalier/Support/Cursor.h"

namespace espalier {

class InControlAnchor;
class InDataAnchor;
class Node;
class OutControlAnchor;
class OutDataAnchor;

namespace detail {
template <typename Anchor>
struct AnchorCursor;
struct OperandCursor;
struct UseCursor;
template <bool Incoming>
struct ControlCursor;
} // namespace detail

class Node {
public:
  Node() = default;
  Node(detail::GraphStorage *storage, NodeId id)
      : storage(storage), nodeId(id) {}

  explicit operator bool() const { return storage != nullptr; }
  bool operator==(const Node &) const = default;

  NodeId id() const { return nodeId; }
  Graph &graph() const { return *storage->graph; }

  /// The one question that an erased node answers.
  bool isErased() const {
    return storage->nodes[nodeId].flags.has(detail::NodeFlag::Erased);
  }

  /// \name Identity
  /// @{

  /// Unique in its graph. Empty only if the op set names values instead.
  StringRef name() const { return {text().name, text().nameSize}; }
  EditResult setName(StringRef name) const;

  /// What to call the node in a message: its name, or else its first value's.
  std::string label() const;

  StringRef op() const { return storage->ops[opId()].name; }
  OpId opId() const { return record().op; }
  void setOp(StringRef op) const;

  OpTraits traits() const { return storage->ops[opId()].traits; }
  /// Whether the op has any of `wanted`.
  bool is(OpTraits wanted) const { return traits().has(wanted); }

  /// The op's traits, corrected for what this node's attributes and inputs say.
  OpTraits refinedTraits() const;

  StringRef device() const;
  void setDevice(StringRef device) const;

  Pins pins() const { return record().pins; }
  bool isPinned() const { return !pins().empty(); }
  /// Whether something outside the graph knows it by its name.
  bool isKnownByName() const {
    return pins().has({Pin::Root, Pin::Feed, Pin::Fetch});
  }
  /// Whether a caller may supply its value, so that nothing can be concluded
  /// from what it would compute.
  bool mayBeFed() const {
    return is(Trait::Input) || pins().has({Pin::Root, Pin::Feed});
  }
  void pin(Pins reasons = Pin::Root) const;
  void unpin(Pins reasons) const;

  /// Takes over the name, value names and pins of `other`, which is left with
  /// a fresh name and no pins. This is how a pinned node is replaced. Refused,
  /// like setName, if this node is pinned.
  EditResult takeIdentityOf(Node other) const;
  /// The same, but erases `other`, which nothing may read, and so spares it the
  /// fresh name.
  EditResult supersede(Node other) const;

  /// @}
  /// \name Attributes
  /// @{

  /// Decoded on each call. Does not exist() if the node has no such attribute.
  Attribute attr(StringRef name) const;
  /// All of them, sorted by name.
  std::vector<NamedAttribute> attrs() const;
  void setAttr(StringRef name, Attribute value) const;
  void removeAttr(StringRef name) const { setAttr(name, Attribute()); }

  /// Whether the device and all attributes but annotations are those of
  /// `other`.
  bool hasSettingsOf(Node other) const;

  /// The value of a constant, if its payload is known and it cannot be fed.
  std::optional<Tensor> constantValue() const;

  /// @}
  /// \name Anchors
  /// @{

  /// Counts captures, which come last.
  unsigned numInputs() const { return record().numSlots; }
  InDataAnchor input(unsigned index) const;
  detail::CursorRange<detail::AnchorCursor<InDataAnchor>> inputs() const;

  /// What input `index` reads. Null if it is unconnected or does not exist.
  OutDataAnchor operand(unsigned index) const;
  detail::CursorRange<detail::OperandCursor> operands() const;

  /// Adds an input after the others, but before any captures. `source` may be
  /// null. Invalidates iterators over the uses of this node's operands.
  InDataAnchor addInput(OutDataAnchor source) const;
  /// Later inputs move down. `index` must not be a capture.
  void removeInput(unsigned index) const;

  unsigned numOutputs() const { return record().numPorts; }
  OutDataAnchor output(unsigned index = 0) const;
  detail::CursorRange<detail::AnchorCursor<OutDataAnchor>> outputs() const;

  /// Refuses to drop an output that is read.
  EditResult setNumOutputs(unsigned count) const;

  /// Later outputs move down. Refused if it is read.
  EditResult removeOutput(unsigned index) const;

  /// Whether any output is read.
  bool hasUses() const;

  InControlAnchor inControl() const;
  OutControlAnchor outControl() const;

  /// Calls `visit` once per edge: first data edges, then control edges.
  template <typename Visit>
  void forEachPredecessor(Visit visit) const;
  template <typename Visit>
  void forEachSuccessor(Visit visit) const;

  /// @}
  /// \name Bodies
  /// No edge crosses graphs. A body reads an outer value through a Capture
  /// node, which stands for one of its owner's last inputs: see Graph::capture.
  /// @{

  bool hasBodies() const {
    return record().flags.has(detail::NodeFlag::HasBodies);
  }
  SmallVector<Graph *, 2> bodies() const;

  /// `role` says what the body is to this node, such as "then_branch".
  Graph &addBody(StringRef role) const;

  unsigned numCaptures() const;

  /// For a Capture node: the input of the body's owner that it stands for.
  InDataAnchor capturedInput() const;

  /// Drops the inputs whose Capture nodes are gone. The pass manager does this
  /// after it has run a pass on this node's bodies.
  void trimCaptures() const;

  /// @}
  /// \name Edits
  /// @{

  /// Removes the node, its edges and its bodies, and relinks nothing. Refused
  /// if it is pinned or another node reads it.
  EditResult erase() const;

  /// Erases the node, handing the readers of output K to whatever feeds input
  /// `forwarded[K]`, or input K if `forwarded` is empty. Control edges are
  /// added so that all that ran before the node still runs before all that ran
  /// after it. Refused where that would change which branch or iteration runs.
  EditResult bypass(ArrayRef<unsigned> forwarded = {}) const;

  /// @}
  /// \name For formats
  /// @{

  /// The node's bytes in the model file. Empty if it was not loaded.
  StringRef source() const { return {text().source, text().sourceSize}; }
  /// Tells a format's kinds of record apart.
  uint8_t sourceKind() const { return record().sourceKind; }
  StaleParts staleParts() const { return record().stale; }

  /// The attributes set since loading. A removed one does not exist().
  ArrayRef<NamedAttribute> editedAttrs() const;

  /// @}

private:
  friend struct detail::GraphImpl;
  friend class InControlAnchor;
  friend class InDataAnchor;
  friend class OutControlAnchor;
  friend class OutDataAnchor;

  const detail::NodeRecord &record() const {
    assert(!isErased() && "use of an erased node");
    return storage->nodes[nodeId];
  }
  const detail::NodeText &text() const {
    assert(!isErased() && "use of an erased node");
    return storage->texts[nodeId];
  }

  detail::GraphStorage *storage = nullptr;
  NodeId nodeId;
};

/// A data output: one tensor.
class OutDataAnchor {
public:
  OutDataAnchor() = default;
  OutDataAnchor(Node node, unsigned index) : owner(node), port(index) {}
  /// A node stands for its first output.
  OutDataAnchor(Node node) : owner(node) {}

  explicit operator bool() const { return bool(owner); }
  bool operator==(const OutDataAnchor &) const = default;

  Node node() const { return owner; }
  unsigned index() const { return port; }

  detail::CursorRange<detail::UseCursor> uses() const;
  bool hasUses() const { return bool(firstUse()); }
  bool hasOneUse() const {
    return hasUses() && !owner.storage->slots[firstUse()].uses.next;
  }

  /// Makes every reader read `replacement` instead, except for `replacement`'s
  /// own node. A fetched node keeps its edge to NetOutput, since the caller
  /// knows it by name.
  EditResult replaceUses(OutDataAnchor replacement) const;

  /// The value's own name, where the format gives it one.
  StringRef name() const {
    return owner.storage->portTexts.lookup(portId()).name;
  }
  void setName(StringRef name) const;

  /// Takes over the name and the declared type of `other`, in the same graph.
  void takeNameOf(OutDataAnchor other) const;

  /// How the format spells this tensor: its name, "node" or "node:1".
  std::string label() const;

  /// The type that was set, or that the file records.
  std::optional<TensorType> declaredType() const;
  void setType(TensorType type) const;
  /// The declared type, completed by what the op set can tell.
  TensorType type() const;

  /// For formats: the bytes that describe this value in the model file, and
  /// the type that was set since.
  StringRef source() const {
    return owner.storage->portTexts.lookup(portId()).source;
  }
  std::optional<TensorType> editedType() const;

private:
  friend struct detail::GraphImpl;

  detail::PortId portId() const {
    assert(port < owner.numOutputs() && "no such output");
    return owner.record().firstPort + port;
  }
  detail::SlotId firstUse() const {
    return owner.storage->ports[portId()].firstUse;
  }

  /// The index sits in the node's padding, so an anchor fits two registers.
  [[no_unique_address]] Node owner;
  unsigned port = 0;
};

/// A data input.
class InDataAnchor {
public:
  InDataAnchor() = default;
  InDataAnchor(Node node, unsigned index) : owner(node), slot(index) {}

  explicit operator bool() const { return bool(owner); }
  bool operator==(const InDataAnchor &) const = default;

  Node node() const { return owner; }
  unsigned index() const { return slot; }

  /// Null if nothing is connected.
  OutDataAnchor source() const {
    detail::GraphStorage *storage = owner.storage;
    const detail::SlotRecord &edge = storage->slots[slotId()];
    if (!edge.producer)
      return {};
    return {Node(storage, edge.producer),
            edge.port - storage->nodes[edge.producer].firstPort};
  }

  /// Replaces the edge into this input. A null `source` disconnects it.
  EditResult connect(OutDataAnchor source) const;
  void disconnect() const { connect({}); }

private:
  friend struct detail::GraphImpl;

  detail::SlotId slotId() const {
    assert(slot < owner.numInputs() && "no such input");
    return owner.record().firstSlot + slot;
  }

  [[no_unique_address]] Node owner;
  unsigned slot = 0;
};

/// The nodes that a node waits for, in the order in which they were added.
class InControlAnchor {
public:
  explicit InControlAnchor(Node node) : owner(node) {}

  detail::CursorIterator<detail::ControlCursor<true>> begin() const;
  detail::CursorIterator<detail::ControlCursor<true>> end() const;
  bool empty() const { return !owner.record().firstControlIn; }
  bool contains(Node predecessor) const;

  /// Does nothing if the edge exists.
  EditResult add(Node predecessor) const;
  /// Returns whether the edge existed.
  bool remove(Node predecessor) const;
  void clear() const;

private:
  Node owner;
};

/// The nodes that wait for a node.
class OutControlAnchor {
public:
  explicit OutControlAnchor(Node node) : owner(node) {}

  detail::CursorIterator<detail::ControlCursor<false>> begin() const;
  detail::CursorIterator<detail::ControlCursor<false>> end() const;
  bool empty() const { return !owner.record().firstControlOut; }
  bool contains(Node successor) const {
    return successor.inControl().contains(owner);
  }

  EditResult add(Node successor) const {
    return successor.inControl().add(owner);
  }
  bool remove(Node successor) const {
    return successor.inControl().remove(owner);
  }
  void clear() const;

private:
  Node owner;
};

/// "'name' (Op)", for messages.
std::string describe(Node node);
/// The same for a node that may be gone.
std::string describeNode(StringRef label, StringRef op);

} // namespace espalier

#include "espalier/IR/NodeRanges.h" // IWYU pragma: export

#endif // ESPALIER_IR_NODE_H
