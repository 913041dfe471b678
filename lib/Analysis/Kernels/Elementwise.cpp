/// \file
/// The kernels that compute each element on its own.

#include "Analysis/Kernels/Kernels.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace espalier;
using namespace espalier::kernels;

/// Operand `index`, broadcast to the result.
template <typename Number>
static std::optional<std::vector<Number>> spreadOperand(const Invocation &call,
                                                        unsigned index) {
  auto count = size_t(*call.result().numElements());
  if (!call.has(index)) {
    using Limits = std::numeric_limits<Number>;
    Number unbounded =
        Limits::has_infinity ? Limits::infinity() : Limits::max();
    return std::vector<Number>(count, index == 1 ? -unbounded : unbounded);
  }
  auto numbers = readNumbers<Number>(call, index);
  if (numbers && numbers->size() == 1)
    return std::vector<Number>(count, numbers->front());
  std::optional<View> view = broadcastView(call[index], *call.result().sizes());
  if (!numbers || !view)
    return std::nullopt;
  if (numbers->size() == count)
    return numbers;
  return copyView<Number>(*numbers, *view);
}

template <typename Number>
static MaybeTensor computeElementwise(const Invocation &call) {
  OpKind kind = call.kind();
  SmallVector<std::vector<Number>, 3> operands;
  auto applyAll = [&] {
    std::vector<Number> &result = operands[0];
    const std::vector<Number> &second = operands[operands.size() > 1];
    for (size_t index = 0; index < result.size(); ++index) {
      std::optional<Number> number =
          applyStep(kind, result[index], second[index], operands.back()[index]);
      if (!number)
        return false;
      result[index] = *number;
    }
    operands.resize(1);
    return true;
  };

  bool isChain = kind >= OpKind::Add && kind <= OpKind::Min;
  for (unsigned index = 0; index < call.numOperands(); ++index) {
    auto numbers = spreadOperand<Number>(call, index);
    if (!numbers || (!call.has(index) && kind != OpKind::Clip))
      return std::nullopt;
    operands.push_back(std::move(*numbers));
    if (isChain && index > 0 && !applyAll())
      return std::nullopt;
    if constexpr (std::is_same_v<Number, double>)
      if (index > 0 && index + 1 < call.numOperands() && isChain)
        for (double &partial : operands[0])
          partial = roundTo(call[0].element, partial);
  }
  if (!isChain && !applyAll())
    return std::nullopt;
  return makeResult(call, operands[0]);
}

MaybeTensor kernels::evaluateElementwise(const Invocation &call) {
  // Only a power may mix types.
  for (unsigned index = 1; index < call.numOperands(); ++index)
    if (call.value(index) && call[index].element != call[0].element &&
        call.kind() != OpKind::Pow)
      return std::nullopt;
  return isFloat(call[0].element) ? computeElementwise<double>(call)
                                  : computeElementwise<int64_t>(call);
}

MaybeTensor kernels::evaluateCast(const Invocation &call) {
  TensorType type = resultType(call);
  if (type.element == call[0].element)
    return call.tensor(0);
  if (isIntegral(type.element) && isIntegral(call[0].element)) {
    auto numbers = readNumbers<int64_t>(call, 0);
    return numbers ? MaybeTensor(makeIntegers(type, *numbers)) : std::nullopt;
  }
  auto numbers = readNumbers<double>(call, 0);
  if (!numbers)
    return std::nullopt;
  for (double &number : *numbers)
    if (type.element == ElementType::Bool)
      number = applyToFloats(OpKind::NotEqual, number).value_or(NAN);
    // Some runtimes reach a narrower float through a float32.
    else if (byteWidth(type.element) == 2 && isFloat(type.element) &&
             roundTo(type.element, float(number)) !=
                 roundTo(type.element, number) &&
             !std::isnan(number))
      return std::nullopt;
  return makeResult(call, *numbers);
}

MaybeTensor kernels::evaluateFillLike(const Invocation &call) {
  return makeResult(call,
                    std::vector<double>(size_t(*call.result().numElements()),
                                        call.number(1).value_or(NAN)));
}

MaybeTensor kernels::evaluateQuantize(const Invocation &call) {
  ElementType type = call.result().element;
  auto numbers = readNumbers<double>(call, 0);
  auto scales = readNumbers<double>(call, 1);
  if (!numbers || !scales || call[0].element != ElementType::Float32 ||
      call[1].element != ElementType::Float32 || call[1].rank() > 1 ||
      !isIntegral(type) || byteWidth(type) > 2 || scales->empty())
    return std::nullopt;
  auto zeros = call.has(2) ? readNumbers<double>(call, 2)
                           : std::vector<double>(scales->size());
  Ints sizes = *call.result().sizes();
  std::optional<size_t> axis = call.axis(3, sizes.size());
  if (!zeros || zeros->size() != scales->size() ||
      (scales->size() != 1 &&
       (!axis || size_t(sizes[*axis]) != scales->size())))
    return std::nullopt;

  size_t run = scales->size() == 1 ? 1 : AroundAxis(sizes, *axis).inner;
  double span = std::ldexp(1.0, 8 * int(byteWidth(type)));
  double lowest = isSignedInteger(type) ? -span / 2 : 0;
  for (size_t index = 0; index < numbers->size(); ++index) {
    size_t channel = index / run % scales->size();
    double &number = (*numbers)[index];
    number = std::nearbyint(float(number / (*scales)[channel]));
    number = std::clamp(number + (*zeros)[channel], lowest, lowest + span - 1);
  }
  return makeResult(call, *numbers);
}

MaybeTensor kernels::evaluateRange(const Invocation &call) {
  ElementType type = call.result().element;
  std::optional<double> start = call.number(0);
  std::optional<double> step = call.number(2);
  if (!start || !step)
    return std::nullopt;
  std::vector<double> numbers(size_t(*call.result().numElements()));
  double next = *start;
  for (size_t index = 0; index < numbers.size(); ++index) {
    // Some runtimes add the step again and again, and others multiply it.
    if (std::abs(next) >= 0x1p53 ||
        next != roundTo(type, *start + roundTo(type, double(index) * *step)))
      return std::nullopt;
    numbers[index] = std::exchange(next, roundTo(type, next + *step));
  }
  return makeResult(call, numbers);
}

MaybeTensor kernels::evaluateTriangle(const Invocation &call) {
  Ints sizes = *call.result().sizes();
  size_t width = byteWidth(call.result().element);
  std::optional<int64_t> diagonal = call.has(1) ? call.integer(1) : 0;
  if (sizes.size() < 2 || width == 0 || !diagonal)
    return std::nullopt;
  std::string bytes = call.tensor(0)->denseBytes();
  bool keepsUpper = call.flag(2);
  for (int64_t index = 0; size_t(index) * width < bytes.size(); ++index) {
    int64_t row = index / sizes.back() % sizes.end()[-2];
    int64_t above = index % sizes.back() - row;
    if (keepsUpper ? above < *diagonal : above > *diagonal)
      std::fill_n(&bytes[size_t(index) * width], width, '\0');
  }
  return Tensor(resultType(call), std::move(bytes));
}
