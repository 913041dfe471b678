/// \file
/// Removes a control edge if another path from its source gives both the same
/// order and the same deadness. The search for that path is bounded.

#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

/// Finds the nodes that one node waits for even without their control edges.
class ImpliedSearch {
public:
  ImpliedSearch(const Graph &graph, const TopologicalOrder &order,
                uint64_t stepsPerInput)
      : order(order), stepsPerInput(stepsPerInput), marks(graph) {}

  void searchFrom(Node node);
  bool isImplied(Node predecessor) const {
    return marks.lookup(predecessor).impliedFor == start.id();
  }

private:
  struct Mark {
    NodeId impliedFor;
    NodeId queuedFor;
  };

  /// Returns whether the search may go on.
  bool reach(Node node, Node from, bool implied);
  bool reachOperand(OutDataAnchor operand, Node from) {
    return reach(operand.node(), from, !runsGraphs(operand.node()));
  }
  bool expand(Node node);

  const TopologicalOrder &order;
  uint64_t stepsPerInput;
  NodeMap<Mark> marks;
  Node start;
  /// No control input comes earlier than this.
  uint32_t lowestRank = 0;
  uint64_t stepsLeft = 0;
  SmallVector<Node> queue;
};

class ReduceControlEdgesPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Option<uint64_t> steps{*this, "steps",
                         "How many edges to search for each control input", 64};
  Statistic removed{*this, "removed", "Control edges removed"};
};

} // namespace

bool ImpliedSearch::reach(Node node, Node from, bool implied) {
  // Going only to earlier nodes keeps two edges from implying each other.
  if (order.precedes(node, from) && order.rankOf(node) >= lowestRank) {
    Mark &mark = marks[node];
    if (implied)
      mark.impliedFor = start.id();
    if (std::exchange(mark.queuedFor, start.id()) != start.id())
      queue.push_back(node);
  }
  return --stepsLeft > 0;
}

bool ImpliedSearch::expand(Node node) {
  for (OutDataAnchor operand : node.operands())
    if (operand && !reachOperand(operand, node))
      return false;
  for (Node predecessor : node.inControl())
    if (!reach(predecessor, node, true))
      return false;
  return true;
}

void ImpliedSearch::searchFrom(Node node) {
  start = node;
  lowestRank = UINT32_MAX;
  stepsLeft = node.numInputs() + 1;
  for (Node predecessor : node.inControl()) {
    lowestRank = std::min(lowestRank, order.rankOf(predecessor));
    stepsLeft += std::min<uint64_t>(stepsPerInput, UINT32_MAX) + 1;
  }

  queue.clear();
  // A Merge waits for just one of its data inputs, an input perhaps for none.
  if (!node.is({Trait::Merge, Trait::Input}) && !runsGraphs(node))
    for (OutDataAnchor operand : node.operands())
      if (operand)
        reachOperand(operand, node);
  for (Node predecessor : node.inControl())
    reach(predecessor, node, false);
  for (size_t next = 0; next < queue.size(); ++next)
    if (isStrict(queue[next]) && !expand(queue[next]))
      return;
}

/// An input of the main graph is there before anything runs.
static bool isGiven(Node node) {
  return node.is(Trait::Input) && node.graph().isMain() && !node.operand(0) &&
         node.inControl().empty();
}

Error ReduceControlEdgesPass::run(Graph &graph, PassContext &context) {
  if (graph.numControlEdges() == 0 || !graph.semantics().hasControlEdges())
    return Error::success();
  Expected<const TopologicalOrder &> order =
      context.analysis<TopologicalOrder>();
  if (!order)
    return order.takeError();

  ImpliedSearch search(graph, *order, *steps);
  order->forEach([&](Node node) {
    if (node.inControl().empty() || node.is({Trait::NetOutput, Trait::Sink}))
      return;
    search.searchFrom(node);
    for (Node predecessor : node.inControl())
      if ((search.isImplied(predecessor) || isGiven(predecessor)) &&
          context.rewrite(node, "other edges imply its control input " +
                                    predecessor.name()))
        removed += node.inControl().remove(predecessor);
  });
  return Error::success();
}

void espalier::registerReduceControlEdges(PassRegistry &registry) {
  registry.add<ReduceControlEdgesPass>(
      "reduce-control-edges", "Remove control edges that other paths imply");
}
