/// \file
/// What a set of nodes depends on.

#ifndef ESPALIER_ANALYSIS_REACHABILITY_H
#define ESPALIER_ANALYSIS_REACHABILITY_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/AnalysisManager.h"

namespace espalier {

/// Walks from `roots` against data and control edges, depth first, last root
/// and last input first, and adds what it meets to `reached`. It does not pass
/// through nodes that were in `reached` before.
///
/// `enter(node)` is called once on each node and returns whether to go on to
/// its inputs. `follows(value)` says whether to take the data edges that carry
/// `value`.
template <typename Enter, typename Follows>
void walkBackwards(ArrayRef<Node> roots, NodeSet &reached, Enter enter,
                   Follows follows) {
  if (roots.empty())
    return;
  const Graph &graph = roots.front().graph();
  DenseArray<Id<NodeId>, NodeId> stack;
  auto discover = [&](Node node) {
    if (reached.insert(node))
      stack.push(node.id());
  };
  auto expand = [&](Node node) {
    if (!enter(node))
      return;
    for (OutDataAnchor operand : node.operands())
      if (operand && follows(operand))
        discover(operand.node());
    for (Node predecessor : node.inControl())
      discover(predecessor);
  };

  for (size_t index = roots.size(); index-- > 0;) {
    discover(roots[index]);
    while (!stack.empty())
      expand(graph.node(stack.pop()));
  }
}

/// Adds `roots`, and all that they depend on, to `reached`.
void markDependencies(ArrayRef<Node> roots, NodeSet &reached);

/// The live nodes of a graph: its NetOutputs, its pinned nodes, and all that
/// these depend on. An effect keeps nothing alive.
class Reachability {
public:
  static constexpr llvm::StringLiteral name = "reachability";
  static Expected<Reachability> compute(Graph &graph, AnalysisManager &);

  bool isLive(Node node) const { return live.contains(node); }
  const NodeSet &liveNodes() const { return live; }

  /// Lists the dead nodes.
  void print(raw_ostream &os) const;
  void printJson(raw_ostream &os) const;

private:
  explicit Reachability(const Graph &graph) : graph(&graph), live(graph) {}

  const Graph *graph;
  NodeSet live;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_REACHABILITY_H
