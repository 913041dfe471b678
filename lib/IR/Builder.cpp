#include "espalier/IR/Builder.h"

using namespace espalier;
using NewNode = Builder::NewNode;

NewNode NewNode::named(StringRef newName) const {
  if (newName != name())
    setName(graph().uniqueName(newName));
  return *this;
}

NewNode NewNode::with(StringRef attribute, Attribute value) const {
  setAttr(attribute, std::move(value));
  return *this;
}

NewNode NewNode::withOutputs(unsigned count) const {
  setNumOutputs(count);
  return *this;
}

NewNode NewNode::after(ArrayRef<Node> predecessors) const {
  for (Node predecessor : predecessors)
    inControl().add(predecessor);
  return *this;
}

NewNode NewNode::on(StringRef device) const {
  setDevice(device);
  return *this;
}

NewNode Builder::op(StringRef op, ArrayRef<OutDataAnchor> operands) {
  return NewNode(graph.addNode(op, operands));
}

NewNode Builder::input(StringRef name, const TensorType &type) {
  return NewNode(graph.semantics().createInput(graph, type, name));
}

NewNode Builder::identity(OutDataAnchor value) {
  return NewNode(graph.semantics().createIdentity(value, {}));
}

NewNode Builder::constant(const Tensor &value) {
  return NewNode(graph.semantics().createConstant(graph, value, {}));
}

NewNode Builder::outputs(ArrayRef<OutDataAnchor> results) {
  return op(structural::netOutput, results);
}
