#include "Inspect/Types.h"

#include "Inspect/Walks.h"

#include "espalier/IR/Size.h"

#include "llvm/Support/MathExtras.h"

using namespace espalier;
using namespace espalier::inspect;

TensorType Types::of(OutDataAnchor value) {
  constexpr size_t mostNodes = 100000;
  if (!infers)
    infers = measure(value.node().graph().mainGraph()).nodes <= mostNodes;
  return *infers ? shapes.typeOf(value) : value.type();
}

std::string Types::spell(OutDataAnchor value) {
  return inspect::spell(of(value));
}

std::string inspect::spell(const TensorType &type) {
  return type == TensorType() ? "" : toString(type);
}

bool inspect::isVariable(StringRef op) {
  return op == "Variable" || op == "VariableV2" || op == "VarHandleOp" ||
         op == "_Variable";
}

std::vector<Node> inspect::findVariables(const Graph &graph) {
  return OpFilter(graph, [](const OpInfo &op) { return isVariable(op.name); })
      .nodes();
}

TensorType inspect::typeOfWeight(Node node) {
  TensorType type = node.numOutputs() ? node.output().type() : TensorType();
  if (type.element != ElementType::Resource)
    return type;
  return {node.attr("dtype").as<ElementType>().value_or(ElementType::Unknown),
          node.attr("shape").as<Shape>().value_or(Shape())};
}

uint64_t inspect::sizeInBytes(const TensorType &type) {
  return llvm::SaturatingMultiply<uint64_t>(
      uint64_t(type.shape.numElements().value_or(0)), byteWidth(type.element));
}
