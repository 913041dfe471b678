#include "espalier/Rewrite/Inline.h"

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static bool isBoundary(Node node) {
  return node.is({Trait::Input, Trait::Capture, Trait::NetOutput, Trait::Source,
                  Trait::Sink});
}

static bool isFetched(OutDataAnchor output) {
  return output.node().pins().has(Pin::Fetch) &&
         llvm::any_of(output.uses(), [](InDataAnchor use) {
           return use.node().is(Trait::NetOutput);
         });
}

/// To wait for the end of the call, or to bear the output's name.
static bool needsIdentity(OutDataAnchor output) {
  return output.node().graph().semantics().hasControlEdges() ||
         isFetched(output);
}

Inliner::Inliner(Node call, const CallSite &site, const Graph *callee,
                 const Effects &effects)
    : call(call), site(site), callee(callee), effects(effects) {
  if (!call.graph().semantics().hasControlEdges())
    return;
  gated = call.graph().contains(dataflowControl | Trait::Receives) ||
          llvm::any_of(call.operands(),
                       [](OutDataAnchor operand) {
                         return operand && operand.node().refinedTraits().has(
                                               Trait::ReferenceOutput);
                       }) ||
          (callee && llvm::any_of(callee->nodes(), [](Node node) {
             return !isBoundary(node) && !isPure(node);
           }));
}

bool Inliner::isPossible() const {
  const OpSemantics &semantics = call.graph().semantics();
  if (call.isKnownByName() &&
      !(semantics.namesValues() && call.pins() == Pin::Fetch && call.hasUses()))
    return false;
  if (callee && (callee->contains(dataflowControl) ||
                 !semantics.canInline(call, *callee)))
    return false;

  unsigned lanes = call.numInputs() - call.numCaptures() - site.firstInput;
  for (OutDataAnchor output : call.outputs())
    if (output.hasUses() &&
        ((needsIdentity(output) && !canMakeIdentity(output)) ||
         (!callee && output.index() >= lanes)))
      return false;
  return canMoveControlOutputs(call) &&
         (!gated || llvm::all_of(call.operands(), [](OutDataAnchor value) {
           return !value || canMakeIdentity(value);
         }));
}

/// Null if there is nothing to wait for.
Node Inliner::addGate(StringRef suffix, ArrayRef<Node> predecessors) const {
  Graph &graph = call.graph();
  if (predecessors.empty())
    return {};
  Node gate = graph.semantics().createNoOp(graph, (call.name() + suffix).str());
  if (!gate)
    return {};
  gate.setDevice(call.device());
  for (Node predecessor : predecessors)
    gate.inControl().add(predecessor);
  return gate;
}

OutDataAnchor Inliner::passLane(unsigned lane) const {
  OutDataAnchor operand = call.operand(site.firstInput + lane);
  if (!entry || !operand)
    return operand;
  Node held = call.graph().semantics().createIdentity(
      operand, (call.name() + "/input").str());
  held.inControl().add(entry);
  held.setDevice(call.device());
  return held;
}

Node Inliner::copyNode(Node node) const {
  Graph &graph = call.graph();
  bool scoped = !call.name().empty() && !node.name().empty();
  Node copy = graph.addCopyOf(
      node, scoped ? (call.name() + "/" + node.name()).str() : "");
  if (copy.device().empty())
    copy.setDevice(call.device());
  graph.semantics().adaptInlined(copy, call, *callee);
  // What kept the call in its function now keeps each of its effects.
  if (call.pins().has(Pin::Effect) && hasEffect(copy))
    copy.pin(Pin::Effect);
  return copy;
}

static bool mustWaitForEntry(Node copy) {
  return runsGraphs(copy) || (!copy.operand(0) && copy.inControl().empty());
}

