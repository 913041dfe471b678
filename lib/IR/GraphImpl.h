/// \file
/// All of a graph's state, and the primitives that keep it consistent.

#ifndef ESPALIER_LIB_IR_GRAPHIMPL_H
#define ESPALIER_LIB_IR_GRAPHIMPL_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/HashIndex.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

#include <atomic>

namespace espalier::detail {

/// Few nodes have these, and many passes look for them.
inline constexpr OpTraits landmarkTraits = {Trait::Input, Trait::NetOutput,
                                            Trait::Capture, Trait::Implicit};

/// What the graphs of one model share.
struct ModelState {
  std::atomic<uint64_t> nextSerial = 0;
  std::shared_ptr<const SourceDecoder> decoder;
  std::vector<std::shared_ptr<const void>> retained;
  llvm::BumpPtrAllocator loadedText;
  /// Outputs that exist only because a file names a later one.
  size_t impliedPorts = 0;
};

/// What few nodes have, and a loaded node gets only when it is edited.
struct NodeExtra {
  /// Sorted by name. These hide the attributes of the source.
  std::vector<NamedAttribute> attrs;
  std::optional<StringRef> device;
  std::vector<std::optional<TensorType>> outputTypes;
  uint32_t numCaptures = 0;
  /// For a Capture node: which of the owner's captures it is.
  uint32_t captureIndex = 0;
};

/// One of the lists that are threaded through `records`.
template <typename IdT, typename Record, Links<IdT> Record::*Member>
struct LinkedList {
  Links<IdT> &links(IdT id) const { return records[id].*Member; }

  void append(IdT id) const {
    if (!first) {
      links(id) = {id, IdT()};
      first = id;
      return;
    }
    IdT last = std::exchange(links(first).previous, id);
    links(last).next = id;
    links(id) = {last, IdT()};
  }

  void remove(IdT id) const {
    auto [previous, next] = links(id);
    (id == first ? first : links(previous).next) = next;
    if (first)
      links(next ? next : first).previous = previous;
  }

  DenseArray<IdT, Record> &records;
  IdT &first;
};

/// The part of a graph that a clone copies as it is.
struct GraphContents : GraphStorage {
  std::shared_ptr<const OpSet> opSet;
  HashIndex<OpId> opIndex;
  HashIndex<NodeId> nameIndex;
  uint32_t nextNameSuffix = 1;

  DenseArray<NodeId, Id<NodeExtra>> extraIds;
  std::vector<NodeExtra> extras;

  llvm::DenseMap<std::pair<uint32_t, uint32_t>, ControlId> controlIndex;
  /// Chained through `outs.next`.
  ControlId freeControls;

  /// Every node that is or was pinned, or has had one of landmarkTraits.
  std::vector<NodeId> landmarks;
  std::vector<std::pair<NodeId, StaleParts>> alwaysStale;

  /// The mutations of graphs that were within this one.
  MutationCounts retired;

  std::string name;
  std::string role;
  StringRef source;
  std::vector<TensorAlias> aliases;
  bool exported = false;
  bool cut = false;
  std::optional<int64_t> sizeLimit;

  /// The names of new nodes. Clones share all but the last.
  std::vector<std::shared_ptr<llvm::BumpPtrAllocator>> arenas;
};

struct GraphImpl : GraphContents {
  static GraphImpl &of(const Graph &graph) {
    return static_cast<GraphImpl &>(*graph.storage);
  }
  static GraphImpl &of(Node node) {
    assert(!node.isErased() && "use of an erased node");
    return static_cast<GraphImpl &>(*node.storage);
  }
  static SlotId idOf(InDataAnchor anchor) { return anchor.slotId(); }
  static PortId idOf(OutDataAnchor anchor) { return anchor.portId(); }

  Node handle(NodeId id) { return {this, id}; }

  // Reports.

  void count(uint64_t MutationCounts::*kind) {
    ++(mutations.*kind);
    if (MutationCounts *all = of(*main).tally)
      ++(all->*kind);
  }

