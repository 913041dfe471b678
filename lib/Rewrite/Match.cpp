#include "espalier/Rewrite/Match.h"

#include "espalier/IR/Numbers.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace espalier;
using namespace espalier::pattern;

bool OpFilter::lists(StringRef op) const {
  // Op names are short, and most differ at once: a loop beats a call of memcmp.
  for (StringRef rest = opNames; rest.size() >= op.size();) {
    size_t same = 0;
    while (same < op.size() && rest[same] == op[same])
      ++same;
    if (same == op.size() && (same == rest.size() || rest[same] == '|'))
      return true;
    while (same < rest.size() && rest[same] != '|')
      ++same;
    if (same == rest.size())
      break;
    rest = rest.drop_front(same + 1);
  }
  return false;
}

static std::optional<uint64_t> encodeFloat(double number, ElementType type) {
  using llvm::APFloat;
  const llvm::fltSemantics &format =
      type == ElementType::Float16    ? APFloat::IEEEhalf()
      : type == ElementType::BFloat16 ? APFloat::BFloat()
      : type == ElementType::Float32  ? APFloat::IEEEsingle()
                                      : APFloat::IEEEdouble();
  APFloat value(number);
  bool rounded = false;
  if (value.convert(format, APFloat::rmNearestTiesToEven, &rounded) &
      (APFloat::opOverflow | APFloat::opUnderflow))
    return std::nullopt;
  return value.bitcastToAPInt().getZExtValue();
}

/// The bits of `number` as an element of `type`, if it can be one.
static std::optional<uint64_t> encodeNumber(double number, ElementType type) {
  if (isFloat(type))
    return encodeFloat(number, type);
  if (!isIntegral(type))
    return std::nullopt;
  bool isSigned = isSignedInteger(type);
  unsigned bits = type == ElementType::Bool ? 1 : 8 * byteWidth(type);
  auto half = double(uint64_t(1) << (bits - 1));
  double least = isSigned ? -half : 0;
  if (number != std::trunc(number) || number < least ||
      number >= least + 2 * half)
    return std::nullopt;
  return isSigned ? uint64_t(int64_t(number)) : uint64_t(number);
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

bool Matcher::agrees(const Entry &entry, OutDataAnchor value) {
  return entry.value == value ||
         (entry.kind == Kind::Tensor &&
          entry.value.node().constantValue() == value.node().constantValue());
}

bool Matcher::setTensors(const Entry *entry) {
  while (entry && entry->kind != Kind::Tensor)
    entry = entry->previous;
  if (!entry)
    return true;
  std::optional<Tensor> tensor = entry->value.node().constantValue();
  if (!tensor || !setTensors(entry->previous))
    return false;
  *static_cast<std::optional<Tensor> *>(entry->variable) = std::move(tensor);
  return true;
}

bool Matcher::succeed() const {
  if (!setTensors(last))
    return false;
  for (const Entry *entry = last; entry; entry = entry->previous) {
    if (entry->kind == Kind::Matched)
      matched.push_back(entry->value.node().id());
    else if (entry->kind == Kind::Value)
      *static_cast<OutDataAnchor *>(entry->variable) = entry->value;
    else if (entry->kind == Kind::Node)
      *static_cast<Node *>(entry->variable) = entry->value.node();
  }
  return true;
}
