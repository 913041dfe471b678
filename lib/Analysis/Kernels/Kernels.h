/// \file
/// The kernels of the built-in kinds. Each is called with results whose shapes
/// are constant and come from the shape rules, and gives nothing where it does
/// not know what every runtime would.

#ifndef ESPALIER_LIB_ANALYSIS_KERNELS_KERNELS_H
#define ESPALIER_LIB_ANALYSIS_KERNELS_KERNELS_H

#include "Analysis/Kernels/View.h"

#include "espalier/Analysis/Layouts.h"
#include "espalier/IR/Numbers.h"

namespace espalier::kernels {

using MaybeTensor = std::optional<Tensor>;

/// Every element of an operand.
class Payload {
public:
  explicit Payload(StringRef borrowed) : borrowed(borrowed) {}
  explicit Payload(std::string owned) : owned(std::move(owned)) {}
  StringRef bytes() const { return owned.empty() ? borrowed : owned; }

private:
  StringRef borrowed;
  std::string owned;
};
using PayloadSource = function_ref<std::optional<Payload>(unsigned operand)>;

/// The payload of each result, for elements of any meaning that take `width`
/// bytes. Empty if `payloadOf` fails on an operand that holds data.
std::vector<std::string> moveElements(const Invocation &call, size_t width,
                                      PayloadSource payloadOf);

/// One step of an elementwise kind. `b` and `c` are the later operands.
/// @{
std::optional<double> applyToFloats(OpKind kind, double a, double b = 0,
                                    double c = 0);
std::optional<int64_t> applyToIntegers(OpKind kind, int64_t a, int64_t b = 0,
                                       int64_t c = 0);
/// @}

MaybeTensor evaluateElementwise(const Invocation &call);

MaybeTensor evaluateCast(const Invocation &call);
MaybeTensor evaluateFillLike(const Invocation &call);
MaybeTensor evaluateQuantize(const Invocation &call);
MaybeTensor evaluateRange(const Invocation &call);
MaybeTensor evaluateTriangle(const Invocation &call);

/// The elementwise kind that a reduction repeats. Nothing for a mean or a norm.
std::optional<OpKind> reductionStep(OpKind reduction);
MaybeTensor evaluateReduction(const Invocation &call);
MaybeTensor evaluateCumSum(const Invocation &call);
MaybeTensor evaluateSoftmax(const Invocation &call);
MaybeTensor evaluateProduct(const Invocation &call);

inline TensorType resultType(const Invocation &call, unsigned index = 0) {
  const ValueFacts &result = call.results()[index];
  return {result.element, Shape(*result.sizes())};
}

/// Kernels compute in `double` or in `int64_t`.
/// @{
template <typename Number>
std::optional<std::vector<Number>> readNumbers(const Invocation &call,
                                               unsigned operand) {
  MaybeTensor tensor = call.tensor(operand);
  if (!tensor)
    return std::nullopt;
  if constexpr (std::is_same_v<Number, double>)
    return readFloats(*tensor);
  else
    return readIntegers(*tensor);
}

template <typename Number>
std::optional<Number> applyStep(OpKind kind, Number a, Number b, Number c = 0) {
  if constexpr (std::is_same_v<Number, double>)
    return applyToFloats(kind, a, b, c);
  else
    return applyToIntegers(kind, a, b, c);
}

/// Nothing if an integer does not fit.
MaybeTensor makeResult(const Invocation &call, ArrayRef<int64_t> numbers);
MaybeTensor makeResult(const Invocation &call, ArrayRef<double> numbers);
/// @}

} // namespace espalier::kernels

#endif // ESPALIER_LIB_ANALYSIS_KERNELS_KERNELS_H