  /// On a main graph, and only while one thread works on the model: counts the
  /// mutations of all its graphs too, so that nobody has to sum them.
  MutationCounts *tally = nullptr;

  template <typename... Args>
  void notify(void (GraphListener::*event)(Args...), Args... args) {
    for (GraphListener *listener : listeners)
      (listener->*event)(args...);
  }
  void reportUpdate(NodeId id, StaleParts parts);
  void reportEdgeAdded(NodeId from, NodeId to);
  void reportEdgeRemoved(NodeId from, NodeId to);
  /// Reports a new node, having named it if it needs a name.
  void introduce(NodeId id);

  // Drafts.

  bool isTentative(NodeId id) const { return id >= firstTentative; }
  void dropTentative(NodeId id);

  // Nodes and names. None of these primitives reports anything.

  StringRef save(StringRef text);
  OpId internOp(StringRef op);
  NodeId appendNode(OpId op, NodeText text);
  void noteIfLandmark(NodeId id);
  void markErased(NodeId id);

  StringRef nameOf(NodeId id) const {
    return {texts[id].name, texts[id].nameSize};
  }
  bool isNamed(NodeId id, StringRef wanted) const {
    return nameOf(id) == wanted;
  }
  /// `newName` must be free, and live as long as the graph.
  void assignName(NodeId id, StringRef newName);

  const NodeExtra *findExtra(NodeId id) const {
    Id<NodeExtra> extra = extraIds.lookup(id);
    return extra ? &extras[extra.index()] : nullptr;
  }
  NodeExtra &extra(NodeId id);

  // Edges.

  auto usesOf(PortId port) {
    return LinkedList<SlotId, SlotRecord, &SlotRecord::uses>{
        slots, ports[port].firstUse};
  }
  auto controlInsOf(NodeId id) {
    return LinkedList<ControlId, ControlRecord, &ControlRecord::ins>{
        controls, nodes[id].firstControlIn};
  }
  auto controlOutsOf(NodeId id) {
    return LinkedList<ControlId, ControlRecord, &ControlRecord::outs>{
        controls, nodes[id].firstControlOut};
  }

  void link(SlotId slot, NodeId producer, PortId port) {
    slots[slot].producer = producer;
    slots[slot].port = port;
    usesOf(port).append(slot);
    ++numDataEdges;
  }
  void unlink(SlotId slot) {
    usesOf(slots[slot].port).remove(slot);
    slots[slot].producer = {};
    --numDataEdges;
  }
  /// Moves the edge, if any, from one slot to an unconnected one.
  void moveEdge(SlotId from, SlotId to);

  SlotId appendSlot(NodeId id);
  void growPorts(NodeId id, uint32_t count);

  ControlId findControl(NodeId from, NodeId to);
  /// A control edge is made in two steps, so that a loader can fix its place
  /// among the inputs of `to` before it knows `from`.
  ControlId openControl(NodeId to);
  void closeControl(ControlId edge, NodeId from);
  void removeControl(ControlId edge);

  // Nesting.

  std::unique_ptr<Graph> makeChild(NodeId childOwner);
  /// Copies `original`, and all within it, into this empty graph.
  void copyFrom(const GraphImpl &original);
  /// Accounts for a child that is about to be destroyed.
  void retire(const Graph &child);
  void dropBodies(NodeId id);

  std::shared_ptr<ModelState> model;
  uint64_t serial = 0;
  Graph *parent = nullptr;
  Graph *main = nullptr;
  NodeId owner;
  std::map<NodeId, std::vector<std::unique_ptr<Graph>>> bodies;
  std::vector<std::unique_ptr<Graph>> functions;
  std::map<std::string, Graph *, std::less<>> functionsByName;
  SmallVector<GraphListener *, 2> listeners;
  /// None, which is greater than any id, unless there is a Draft.
  NodeId firstTentative;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_IR_GRAPHIMPL_H
