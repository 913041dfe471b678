#include "Deadness.h"

#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

OutDataAnchor espalier::initialValue(Node node) {
  if (!node.is(Trait::Merge) || node.numInputs() != 2)
    return {};
  for (unsigned index : {0U, 1U})
    if (OutDataAnchor first = node.operand(index),
        later = node.operand(1 - index);
        first && later && first.node().is(Trait::Enter) &&
        later.node().is(Trait::NextIteration))
      return first;
  return {};
}

static bool isForwardEdge(OutDataAnchor value) {
  return value && !value.node().is(Trait::NextIteration);
}

Deadness::Deadness(const Graph &graph, NodeSet mustLive)
    : mustLive(std::move(mustLive)), dead(graph) {}

bool Deadness::isDead(OutDataAnchor value) const {
  uint32_t choice = choices.lookup(value.node());
  return dead.contains(value.node()) ||
         (choice != 0 && choice - 1 != value.index());
}

bool Deadness::kill(Node node) {
  if (node.isPinned() || mustLive.contains(node) ||
      node.is({Trait::NetOutput, Trait::ControlTrigger, Trait::Input}))
    return false;
  if (dead.insert(node))
    killed.push_back(node);
  return true;
}

bool Deadness::killReaders(OutDataAnchor value) {
  for (InDataAnchor use : value.uses()) {
    Node reader = use.node();
    if (reader.is(Trait::Merge)) {
      touched.push_back(reader);
      // A loop's Merge lives and dies with its Enter.
      if (!isForwardEdge(value))
        continue;
      Tally &tally = tallies[reader];
      if (!std::exchange(tally.counted, true))
        tally.liveInputs =
            uint32_t(llvm::count_if(reader.operands(), isForwardEdge));
      weakened.push_back(reader);
      if (--tally.liveInputs > 0)
        continue;
    }
    if (!kill(reader))
      return false;
  }
  return true;
}

bool Deadness::spread(const Decision &decision) {
  for (Node node : decision.switches) {
    if (dead.contains(node))
      continue;
    choices[node] = decision.liveOutput + 1;
    for (OutDataAnchor output : node.outputs())
      if (output.index() != decision.liveOutput && !killReaders(output))
        return false;
  }
  for (size_t next = 0; next < killed.size(); ++next) {
    Node node = killed[next];
    uint32_t choice = choices.lookup(node);
    for (OutDataAnchor output : node.outputs())
      if ((choice == 0 || output.index() == choice - 1) && !killReaders(output))
        return false;
    // A dead control input does not kill a Merge.
    for (Node successor : node.outControl())
      if (!successor.is({Trait::Merge, Trait::Sink}) && !kill(successor))
        return false;
  }
  return true;
}

/// Its second output numbers its inputs, so it could be kept only as a
/// constant.
bool Deadness::canSurvive(Node merge) const {
  const OpSemantics &semantics = merge.graph().semantics();
  bool indexIsRead = merge.numOutputs() > 1 && merge.output(1).hasUses();
  if (!indexIsRead && semantics.canRemoveAnchors(merge))
    return true;
  return merge.numInputs() == 2 && merge.inControl().empty() &&
         !merge.is(Trait::ReferenceOutput) && canMoveControlOutputs(merge) &&
         canMakeIdentity(merge) && !(indexIsRead && merge.isPinned());
}

void Deadness::undo(const Decision &decision) {
  // No later decision goes down this road again, which keeps the time linear.
  for (Node node : killed) {
    dead.erase(node);
    mustLive.insert(node);
  }
  for (Node merge : weakened)
    ++tallies[merge].liveInputs;
  for (Node node : decision.switches)
    choices[node] = 0;
}

bool Deadness::assume(const Decision &decision) {
  for (auto *list : {&killed, &weakened, &touched})
    list->clear();
  auto died = [&](Node node) { return dead.contains(node); };

  bool holds = spread(decision) && llvm::all_of(decision.backEdges, died) &&

               llvm::all_of(touched, [&](Node merge) {
                 return died(merge) || canSurvive(merge);
               });
  if (!holds) {
    undo(decision);
    return false;
  }
  for (Node merge : touched)
    if (!std::exchange(tallies[merge].listed, true))
      merges.push_back(merge);
  return true;
}
