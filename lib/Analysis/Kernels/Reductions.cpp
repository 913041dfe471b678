/// \file
/// The kernels that combine many elements. Runtimes add floats in any order, so
/// these add them in doubles and round once.

#include "Analysis/Kernels/Kernels.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace espalier;
using namespace espalier::kernels;

std::optional<OpKind> kernels::reductionStep(OpKind reduction) {
  switch (reduction) {
  case OpKind::ReduceMax:
    return OpKind::Max;
  case OpKind::ReduceMin:
    return OpKind::Min;
  case OpKind::ReduceProd:
    return OpKind::Mul;
  case OpKind::ReduceSum:
    return OpKind::Add;
  default:
    return std::nullopt;
  }
}

template <typename Number>
static MaybeTensor computeReduction(const Invocation &call) {
  auto numbers = readNumbers<Number>(call, 0);
  std::optional<Ints> reduced = reducedAxes(call);
  if (!numbers || numbers->empty() || !reduced)
    return std::nullopt;
  Ints order;
  for (int64_t axis = 0; axis < int64_t(call[0].rank()); ++axis)
    if (!llvm::is_contained(*reduced, axis))
      order.push_back(axis);
  llvm::append_range(order, *reduced);
  *numbers = copyView<Number>(*numbers, View(*call[0].sizes()).permuted(order));

  bool isNorm = call.kind() == OpKind::ReduceL2;
  if constexpr (std::is_same_v<Number, double>)
    for (double &number : *numbers)
      number *= isNorm ? number : 1;
  std::optional<OpKind> step = reductionStep(call.kind());
  size_t length = numbers->size() / size_t(*call.result().numElements());
  std::vector<Number> totals;
  for (ArrayRef<Number> rest = *numbers; !rest.empty();
       rest = rest.drop_front(length)) {
    std::optional<Number> total = rest.front();
    for (size_t index = 1; index < length && total; ++index)
      total = applyStep(step.value_or(OpKind::Add), *total, rest[index]);
    if (!total)
      return std::nullopt;
    totals.push_back(step     ? *total
                     : isNorm ? Number(std::sqrt(*total))
                              : *total / Number(length));
  }
  return makeResult(call, totals);
}

MaybeTensor kernels::evaluateReduction(const Invocation &call) {
  if (isFloat(call[0].element))
    return computeReduction<double>(call);
  return reductionStep(call.kind()) ? computeReduction<int64_t>(call)
                                    : std::nullopt;
}

/// Lets `update` change each line along an axis.
template <typename Number, typename Update>
static MaybeTensor updateLines(const Invocation &call, bool spansLaterAxes,
                               Update update) {
  auto numbers = readNumbers<Number>(call, 0);
  std::optional<size_t> axis = call.axis(1, call[0].rank());
  if (!numbers || numbers->empty() || !axis)
    return std::nullopt;
  AroundAxis around(*call[0].sizes(), *axis);
  if (spansLaterAxes)
    around.length *= std::exchange(around.inner, 1);
  std::vector<Number> line(around.length);
  for (size_t which = 0; which < around.outer * around.inner; ++which) {
    Number *first =
        &(*numbers)[which / around.inner * around.length * around.inner +
                    which % around.inner];
    for (size_t index = 0; index < line.size(); ++index)
      line[index] = first[index * around.inner];
    if (!update(line))
      return std::nullopt;
    for (size_t index = 0; index < line.size(); ++index)
      first[index * around.inner] = line[index];
  }
  return makeResult(call, *numbers);
}

template <typename Number>
static MaybeTensor computeCumSum(const Invocation &call) {
  bool isExclusive = call.flag(2);
  bool isReversed = call.flag(3);
  return updateLines<Number>(call, false, [&](std::vector<Number> &line) {
    std::optional<Number> total = 0;
    for (size_t step = 0; step < line.size() && total; ++step) {
      Number &number = line[isReversed ? line.size() - 1 - step : step];
      Number before = *total;
      total = applyStep(OpKind::Add, before, number);
      number = isExclusive ? before : total.value_or(0);
    }
    return total.has_value();
  });
}

MaybeTensor kernels::evaluateCumSum(const Invocation &call) {
  return isFloat(call[0].element) ? computeCumSum<double>(call)
                                  : computeCumSum<int64_t>(call);
}

MaybeTensor kernels::evaluateSoftmax(const Invocation &call) {
  return updateLines<double>(call, call.flag(2), [](std::vector<double> &line) {
    double largest = *std::max_element(line.begin(), line.end());
    double total = 0;
    for (double &number : line)
      total += number = std::exp(number - largest);
    for (double &number : line)
      number /= total;
    return std::isfinite(total);
  });
}

/// Operand `index` of a product, as a matrix for each of `batch`, whose rows
/// run along the axis that is summed.
static std::optional<std::vector<double>>
rowsOfFactor(const Invocation &call, unsigned index, ArrayRef<int64_t> batch) {
  auto numbers = readNumbers<double>(call, index);
  ValueFacts factor = call[index];
  Dims dims(factor.dims.begin(), factor.dims.end());
  bool transposes = dims.size() > 1 && call.flag(index + 2) == (index == 0);
  if (dims.size() == 1)
    dims.insert(dims.begin(), 1);
  factor.dims = dims;
  Ints sizes(batch.begin(), batch.end());
  llvm::append_range(sizes, *constantsOf(factor.dims.take_back(2)));
  std::optional<View> view = broadcastView(factor, sizes);
  if (!numbers || !view)
    return std::nullopt;
  if (transposes) {
    std::swap(view->sizes.end()[-1], view->sizes.end()[-2]);
    std::swap(view->strides.end()[-1], view->strides.end()[-2]);
  }
  return copyView<double>(*numbers, *view);
}

static bool addGemmTerm(const Invocation &call, std::vector<double> &product) {
  double productScale = call.number(5).value_or(NAN);
  for (double &number : product)
    number *= productScale;
  // Runtimes differ on whether a scale of 0 hides a NaN.
  double scale = call.number(6).value_or(0);
  auto addend = readNumbers<double>(call, 4);
  std::optional<View> view = broadcastView(call[4], *call.result().sizes());
  if (!addend || !view || scale == 0)
    return !call.has(4);
  std::vector<double> terms = copyView<double>(*addend, *view);
  for (auto [number, term] : llvm::zip(product, terms))
    number += scale * term;
  return true;
}

MaybeTensor kernels::evaluateProduct(const Invocation &call) {
  if (!isFloat(call[0].element) || call[0].numElements() == 0 ||
      call[1].numElements() == 0)
    return std::nullopt;
  Ints sizes = *call.result().sizes();
  auto columns = size_t(call[1].rank() > 1 ? sizes.pop_back_val() : 1);
  auto rows = size_t(call[0].rank() > 1 ? sizes.pop_back_val() : 1);
  auto a = rowsOfFactor(call, 0, sizes);
  auto b = rowsOfFactor(call, 1, sizes);
  if (!a || !b)
    return std::nullopt;

  size_t allRows = size_t(countElements(sizes)) * rows;
  size_t depth = a->size() / allRows;
  std::vector<double> product(allRows * columns);
  for (size_t index = 0; index < product.size(); ++index) {
    size_t row = index / columns;
    const double *left = &(*a)[row * depth];
    const double *right =
        &(*b)[(row / rows * columns + index % columns) * depth];
    for (size_t step = 0; step < depth; ++step)
      product[index] += left[step] * right[step];
  }
  if (call.kind() == OpKind::Gemm && !addGemmTerm(call, product))
    return std::nullopt;
  return makeResult(call, product);
}
