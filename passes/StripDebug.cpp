/// \file
/// Removes asserts, prints and numeric checks, and the conditionals that are
/// there only to guard them.

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/IR/Draft.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

/// A Merge that nothing reads, and all that is computed for its sake alone.
class Guard {
public:
  Guard(Node merge, const NodeSet &dead);

  /// Whether it is one conditional with nothing in it. The Merge is then live
  /// just when all that enters the guard is.
  bool isEmptyConditional() const;
  SmallVector<Node> entries() const;

  /// Each comes after its successors.
  ArrayRef<Node> members() const { return nodes; }

private:
  bool contains(Node node) const {
    auto edges = unclaimedEdges.find(node.id().index());
    return edges != unclaimedEdges.end() && edges->second == 0;
  }

  Node merge;
  SmallVector<Node> nodes;
  llvm::DenseMap<uint32_t, unsigned> unclaimedEdges;
};

/// Strips one graph.
class Stripper {
public:
  /// `emptied` has the graphs from which debug ops were removed.
  Stripper(Graph &graph, PassContext &context,
           const llvm::DenseSet<const Graph *> &emptied, const NodeSet &live)
      : context(context), emptied(emptied), effects(graph),
        dead(live.complement(graph)) {}

  void visit(Node node);

  size_t numStripped = 0;
  size_t numGuards = 0;

private:
  bool runsOnlyDebugOps(Node node) const;
  bool strip(Node node, SmallVector<Node> waits, ArrayRef<OutDataAnchor> reads);
  bool stripOp(Node node);
  bool stripGuard(Node merge);

  PassContext &context;
  const llvm::DenseSet<const Graph *> &emptied;
  Effects effects;
  NodeSet dead;
  /// The NoOps that stand where debug ops stood.
  NodeSet traces;
};

class StripDebugPass final : public GraphPass {
public:
  Error run(Graph &mainGraph, PassContext &context) override;
  bool runsOnNestedGraphs() const override { return false; }

private:
  Statistic stripped{*this, "stripped", "Debug ops removed"};
  Statistic guards{*this, "guards", "Guards removed"};
};

} // namespace

Guard::Guard(Node merge, const NodeSet &dead) : merge(merge), nodes{merge} {
  for (size_t next = 0; next < nodes.size(); ++next)
    Node(nodes[next]).forEachPredecessor([&](Node input) {
      if (input.isPinned() || input.is(Trait::Merge) || !isPure(input))
        return;
      auto entry = unclaimedEdges.try_emplace(input.id().index());
      unsigned &count = entry.first->second;
      if (entry.second)
        input.forEachSuccessor(
            [&](Node other) { count += !dead.contains(other); });
      if (--count == 0)
        nodes.push_back(input);
    });
}

SmallVector<Node> Guard::entries() const {
  SmallVector<Node> found;
  for (Node member : nodes)
    member.forEachPredecessor([&](Node input) {
      if (!contains(input))
        found.push_back(input);
    });
  return found;
}

static OutDataAnchor throughForwarding(OutDataAnchor value) {
  for (unsigned step = 0;
       step < 16 && value && value.node().is(Trait::Forwarding); ++step)
    value = value.node().operand(value.index());
  return value;
}

bool Guard::isEmptyConditional() const {
  // For each member, bit K is set if it lies behind output K of a Switch.
  llvm::DenseMap<uint32_t, unsigned> sides;
  OutDataAnchor predicate;
  auto sideOf = [&](OutDataAnchor value) {
    unsigned side = sides.lookup(value.node().id().index());
    if (!value.node().is(Trait::Switch))
      return side;
    OutDataAnchor own = throughForwarding(value.node().operand(1));
    predicate = predicate ? predicate : own;
    bool isOurs =
        own == predicate && value.index() < 2 && contains(value.node());
    return isOurs ? side | 1U << value.index() : 3U;
  };

  for (Node member : llvm::reverse(members().drop_front())) {
    unsigned side = 0;
    for (OutDataAnchor operand : member.operands())
      side |= operand ? sideOf(operand) : 0;
    for (Node predecessor : member.inControl())
      side |= sides.lookup(predecessor.id().index());
    sides[member.id().index()] = side;
  }
  if (merge.numInputs() != 2 || !merge.operand(0) || !merge.operand(1) ||
      !merge.inControl().empty())
    return false;
  unsigned first = sideOf(merge.operand(0));
  unsigned second = sideOf(merge.operand(1));
  return first * second == 2;
}

