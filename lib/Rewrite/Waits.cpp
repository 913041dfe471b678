#include "Rewrite/Waits.h"

using namespace espalier;
using namespace espalier::detail;

bool detail::isAlwaysThere(Node node) {
  return node.is(
             {Trait::Constant, Trait::Input, Trait::Capture, Trait::Source}) &&
         node.numInputs() == 0 && node.inControl().empty();
}

WaitFinder::WaitFinder(Node root, ArrayRef<NodeId> matchedNodes, Draft &draft,
                       bool isInert)
    : root(root), draft(draft), matched(root.graph()),
      allAbsorbed(root.graph()),
      ordered(!isInert && root.graph().semantics().hasControlEdges()) {
  for (NodeId id : matchedNodes)
    matched.insert(root.graph().node(id));
  allAbsorbed.insert(root);
}

bool WaitFinder::canAbsorb(Node node) const {
  constexpr OpTraits fixed =
      dataflowControl |
      OpTraits{Trait::Input, Trait::If, Trait::Loop, Trait::Call};
  return node.is(Trait::Constant) ||
         (node.is(Trait::Pure) && !node.is(fixed) && !node.hasBodies() &&
          matched.contains(node));
}

Node WaitFinder::makeIdentity(OutDataAnchor value) {
  if (root.is(Trait::Forwarding) && root.operand(0) == value)
    return {};
  Node identity = root.graph().semantics().createIdentity(value, {});
  if (identity)
    identity.setDevice(root.device());
  return identity;
}

Node WaitFinder::anchorOn(OutDataAnchor value) {
  if (!value.node().is(deadOutputs))
    return value.node();
  // A branch's own Identity is among the first readers, if there is one.
  unsigned triesLeft = 8;
  for (InDataAnchor use : value.uses()) {
    Node reader = use.node();
    if (reader.is(Trait::Forwarding) && reader.numInputs() == 1 &&
        reader.inControl().empty() && reader != root &&
        !matched.contains(reader) && !draft.contains(reader))
      return reader;
    if (--triesLeft == 0)
      break;
  }
  return makeIdentity(value);
}

EditResult WaitFinder::findWaits(ArrayRef<OutDataAnchor> reads,
                                 NodeList &waits) {
  NodeList settled(root.graph());
  SmallVector<OutDataAnchor, 2> settledBranches;
  for (OutDataAnchor value : reads)
    if (value.node().is(deadOutputs))
      settledBranches.push_back(value);
    else
      settled.insert(value.node());

  SmallVector<NodeId, 8> pending = {root.id()};
  auto reach = [&](Node node, bool mustWait) {
    if (!settled.insert(node))
      return;
    if (canAbsorb(node)) {
      allAbsorbed.insert(node);
      pending.push_back(node.id());
    } else if (mustWait) {
      waits.insert(node);
    }
  };

  while (!pending.empty()) {
    Node node = root.graph().node(pending.pop_back_val());
    for (OutDataAnchor operand : node.operands()) {
      if (!operand || llvm::is_contained(settledBranches, operand))
        continue;
      Node anchor = operand.node();
      if (anchor.is(deadOutputs)) {
        settledBranches.push_back(operand);
        anchor = anchorOn(operand);
      }
      if (!anchor)
        return Refusal::WouldLoseBranch;
      reach(anchor, ordered && !isAlwaysThere(anchor));
    }
    for (Node predecessor : node.inControl())
      reach(predecessor, true);
  }
  return {};
}

EditResult WaitFinder::canTakeOverWaiters(Node inner, Node heir,
                                          const NodeList &doomed) const {
  constexpr size_t searchLimit = 256;

  // What has certainly run, and is live, once `inner` has.
  NodeList done(root.graph());
  done.insert(inner);
  for (size_t next = 0; next < done.size() && done.size() < searchLimit; ++next)
    if (!done[next].is({Trait::Merge, Trait::ControlTrigger}))
      done[next].forEachPredecessor([&](Node node) {
        if (!node.is(deadOutputs))
          done.insert(node);
      });

  NodeList ancestors(root.graph());
  ancestors.insert(heir);
  for (size_t next = 0; next < ancestors.size(); ++next) {
    Node node = ancestors[next];
    if (node.is(deadOutputs))
      return Refusal::WouldLoseBranch;
    if (next == searchLimit ||
        (!doomed.contains(node) && inner.outControl().contains(node)))
      return Refusal::WouldMakeCycle;
    auto visit = [&](Node earlier) {
      if (!done.contains(earlier))
        ancestors.insert(earlier);
    };
    for (OutDataAnchor operand : node.operands())
      if (operand && !llvm::is_contained(inner.operands(), operand))
        visit(operand.node());
    llvm::for_each(node.inControl(), visit);
  }
  return {};
}
