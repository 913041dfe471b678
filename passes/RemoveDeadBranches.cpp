/// \file
/// Removes the branch that a Switch on a known predicate never takes, and the
/// body of a loop whose condition is false from the start.

#include "Deadness.h"

#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Frames.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/IR/Conditions.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class RemoveDeadBranchesPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic decided{*this, "switches", "Switches decided"};
};

/// Finds the Switches whose predicates are known, also those that follow from
/// earlier decisions: a round for each would take quadratic time.
class DecisionFinder {
public:
  explicit DecisionFinder(PassContext &context)
      : context(context), deadness(context.graph(), {}) {}

  Error run();

  std::vector<Decision> decisions;

private:
  std::optional<KnownScalar> evaluate(OutDataAnchor value,
                                      Substitution substitute) const;
  void evaluateMerge(Node merge);
  Error decide(OutDataAnchor predicate);

  PassContext &context;
  std::map<FrameId, std::vector<Node>> backEdges;
  Deadness deadness;
  llvm::DenseMap<uint32_t, KnownScalar> mergeValues;
};

} // namespace

static bool isTwoWaySwitchOn(Node node, OutDataAnchor predicate) {
  return node.is(Trait::Switch) && node.operand(1) == predicate &&
         node.operand(0) && node.numOutputs() <= 2;
}

std::optional<KnownScalar>
DecisionFinder::evaluate(OutDataAnchor value, Substitution substitute) const {
  return evaluateScalar(
      value, substitute, [&](Node merge) -> std::optional<KnownScalar> {
        auto known = mergeValues.find(merge.id().index());
        if (known == mergeValues.end() || &merge.graph() != &context.graph())
          return std::nullopt;
        return known->second;
      });
}

/// Whether a loop's Merge gets back what it gave, in every iteration.
static bool carriesInvariant(Node merge, OutDataAnchor initial) {
  constexpr unsigned mostSteps = 16;
  OutDataAnchor value = merge.operand(merge.operand(0) == initial ? 1 : 0);
  for (unsigned step = 0; step < mostSteps && value; ++step) {
    Node node = value.node();
    if (node.mayBeFed() ||
        !node.is({Trait::NextIteration, Trait::Switch, Trait::Forwarding}))
      break;
    value = node.operand(node.is(Trait::Forwarding) ? value.index() : 0);
  }
  return value == OutDataAnchor(merge);
}

void DecisionFinder::evaluateMerge(Node merge) {
  auto isLive = [&](OutDataAnchor value) {
    return value && !deadness.isDead(value);
  };
  OutDataAnchor source = initialValue(merge);
  if (!source || !carriesInvariant(merge, source)) {
    auto operands = merge.operands();
    if (decisions.empty() || llvm::count_if(operands, isLive) != 1)
      return;
    source = *llvm::find_if(operands, isLive);
  }
  if (std::optional<KnownScalar> value = evaluate(source, nullptr))
    mergeValues[merge.id().index()] = *value;
}

Error DecisionFinder::decide(OutDataAnchor predicate) {
  bool firstIterationOnly = false;
  std::optional<KnownScalar> known = evaluate(predicate, [&](Node node) {
    OutDataAnchor initial = mergeValues.count(node.id().index())
                                ? OutDataAnchor()
                                : initialValue(node);
    firstIterationOnly |= bool(initial);
    return initial;
  });
  if (!known || known->type != ElementType::Bool || !known->isRankZero ||
      (firstIterationOnly && known->value != 0))
    return Error::success();

  Decision decision;
  decision.liveOutput = known->value != 0;
  for (InDataAnchor use : predicate.uses())
    if (use.index() == 1 && isTwoWaySwitchOn(use.node(), predicate))
      decision.switches.push_back(use.node());
  if (firstIterationOnly) {
    Expected<const FrameAnalysis &> frames = context.analysis<FrameAnalysis>();
    if (!frames)
      return frames.takeError();
    if (backEdges.empty())
      for (Node next : context.graph().nodesWith(Trait::NextIteration))
        backEdges[frames->frameOf(next)].push_back(next);
    // Beyond an Exit the evaluation stops, so the Merges are of this frame.
    decision.backEdges = backEdges[frames->frameAfter(predicate.node())];
  }
  deadness.assume(decision);
  decisions.push_back(std::move(decision));
  return Error::success();
}