/// Replaces `node` by a NoOp, or by an Identity if it is read, that waits for
/// those of `waits` and `reads` that mean something.
bool Stripper::strip(Node node, SmallVector<Node> waits,
                     ArrayRef<OutDataAnchor> reads) {
  Graph &graph = node.graph();
  bool forwards = node.hasUses();
  node.unpin(Pin::Effect);
  if (forwards && !node.operand(0))
    return false;
  Draft draft(graph);
  for (OutDataAnchor value : reads.drop_front(forwards))
    if (value)
      waits.push_back(controlAnchorFor(value));
  if (llvm::is_contained(waits, Node()))
    return false;
  llvm::erase_if(waits, [&](Node wait) { return effects.isInert(wait); });

  bool vanishes = !forwards && waits.empty() && !node.isPinned();
  if (!vanishes && !canMoveControlOutputs(node))
    return false;
  Node heir = forwards ? forwardInstead(node, node.operand(0))
                       : graph.semantics().createNoOp(graph, {});
  if (!heir)
    return false;
  if (vanishes)
    return bool(node.erase());

  draft.keep(heir);
  for (Node wait : waits)
    heir.inControl().add(wait);
  node.inControl().clear();
  takePlaceOf(node, heir);
  traces.insert(heir);
  return true;
}

bool Stripper::stripOp(Node node) {
  return strip(node, {node.inControl().begin(), node.inControl().end()},
               SmallVector<OutDataAnchor>(node.operands()));
}

bool Stripper::stripGuard(Node merge) {
  Guard guard(merge, dead);
  return llvm::any_of(guard.members(),
                      [&](Node member) { return traces.contains(member); }) &&
         guard.isEmptyConditional() && strip(merge, guard.entries(), {});
}

bool Stripper::runsOnlyDebugOps(Node node) const {
  std::optional<CallSite> site = findCallSite(node);
  return site && site->kind != CallSite::Kind::Loop &&
         llvm::any_of(
             site->callees,
             [&](const Graph *one) { return emptied.contains(one); }) &&
         llvm::none_of(site->callees, [](const Graph *one) {
           return llvm::any_of(one->nodes(), hasEffect);
         });
}

/// Bypasses the readers of `node`, if they are there only to be waited for.
/// Returns whether none is left.
static bool shedReaders(Node node) {
  SmallVector<Node> readers;
  for (OutDataAnchor output : node.outputs())
    for (InDataAnchor use : output.uses())
      readers.push_back(use.node());
  auto onlyOrders = [](Node reader) {
    return reader.is(Trait::Forwarding) && reader.numInputs() == 1 &&
           !reader.hasUses() && !reader.isPinned();
  };
  return llvm::all_of(readers, onlyOrders) &&
         llvm::all_of(readers,
                      [](Node reader) { return bool(reader.bypass()); });
}

void Stripper::visit(Node node) {
  if (dead.contains(node))
    return;
  if (node.is(Trait::Debug)) {
    if (context.rewrite(node, "it only serves debugging"))
      numStripped += stripOp(node);
  } else if (node.is(Trait::Merge) ? !traces.empty() : runsOnlyDebugOps(node)) {
    if (!node.isKnownByName() &&
        context.rewrite(node, "it only guards debug ops") && shedReaders(node))
      numGuards += node.is(Trait::Merge) ? stripGuard(node) : stripOp(node);
  }
}

Error StripDebugPass::run(Graph &mainGraph, PassContext &context) {
  llvm::DenseSet<const Graph *> emptied;
  CallGraph calls(mainGraph);
  for (Graph *graph : calls.liveGraphs()) {
    auto reachability = context.analyses().get<Reachability>(*graph);
    if (!reachability)
      return reachability.takeError();
    Stripper stripper(*graph, context, emptied,
                      graph->netOutputs().empty() ? NodeSet().complement(*graph)
                                                  : reachability->liveNodes());
    TopologicalOrder(*graph).forEach([&](Node node) { stripper.visit(node); });
    stripped += stripper.numStripped;
    guards += stripper.numGuards;
    if (stripper.numStripped + stripper.numGuards > 0)
      emptied.insert(graph);
  }
  return Error::success();
}

void espalier::registerStripDebug(PassRegistry &registry) {
  registry.add<StripDebugPass>(
      "strip-debug",
      "Remove asserts, prints and numeric checks, with their guards");
}
