#include "espalier/Rewrite/Match.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

using namespace espalier;
using namespace espalier::pattern;

bool OpFilter::accepts(const OpInfo &op) const {
  for (StringRef rest = opNames; rest.size() >= op.name.size() && !rest.empty();
       rest = rest.split('|').second)
    if (StringRef after = rest;
        after.consume_front(op.name) && (after.empty() || after[0] == '|'))
      return true;
  return op.traits.has(opTraits);
}

/// The bits of `number` as an element of `type`, if it can be one.
static std::optional<uint64_t> encodeNumber(double number, ElementType type) {
  using llvm::APFloat;
  APFloat value(number);
  bool flag = false;
  if (isFloat(type)) {
    const llvm::fltSemantics &format =
        type == ElementType::Float16    ? APFloat::IEEEhalf()
        : type == ElementType::BFloat16 ? APFloat::BFloat()
        : type == ElementType::Float32  ? APFloat::IEEEsingle()
                                        : APFloat::IEEEdouble();
    if (value.convert(format, APFloat::rmNearestTiesToEven, &flag) &
        (APFloat::opOverflow | APFloat::opUnderflow))
      return std::nullopt;
    return value.bitcastToAPInt().getZExtValue();
  }
  bool isBool = type == ElementType::Bool;
  if (!isBool && !isSignedInteger(type) && !isUnsignedInteger(type))
    return std::nullopt;
  llvm::APSInt integer(isBool ? 1 : 8 * byteWidth(type),
                       !isSignedInteger(type));
  if (value.convertToInteger(integer, APFloat::rmTowardZero, &flag) !=
      APFloat::opOK)
    return std::nullopt;
  return integer.getZExtValue();
}

bool espalier::isSplatOf(const Tensor &tensor, double number) {
  std::optional<uint64_t> bits = encodeNumber(number, tensor.elementType());
  if (!bits || tensor.numElements() == 0)
    return false;
  StringRef element(reinterpret_cast<const char *>(&*bits),
                    byteWidth(tensor.elementType()));
  StringRef rest = tensor.bytes();
  do {
    if (!rest.consume_front(element))
      return false;
  } while (!rest.empty());
  return true;
}

bool Matcher::note(Node node, Rest rest) {
  matched.push_back(node);
  if (rest())
    return true;
  matched.pop_back();
  return false;
}

bool Matcher::tryBinding(Binding binding, Rest rest) {
  for (const Binding &earlier : bindings)
    if (earlier.variable == binding.variable)
      return (binding.tensor ? *earlier.tensor == *binding.tensor
                             : earlier.value == binding.value) &&
             rest();
  bindings.push_back(binding);
  bool found = rest();
  bindings.pop_back();
  return found;
}

bool Matcher::bind(OutDataAnchor &variable, OutDataAnchor value, Rest rest) {
  auto assign = [](const Binding &binding) {
    *static_cast<OutDataAnchor *>(binding.variable) = binding.value;
  };
  return tryBinding({&variable, assign, value, nullptr}, rest);
}

bool Matcher::bind(Node &variable, OutDataAnchor value, Rest rest) {
  auto assign = [](const Binding &binding) {
    *static_cast<Node *>(binding.variable) = binding.value.node();
  };
  return tryBinding({&variable, assign, value.node(), nullptr}, rest);
}

bool Matcher::bind(std::optional<Tensor> &variable, OutDataAnchor value,
                   Rest rest) {
  auto assign = [](const Binding &binding) {
    *static_cast<std::optional<Tensor> *>(binding.variable) = *binding.tensor;
  };
  std::optional<Tensor> tensor =
      value ? value.node().constantValue() : std::nullopt;
  return tensor && tryBinding({&variable, assign, value, &*tensor}, rest);
}

bool Matcher::assignVariables() const {
  for (const Binding &binding : bindings)
    binding.assign(binding);
  return true;
}

bool Matcher::canMatchOperands(Node node, unsigned count) const {
  for (unsigned index = count; index < node.numInputs(); ++index)
    if (node.operand(index))
      return false;
  return node == top.node() || !node.is(dataflowControl);
}
