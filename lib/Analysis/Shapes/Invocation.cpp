#include "espalier/Analysis/Invocation.h"

#include "espalier/IR/Numbers.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

OpRules::~OpRules() = default;

std::vector<Tensor> OpRules::evaluate(const Invocation &) const { return {}; }

std::optional<int64_t> ValueFacts::numElements() const {
  int64_t count = 1;
  for (Dim dim : dims)
    if (!dim.isConstant() ||
        __builtin_mul_overflow(count, *dim.constant(), &count))
      return std::nullopt;
  return hasRank ? std::optional(count) : std::nullopt;
}

const Operand &Invocation::operand(unsigned index) const {
  static const Operand absent;
  return index < numOperands() ? operation.operands[index] : absent;
}

const ValueFacts &Invocation::operator[](unsigned index) const {
  static const ValueFacts nothing;
  return index < operandFacts.size() && operandFacts[index]
             ? *operandFacts[index]
             : nothing;
}

std::optional<Tensor> Invocation::tensor(unsigned index) const {
  if (const Tensor *constant = (*this)[index].value)
    return *constant;
  return toTensor(operand(index).literal());
}

std::optional<Ints> Invocation::ints(unsigned index) const {
  constexpr int64_t longestList = 1 << 20;
  // A payload that stops early may stand for a vast list.
  constexpr int64_t mostRepeats = 1024;
  const Attribute &literal = operand(index).literal();
  if (const auto *number = literal.getIf<int64_t>())
    return Ints{*number};
  if (const auto *flag = literal.getIf<bool>())
    return Ints{*flag};
  if (const auto *shape = literal.getIf<Shape>(); shape && shape->numElements())
    return Ints(shape->dims().begin(), shape->dims().end());
  if (auto list = literal.asInts())
    return Ints(list->begin(), list->end());
  const Tensor *constant = (*this)[index].value;
  if (!constant || constant->numElements() > longestList ||
      constant->numElements() > int64_t(constant->bytes().size()) + mostRepeats)
    return std::nullopt;
  std::optional<std::vector<int64_t>> list = readIntegers(*constant);
  return list ? std::optional(Ints(list->begin(), list->end())) : std::nullopt;
}

std::optional<Dims> Invocation::elements(unsigned index) const {
  if (ArrayRef<Dim> known = (*this)[index].elements; !known.empty())
    return Dims(known.begin(), known.end());
  std::optional<Ints> list = ints(index);
  return list ? std::optional(Dims(list->begin(), list->end())) : std::nullopt;
}

std::optional<int64_t> Invocation::integer(unsigned index) const {
  std::optional<Ints> list = ints(index);
  return list && list->size() == 1 ? std::optional(list->front())
                                   : std::nullopt;
}

std::optional<double> Invocation::number(unsigned index) const {
  std::optional<Tensor> constant = tensor(index);
  if (!constant || constant->numElements() != 1)
    return std::nullopt;
  std::optional<std::vector<double>> list = readFloats(*constant);
  return list ? std::optional(list->front()) : std::nullopt;
}

StringRef Invocation::text(unsigned index) const {
  const auto *literal = operand(index).literal().getIf<std::string>();
  return literal ? *literal : StringRef();
}

std::optional<Ints> Invocation::axes(unsigned index, size_t rank) const {
  std::optional<Ints> list = ints(index);
  if (!list)
    return std::nullopt;
  llvm::BitVector seen(static_cast<unsigned>(rank));
  for (int64_t &axis : *list) {
    axis += axis < 0 ? int64_t(rank) : 0;
    if (axis < 0 || axis >= int64_t(rank) || seen.test(unsigned(axis)))
      return std::nullopt;
    seen.set(unsigned(axis));
  }
  return list;
}

std::optional<size_t> Invocation::axis(unsigned index, size_t rank) const {
  std::optional<Ints> list = axes(index, rank);
  return list && list->size() == 1 ? std::optional(size_t(list->front()))
                                   : std::nullopt;
}
