/// \file
/// What running some fetches from some feeds needs.

#ifndef ESPALIER_ANALYSIS_EXECUTIONSUBGRAPH_H
#define ESPALIER_ANALYSIS_EXECUTIONSUBGRAPH_H

#include "espalier/IR/Interface.h"
#include "espalier/IR/NodeSet.h"

namespace espalier {

/// Walks back from the fetches and targets, or else from the graph's outputs,
/// and stops at constants and at fed nodes, whichever of their outputs is fed.
/// It enters no body or function. Takes time linear in the graph.
class ExecutionSubgraph {
public:
  static constexpr llvm::StringLiteral name = "execution-subgraph";

  /// Fails on an unknown name, and if there are no outputs to start from.
  static Expected<ExecutionSubgraph> compute(const Graph &graph,
                                             const Interface &interface);

  /// \name The answers of TF.js's getExecutionSubgraph
  /// @{

  const NodeSet &usedNodes() const { return used; }

  /// The unfed inputs, except those that wait for a control input.
  std::vector<Node> missingInputs() const;

  /// The first node met whose op TF.js lists as dynamic, or null.
  Node dynamicNode() const { return dynamic; }

  /// The readers of the dynamic node that the walk had met before it.
  ArrayRef<Node> syncInputs() const { return readersOfDynamic; }

  /// @}
  /// \name The whole truth
  /// @{

  /// The used inputs that have neither a feed nor a default.
  ArrayRef<Node> unfedInputs() const { return unfed; }

  /// Every used node that rules out synchronous execution.
  ArrayRef<Node> asyncNodes() const { return async; }

  /// A chain of edges from the used `node` to a fetch or target, both included:
  /// the shortest of data edges, if there is one.
  std::vector<Node> pathToOutput(Node node) const;
  /// Whether each such chain has a control edge.
  bool isOnlyWaitedFor(Node node) const {
    return !flowsToOutput.contains(node);
  }

  /// How to get around all of the asynchronous nodes.
  struct Detour {
    /// Feeding exactly these computes the outputs synchronously.
    std::vector<OutDataAnchor> feeds;
    /// The outputs that only feeding themselves would make synchronous. If
    /// there is one, `feeds` is empty.
    std::vector<Node> unavoidable;
  };
  Detour findDetour() const;

  /// @}

  /// Says what is missing, what is asynchronous, and what to feed instead.
  void print(raw_ostream &os) const;
  void printJson(raw_ostream &os) const;

private:
  explicit ExecutionSubgraph(const Graph &graph)
      : graph(&graph), fed(graph), used(graph), reader(graph) {}

  bool stopsWalk(Node node) const {
    return fed.contains(node) || node.is(Trait::Constant);
  }
  bool enter(Node node);
  void tracePaths();
  NodeSet findUnfeedable() const;

  const Graph *graph;
  std::vector<OutDataAnchor> fetches;
  /// The nodes of the fetches, then the targets.
  std::vector<Node> roots;
  NodeSet fed;
  NodeSet used;
  /// The next node on the way to a root; none for a root.
  NodeMap<NodeId> reader;
  NodeSet flowsToOutput;
  Node dynamic;
  std::vector<Node> readersOfDynamic;
  std::vector<Node> unfed;
  std::vector<Node> async;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_EXECUTIONSUBGRAPH_H
