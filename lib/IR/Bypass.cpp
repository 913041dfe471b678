/// \file
/// Node::bypass: plan the new edges, check them, and only then edit.

#include "espalier/IR/Graph.h"

using namespace espalier;

namespace {

class BypassPlan {
public:
  BypassPlan(Node node, ArrayRef<unsigned> forwarded)
      : node(node), forwarded(forwarded) {}

  EditResult check();
  void apply();

private:
  OutDataAnchor replacementOf(OutDataAnchor output) const;
  Refusal keepOrder(Node successor, OutDataAnchor reads);

  Node node;
  ArrayRef<unsigned> forwarded;
  SmallVector<std::pair<Node, Node>, 4> newControls;
};

} // namespace

/// Such a node is never dead, is in no loop, and has no effect to wait for.
static bool isAlwaysReady(Node node) {
  return node.is(Trait::Constant) && node.inControl().empty();
}

OutDataAnchor BypassPlan::replacementOf(OutDataAnchor output) const {
  unsigned index = output.index();
  if (forwarded.empty())
    return node.operand(index);
  return index < forwarded.size() ? node.operand(forwarded[index])
                                  : OutDataAnchor();
}

/// Plans the control edges that make `successor` wait for all that `node`
/// waits for. It will read `reads` instead of `node`, if it read `node` at all.
Refusal BypassPlan::keepOrder(Node successor, OutDataAnchor reads) {
  size_t planned = newControls.size();
  auto waitFor = [&](Node predecessor) {
    if (predecessor != successor && predecessor != node)
      newControls.emplace_back(predecessor, successor);
  };

  for (OutDataAnchor operand : node.operands()) {
    if (!operand || operand == reads || isAlwaysReady(operand.node()))
      continue;
    if (operand.node().is(deadOutputs))
      return Refusal::WouldLoseBranch;
    if (operand.node() != reads.node())
      waitFor(operand.node());
  }
  // A call may give a result before it has had all of its effects.
  for (Node predecessor : node.inControl())
    if (predecessor != reads.node() ||
        predecessor.refinedTraits().has(structuredControl))
      waitFor(predecessor);

  if (newControls.size() == planned)
    return Refusal::None;
  if (successor.is(Trait::NoControlInputs))
    return Refusal::NoControlInputs;
  return reads && successor.is(Trait::Merge) ? Refusal::WouldOrderMerge
                                             : Refusal::None;
}

EditResult BypassPlan::check() {
  if (node.isPinned())
    return Refusal::Pinned;
  if (node.is(dataflowControl))
    return Refusal::ControlFlow;

  bool ordered = node.graph().semantics().hasControlEdges();
  for (OutDataAnchor output : node.outputs()) {
    if (!output.hasUses())
      continue;
    OutDataAnchor replacement = replacementOf(output);
    if (!replacement || replacement.node() == node)
      return Refusal::NothingToForward;
    if (ordered)
      for (InDataAnchor use : output.uses())
        if (EditResult result = keepOrder(use.node(), replacement); !result)
          return result;
  }
  for (Node successor : node.outControl())
    if (EditResult result = keepOrder(successor, {}); !result)
      return result;
  return {};
}

void BypassPlan::apply() {
  for (OutDataAnchor output : node.outputs()) {
    OutDataAnchor replacement = replacementOf(output);
    for (InDataAnchor use : output.uses())
      use.connect(replacement);
  }
  for (auto [from, to] : newControls)
    to.inControl().add(from);
  node.erase();
}

EditResult Node::bypass(ArrayRef<unsigned> forwarded) const {
  BypassPlan plan(*this, forwarded);
  EditResult result = plan.check();
  if (result)
    plan.apply();
  return result;
}
