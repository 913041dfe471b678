#include "espalier/Rewrite/Ordering.h"

#include "espalier/IR/Draft.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

bool espalier::canMakeIdentity(OutDataAnchor value) {
  Graph &graph = value.node().graph();
  Draft draft(graph);
  return bool(graph.semantics().createIdentity(value, {}));
}

bool espalier::canAnchorOn(OutDataAnchor value) {
  return !value.node().is(deadOutputs) || canMakeIdentity(value);
}

Node espalier::controlAnchorFor(OutDataAnchor value) {
  Node producer = value.node();
  if (!producer.is(deadOutputs))
    return producer;
  Node pivot = producer.graph().semantics().createIdentity(
      value, (producer.name() + "/pivot").str());
  if (pivot)
    pivot.setDevice(producer.device());
  return pivot;
}

bool espalier::canMoveControlOutputs(Node node) {
  return llvm::none_of(node.outControl(), [](Node successor) {
    return successor.is(Trait::NoControlInputs);
  });
}

void espalier::copyControlOutputs(Node from, Node to) {
  for (Node successor : from.outControl())
    if (successor != to)
      to.outControl().add(successor);
}

void espalier::copyControlInputs(Node from, Node to) {
  for (Node predecessor : from.inControl())
    if (predecessor != to)
      to.inControl().add(predecessor);
}

Node espalier::forwardInstead(OutDataAnchor old, OutDataAnchor value) {
  Node node = old.node();
  std::string name = node.name().empty() ? "" : (node.name() + "/value").str();
  Node identity = node.graph().semantics().createIdentity(old, name);
  if (!identity)
    return {};
  identity.input(0).connect(value);
  identity.setDevice(node.device());
  for (InDataAnchor use : old.uses())
    use.connect(identity);
  return identity;
}

void espalier::takePlaceOf(Node old, Node heir) {
  copyControlInputs(old, heir);
  copyControlOutputs(old, heir);
  heir.supersede(old);
}

Node espalier::replaceWithIdentity(OutDataAnchor old, OutDataAnchor value) {
  Node node = old.node();
  if (!canMoveControlOutputs(node) || (node.isPinned() && old.index() != 0))
    return {};
  Node identity = forwardInstead(old, value);
  if (identity)
    takePlaceOf(node, identity);
  return identity;
}

Node espalier::replaceWithNoOp(Node node) {
  if (!canMoveControlOutputs(node) ||
      !llvm::all_of(node.operands(), [](OutDataAnchor operand) {
        return !operand || canAnchorOn(operand);
      }))
    return {};
  Node noOp = node.graph().semantics().createNoOp(node.graph(), {});
  if (!noOp)
    return {};
  noOp.setDevice(node.device());
  for (OutDataAnchor operand : node.operands())
    if (operand)
      noOp.inControl().add(controlAnchorFor(operand));
  takePlaceOf(node, noOp);
  return noOp;
}