Error DecisionFinder::run() {
  Expected<const TopologicalOrder &> order =
      context.analysis<TopologicalOrder>();
  if (!order)
    return order.takeError();
  SmallVector<Node> choices;
  order->forEach([&](Node node) {
    if (node.is({Trait::Switch, Trait::Merge}))
      choices.push_back(node);
  });

  NodeMap<uint32_t> seenOutputs;
  for (Node node : choices) {
    if (node.is(Trait::Merge))
      evaluateMerge(node);
    OutDataAnchor predicate = node.operand(1);
    if (!node.is(Trait::Switch) || !predicate || predicate.index() >= 32)
      continue;
    uint32_t &seen = seenOutputs[predicate.node()];
    uint32_t bit = 1U << predicate.index();
    if (!(std::exchange(seen, seen | bit) & bit))
      if (Error error = decide(predicate))
        return error;
  }
  return Error::success();
}

namespace {

/// What must stay as it is, since an effect would not run without it.
struct Spared {
  NodeSet nodes;
  NodeSet switches;
};

} // namespace

/// A dead node still makes its inputs run, and so does a dead edge into a
/// Merge. Spares those that an effect hangs on, and returns whether there were
/// any.
static bool spareEffects(Graph &graph, const Deadness &deadness,
                         Spared &spared) {
  const NodeSet &dead = deadness.deadNodes();
  NodeSet staying = dead;
  for (const auto &roots : {graph.netOutputs(), graph.pinnedNodes()})
    walkBackwards(
        roots, staying, [](Node) { return true; },
        [&](OutDataAnchor value) { return !deadness.isDead(value); });
  SmallVector<Node> orphans;
  for (Node node : graph.nodes())
    if (!staying.contains(node) && hasEffect(node))
      orphans.push_back(node);

  bool found = false;
  NodeSet seen(graph);
  while (!orphans.empty()) {
    Node node = orphans.pop_back_val();
    node.forEachSuccessor([&](Node next) {
      if (dead.contains(next))
        found |= spared.nodes.insert(next);
      else if (staying.contains(next))
        found |= spared.switches.insert(node);
      else if (seen.insert(next))
        orphans.push_back(next);
    });
  }
  return found;
}

/// A Merge waits even for a dead control input, and so for all that comes
/// before it. Adds to `waits` the edges that keep this order without the dead
/// nodes. Returns false if that takes too long, or no edge could say it.
static bool planWaits(Node merge, const NodeSet &dead,
                      const FrameAnalysis &frames, size_t &stepsLeft,
                      std::vector<std::pair<Node, Node>> &waits) {
  FrameId frame = frames.frameOf(merge);
  SmallVector<Node> pending;
  llvm::SmallDenseSet<uint32_t, 16> seen;
  auto discover = [&](Node node) {
    stepsLeft -= stepsLeft > 0;
    if (seen.insert(node.id().index()).second)
      pending.push_back(node);
  };
  for (Node awaited : merge.inControl())
    if (dead.contains(awaited))
      discover(awaited);
  while (!pending.empty()) {
    Node node = pending.pop_back_val();
    if (!dead.contains(node) && frames.frameAfter(node) == frame)
      waits.emplace_back(node, merge);
    else if (stepsLeft == 0 || (frames.frameOf(node) == frame &&
                                node.is({Trait::Enter, Trait::NextIteration})))
      return false;
    else
      node.forEachPredecessor(discover);
  }
  return true;
}

/// Plans for all Merges. Spares the dead nodes that one must go on waiting for,
/// and then gives nothing.
static std::optional<std::vector<std::pair<Node, Node>>>
planAllWaits(const Graph &graph, const NodeSet &dead,
             const FrameAnalysis &frames, Spared &spared) {
  std::vector<std::pair<Node, Node>> waits;
  size_t stepsLeft = 16 * (graph.numDataEdges() + graph.numControlEdges());
  bool complete = true;
  for (Node merge : graph.nodesWith(Trait::Merge)) {
    if (dead.contains(merge) ||
        planWaits(merge, dead, frames, stepsLeft, waits))
      continue;
    complete = false;
    for (Node awaited : merge.inControl())
      if (dead.contains(awaited))
        spared.nodes.insert(awaited);
  }
  return complete ? std::optional(std::move(waits)) : std::nullopt;
}

