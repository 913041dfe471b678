#include "espalier/Rewrite/Rewriter.h"

#include "Rewrite/Replacement.h"

using namespace espalier;

Rewriter::NewNode Rewriter::op(StringRef op, ArrayRef<OutDataAnchor> operands) {
  while (!operands.empty() && !operands.back())
    operands = operands.drop_back();
  return Builder(rootNode.graph()).op(op, operands);
}

static bool isListOfShapes(const Attribute &attribute) {
  const auto *list = attribute.getIf<AttributeList>();
  return list && !list->empty() && list->front().getIf<Shape>();
}

Rewriter::NewNode Rewriter::copy(Node original,
                                 ArrayRef<OutDataAnchor> operands) {
  Node node = detail::copyWithoutValueNames(original);
  // Other operands may give other shapes.
  for (const NamedAttribute &attribute : original.attrs())
    if (isListOfShapes(attribute.value) &&
        node.graph().semantics().isAnnotation(original, attribute.name))
      node.removeAttr(attribute.name);
  unsigned given = original.numInputs() - original.numCaptures();
  for (unsigned index = given; index < original.numInputs(); ++index)
    node.input(index).connect(original.operand(index));
  for (; given > operands.size(); --given)
    node.removeInput(given - 1);
  for (unsigned index = 0; index < operands.size(); ++index)
    if (index < given)
      node.input(index).connect(operands[index]);
    else
      node.addInput(operands[index]);
  return NewNode(node);
}

OutDataAnchor Rewriter::checkCreated(Node node) {
  lacksNode |= !node;
  return node;
}

OutDataAnchor Rewriter::constant(const Tensor &value) {
  return checkCreated(Builder(rootNode.graph()).constant(value));
}

OutDataAnchor Rewriter::identity(OutDataAnchor value) {
  return checkCreated(value ? Node(Builder(rootNode.graph()).identity(value))
                            : Node());
}

EditResult Rewriter::replace(OutDataAnchor value) {
  if (!value || value.index() != 0 || !draft.contains(value.node()))
    return replaceOutputs(value);
  return replaceOutputs(SmallVector<OutDataAnchor, 2>(value.node().outputs()));
}

EditResult Rewriter::replaceOutputs(ArrayRef<OutDataAnchor> values) {
  if (rootNode.isErased())
    return Refusal::NothingToForward;
  if (lacksNode)
    return Refusal::Inexpressible;
  return detail::replaceRoot(rootNode, values, matched, draft, isInert);
}

EditResult Rewriter::replaceOperand(unsigned index, OutDataAnchor value) {
  SmallVector<OutDataAnchor, 4> operands(rootNode.operands());
  operands.pop_back_n(rootNode.numCaptures());
  operands.resize(std::max<size_t>(operands.size(), index + 1));
  if (std::exchange(operands[index], value) == value && !lacksNode)
    return {};
  return replace(copy(rootNode, operands));
}
