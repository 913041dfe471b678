/// \file
/// The arrays behind a Graph. Not API: it is a header only so that the handles
/// in Node.h can be inlined.

#ifndef ESPALIER_IR_GRAPHSTORAGE_H
#define ESPALIER_IR_GRAPHSTORAGE_H

#include "espalier/IR/Mutation.h"
#include "espalier/IR/OpTraits.h"
#include "espalier/IR/Source.h"
#include "espalier/Support/DenseArray.h"

namespace espalier {

class Graph;

/// Ids are dense, follow the order of creation, and are never reused.
using NodeId = Id<class Node>;
using OpId = Id<struct OpInfo>;

/// An op that occurs in a graph.
struct OpInfo {
  StringRef name;
  OpTraits traits;
  /// How many nodes have it now.
  uint32_t numNodes = 0;
};

/// Why a node must stay, under its name. Edits refuse to erase a pinned node,
/// and whatever it needs is live.
enum class Pin : uint8_t {
  /// Something outside the graph's edges relies on it.
  Root,
  /// The user supplies its value.
  Feed,
  /// The user fetches one of its outputs, or it is a target.
  Fetch,
  /// It must run whenever its function does. Nothing knows it by name, so a
  /// pass may unpin it if it keeps the effect in another way.
  Effect,
};
using Pins = Flags<Pin>;

namespace detail {

using SlotId = Id<struct SlotRecord>;
using PortId = Id<struct PortRecord>;
using ControlId = Id<struct ControlRecord>;

/// Threads a record into a list. The last record's `next` is none; the first
/// record's `previous` is the last.
template <typename IdT>
struct Links {
  IdT previous;
  IdT next;
};

enum class NodeFlag : uint8_t {
  Erased,
  /// Its run of slots, or of ports, has room up to the next power of two.
  PaddedSlots,
  PaddedPorts,
  /// Its control inputs are in the hash table of control edges.
  IndexedControls,
  /// It is in the short list of inputs, outputs and pinned nodes.
  Landmark,
  HasBodies,
  /// While loading: its file says how many outputs it has.
  FixedPorts,
};

/// All that a walk needs to know about a node, in half a cache line.
struct NodeRecord {
  OpId op;
  SlotId firstSlot;
  uint32_t numSlots = 0;
  PortId firstPort;
  uint32_t numPorts = 0;
  ControlId firstControlIn;
  ControlId firstControlOut;
  Flags<NodeFlag> flags;
  Pins pins;
  StaleParts stale;
  uint8_t sourceKind = 0;
};

struct NodeText {
  const char *name = nullptr;
  const char *source = nullptr;
  uint32_t nameSize = 0;
  uint32_t sourceSize = 0;
};

/// A data input, and the edge into it if it is connected.
struct SlotRecord {
  NodeId consumer;
  NodeId producer;
  PortId port;
  Links<SlotId> uses;
};

/// A data output.
struct PortRecord {
  SlotId firstUse;
};

struct PortText {
  StringRef name;
  StringRef source;
};

struct ControlRecord {
  NodeId from;
  NodeId to;
  Links<ControlId> outs;
  Links<ControlId> ins;
};

struct GraphStorage {
  Graph *graph = nullptr;
  DenseArray<NodeId, NodeRecord> nodes;
  DenseArray<NodeId, NodeText> texts;
  DenseArray<SlotId, SlotRecord> slots;
  DenseArray<PortId, PortRecord> ports;
  /// Stays empty unless values have names.
  DenseArray<PortId, PortText> portTexts;
  DenseArray<ControlId, ControlRecord> controls;
  DenseArray<OpId, OpInfo> ops;

  uint32_t numNodes = 0;
  uint32_t numDataEdges = 0;
  uint32_t numControlEdges = 0;
  MutationCounts mutations;
};

/// GraphStorage, and all that does not have to be inlined.
struct GraphImpl;

} // namespace detail
} // namespace espalier

#endif // ESPALIER_IR_GRAPHSTORAGE_H