static void narrowMerge(Node merge, const Deadness &deadness) {
  SmallVector<unsigned> lost;
  unsigned kept = 0;
  for (InDataAnchor input : merge.inputs()) {
    if (!input.source() || deadness.isDead(input.source()))
      lost.push_back(input.index());
    else
      kept = input.index();
  }

  const OpSemantics &semantics = merge.graph().semantics();
  // Unlike an Identity, a Merge runs even if a control input is dead.
  if (lost.size() + 1 == merge.numInputs() && merge.inControl().empty() &&
      !merge.is(Trait::ReferenceOutput)) {
    Node index;
    if (merge.numOutputs() > 1 && merge.output(1).hasUses()) {
      index =
          semantics.createConstant(merge.graph(), Tensor::scalar(int32_t(kept)),
                                   (merge.name() + "/index").str());
      merge.output(1).replaceUses(index);
    }
    if (Node identity = replaceWithIdentity(merge, merge.operand(kept))) {
      if (index)
        index.inControl().add(identity);
      return;
    }
  }
  semantics.willRemoveAnchors(merge, lost, {});
  for (unsigned slot : llvm::reverse(lost))
    merge.removeInput(slot);
}

/// A Switch that cannot be replaced is harmless: nothing reads its dead output.
static bool replaceSwitch(Node node, unsigned liveOutput) {
  OutDataAnchor predicate = node.operand(1);
  if (node.isPinned() || node.is(Trait::ReferenceOutput) ||
      !canAnchorOn(predicate))
    return false;
  node.setNumOutputs(2);
  Node identity = replaceWithIdentity(node.output(liveOutput), node.operand(0));
  if (identity)
    identity.inControl().add(controlAnchorFor(predicate));
  return bool(identity);
}

/// Returns how many were replaced.
static unsigned replaceSwitches(const Decision &decision) {
  unsigned count = 0;
  for (Node node : decision.switches)
    if (!node.isErased())
      count += replaceSwitch(node, decision.liveOutput);
  return count;
}

Error RemoveDeadBranchesPass::run(Graph &graph, PassContext &context) {
  if (!graph.contains(Trait::Switch) || graph.netOutputs().empty())
    return Error::success();
  DecisionFinder finder(context);
  if (Error error = finder.run())
    return error;
  if (finder.decisions.empty())
    return Error::success();

  Expected<const FrameAnalysis &> frames = context.analysis<FrameAnalysis>();
  if (!frames)
    return frames.takeError();

  Spared spared;
  auto isSpared = [&](Node node) { return spared.switches.contains(node); };
  constexpr unsigned mostAttempts = 8;
  for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
    Deadness deadness(graph, spared.nodes);
    SmallVector<const Decision *> holding;
    for (const Decision &decision : finder.decisions)
      if (llvm::none_of(decision.switches, isSpared) &&
          deadness.assume(decision))
        holding.push_back(&decision);
    auto waits = planAllWaits(graph, deadness.deadNodes(), *frames, spared);
    if (spareEffects(graph, deadness, spared) || !waits)
      continue;
    if (!context.rewrite({}, "its branch is never taken"))
      break;

    for (auto [awaited, merge] : *waits)
      merge.inControl().add(awaited);
    for (Node merge : deadness.touchedMerges())
      if (!deadness.deadNodes().contains(merge))
        narrowMerge(merge, deadness);
    graph.erase(deadness.deadNodes());
    for (const Decision *decision : holding)
      decided += replaceSwitches(*decision);
    break;
  }
  return Error::success();
}

void espalier::registerRemoveDeadBranches(PassRegistry &registry) {
  registry.add<RemoveDeadBranchesPass>(
      "remove-dead-branches",
      "Remove what a Switch on a known predicate never runs");
}