SmallVector<OutDataAnchor>
Inliner::copyCallee(SmallVectorImpl<Node> &awaited) const {
  NodeMap<OutDataAnchor> standIns(*callee);
  unsigned lane = 0;
  for (Node argument : callee->inputs())
    standIns[argument] = passLane(lane++);
  for (Node capture : callee->captures())
    standIns[capture] =
        passLane(capture.capturedInput().index() - site.firstInput);

  NodeSet live(*callee);
  markDependencies(resultsOf(*callee), live);
  markDependencies(callee->pinnedNodes(), live);
  SmallVector<Node> originals;
  live.forEach(*callee, [&](Node node) {
    if (isBoundary(node))
      return;
    originals.push_back(node);
    standIns[node] = copyNode(node);
  });

  auto translate = [&](OutDataAnchor value) {
    if (!value || isBoundary(value.node()))
      return value ? standIns[value.node()] : value;
    return standIns[value.node()].node().output(value.index());
  };
  for (Node node : originals) {
    Node copy = standIns[node].node();
    for (InDataAnchor input : node.inputs())
      copy.input(input.index()).connect(translate(input.source()));
    for (Node predecessor : node.inControl())
      if (Node standIn = standIns[predecessor].node())
        copy.inControl().add(standIn);
    if (entry && mustWaitForEntry(copy))
      copy.inControl().add(entry);
    if (node.isPinned())
      awaited.push_back(copy);
  }
  for (Node node : resultsOf(*callee).inControl())
    if (!isBoundary(node))
      awaited.push_back(standIns[node].node());

  SmallVector<OutDataAnchor> results;
  for (OutDataAnchor result : resultsOf(*callee).operands()) {
    results.push_back(translate(result));
    if (gated && !isBoundary(result.node()))
      awaited.push_back(results.back().node());
  }
  return results;
}

llvm::BitVector Inliner::findImpliedInputs() const {
  llvm::BitVector implied(call.numInputs());
  SmallVector<OutDataAnchor, 1> used;
  llvm::copy_if(call.outputs(), std::back_inserter(used),
                [](OutDataAnchor output) { return output.hasUses(); });
  if (gated || !callee || used.size() != 1 || !call.outControl().empty() ||
      call.isPinned())
    return implied;
  NodeSet needed(*callee);
  walkBackwards(resultsOf(*callee).operand(used.front().index()).node(), needed,
                isStrict, [](OutDataAnchor) { return true; });
  unsigned index = site.firstInput;
  for (Node argument : callee->inputs())
    implied[index++] = needed.contains(argument);
  return implied;
}

void Inliner::apply() {
  SmallVector<Node> awaited(call.inControl().begin(), call.inControl().end());
  llvm::BitVector implied = findImpliedInputs();
  for (InDataAnchor input : call.inputs())
    if (OutDataAnchor operand = input.source();
        operand && !implied[input.index()] && !effects.isInert(operand.node()))
      awaited.push_back(controlAnchorFor(operand));
  bool keepsEffects =
      call.pins().has(Pin::Effect) && llvm::any_of(awaited, [&](Node node) {
        return effects.carriesEffect(node);
      });
  if (gated) {
    entry = addGate("/start", awaited);
    awaited.assign(entry ? 1 : 0, entry);
  }

  SmallVector<OutDataAnchor> results;
  if (callee)
    results = copyCallee(awaited);
  Node exit = addGate("/done", awaited);

  for (OutDataAnchor output : call.outputs()) {
    if (!output.hasUses())
      continue;
    OutDataAnchor value =
        callee ? results[output.index()] : passLane(output.index());
    if (!needsIdentity(output)) {
      output.replaceUses(value);
      continue;
    }
    bool fetched = isFetched(output);
    Node identity = forwardInstead(output, value);
    identity.output().takeNameOf(output);
    if (exit)
      identity.inControl().add(exit);
    if (fetched)
      identity.pin(Pin::Fetch);
  }
  if (exit) {
    copyControlOutputs(call, exit);
    if (keepsEffects)
      exit.pin(Pin::Effect);
  }
  call.unpin(call.pins());
  call.erase();
}
