/// \file
/// A mutable compute graph with data and control edges.

#ifndef ESPALIER_IR_GRAPH_H
#define ESPALIER_IR_GRAPH_H

#include "espalier/IR/Node.h"
#include "espalier/IR/OpSet.h"

namespace espalier {

class NodeSet;

namespace detail {

struct NodeCursor {
  using Value = Node;
  Node get() const { return {storage, NodeId(position)}; }
  void advance() {
    ++position;
    skipErased();
  }
  void skipErased() {
    while (position != limit && get().isErased())
      ++position;
  }

  GraphStorage *storage = nullptr;
  uint32_t position = 0;
  uint32_t limit = 0;
};

} // namespace detail

/// Another name for a tensor, such as a signature's key.
struct TensorAlias {
  std::string key;
  std::string tensor;

  bool operator==(const TensorAlias &) const = default;
};

/// A main graph, a body that one of its nodes owns, or a function that the main
/// graph owns. Different graphs may be changed from different threads, even
/// within one model, as long as no thread calls `capture`.
class Graph {
public:
  /// An empty main graph.
  explicit Graph(OpSet opSet = OpSet::builtin());
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph();

  /// A deep copy, as a main graph, in which every node has the same id.
  std::unique_ptr<Graph> clone() const;

  StringRef name() const;
  void setName(StringRef name);

  const OpSet &opSet() const;
  const OpSemantics &semantics() const { return opSet().semantics(); }
  /// Affects this graph and those added to it later, not those nested already.
  void setOpSet(OpSet opSet);

  /// \name Nodes
  /// @{

  /// In order of creation. The loop may erase any node; it does not visit the
  /// nodes that it adds.
  detail::CursorRange<detail::NodeCursor> nodes() const {
    uint32_t limit = nodeIdLimit();
    detail::NodeCursor first{storage.get(), 0, limit};
    first.skipErased();
    return detail::makeRange(first, {storage.get(), limit, limit});
  }

  size_t numNodes() const { return storage->numNodes; }
  size_t numDataEdges() const { return storage->numDataEdges; }
  size_t numControlEdges() const { return storage->numControlEdges; }

  Node node(NodeId id) const { return {storage.get(), id}; }
  /// Greater than the index of any node's id.
  uint32_t nodeIdLimit() const { return storage->nodes.size(); }

  /// Null if no node has this name.
  Node findNode(StringRef name) const;

  /// `hint`, with a number appended if a node is called that already.
  std::string uniqueName(StringRef hint);

  /// Every op that has occurred in this graph, indexed by OpId.
  ArrayRef<OpInfo> ops() const {
    return {storage->ops.begin(), storage->ops.end()};
  }
  /// Whether some node has any of `traits`. Does not look at the nodes.
  bool contains(OpTraits traits) const;

  /// The nodes that have any of `traits`, in node order. Only for inputs,
  /// outputs and Implicit nodes is this faster than a loop over all nodes.
  SmallVector<Node> nodesWith(OpTraits traits) const;
  SmallVector<Node> inputs() const { return nodesWith(Trait::Input); }
  SmallVector<Node> netOutputs() const { return nodesWith(Trait::NetOutput); }
  SmallVector<Node> captures() const { return nodesWith(Trait::Capture); }
  SmallVector<Node> pinnedNodes() const;

  /// Adds a node with one output, or none if its op has the trait NoOutputs.
  /// `name` is made unique; without one the node is named after its op, or is
  /// anonymous if the op set names values. A null operand stays unconnected.
  Node addNode(StringRef op, ArrayRef<OutDataAnchor> operands = {},
               StringRef name = {});

  /// Adds a copy of `original`, a node of any graph of this model, with its
  /// attributes, device, value names and bodies. Its inputs are unconnected.
  Node addCopyOf(Node original, StringRef name = {});

  /// Erases `doomed` at once, cycles and all, in time linear in their edges.
  /// Refused if one of them is pinned, or is read by a node that stays.
  EditResult erase(const NodeSet &doomed);

  /// @}
  /// \name Nesting
  /// @{

  /// Null for the main graph.
  Graph *parent() const;
  Graph &mainGraph();
  bool isMain() const { return parent() == nullptr; }
  bool isFunction() const { return !isMain() && !owner(); }

  /// For a body: the node that owns it, and what the body is to that node.
  Node owner() const;
  StringRef role() const;

  /// Makes `outer`, a value of the parent graph, readable in this body: adds an
  /// input to the owner and returns a new Capture node that stands for it.
  Node capture(OutDataAnchor outer, StringRef name = {});

  /// Functions belong to the main graph, and nodes refer to them by name.
  std::vector<Graph *> functions() const;
  Graph *findFunction(StringRef name) const;
  /// Null if the name is taken.
  Graph *addFunction(StringRef name);
  void eraseFunctions(function_ref<bool(const Graph &)> shouldErase);

  /// Whether something outside the model's nodes refers to this function, so
  /// that it must stay, with its arguments and results.
  bool isExported() const;
  void setExported(bool exported);

  /// The bodies of this graph's nodes, in node order, then its functions.
  std::vector<Graph *> children() const;
  /// This graph and all within it, breadth first.
  std::vector<Graph *> allGraphs();
  std::vector<const Graph *> allGraphs() const;

  /// Tells this graph from any other that is or was part of the model.
  uint64_t serial() const;

  /// @}
  /// \name Interface
  /// @{

  /// Whether the user has chosen the outputs, and so has given up the inputs
  /// that these do not need.
  bool isCut() const;
  void setCut(bool cut);

  /// About how many bytes passes may let the model take. The first pass that
  /// needs it sets it, unless the host has. That is no mutation.
  std::optional<int64_t> sizeLimit() const;
  void setSizeLimit(int64_t bytes);

  ArrayRef<TensorAlias> aliases() const;
  void addAlias(TensorAlias alias);

  /// @}
  /// \name Mutation reports
  /// @{

  /// Grows with every change to this graph, not counting the graphs within it.
  uint64_t revision() const { return storage->mutations.total(); }
  /// What has changed in this graph since it was created or loaded.
  const MutationCounts &mutations() const { return storage->mutations; }
  /// The same, with the graphs that are or were within it.
  MutationCounts allMutations() const;

  void addListener(GraphListener &listener);
  void removeListener(GraphListener &listener);

  /// @}

  /// For formats: the graph's bytes in the model file. See GraphLoader.
  StringRef source() const;

private:
  friend struct detail::GraphImpl;

  struct Deleter {
    void operator()(detail::GraphStorage *storage) const;
  };
  explicit Graph(detail::GraphImpl *impl);

  std::unique_ptr<detail::GraphStorage, Deleter> storage;
};

/// "the main graph", "function 'f'" or "body 'then' of 'node' (If)".
std::string describe(const Graph &graph);

} // namespace espalier

#endif // ESPALIER_IR_GRAPH_H
