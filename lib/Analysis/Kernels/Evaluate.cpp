/// \file
/// Finds the kernel for each kind, and checks what all of them need.

#include "Analysis/Kernels/Kernels.h"
#include "Analysis/Shapes/Rules.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace espalier;
using namespace espalier::kernels;

MaybeTensor kernels::makeResult(const Invocation &call,
                                ArrayRef<int64_t> numbers) {
  TensorType type = resultType(call);
  if (!isIntegral(type.element) || !llvm::all_of(numbers, [&](int64_t number) {
        return fitsIn(type.element, number);
      }))
    return std::nullopt;
  return makeIntegers(std::move(type), numbers);
}

MaybeTensor kernels::makeResult(const Invocation &call,
                                ArrayRef<double> numbers) {
  if (isFloat(call.result().element)) {
    auto isNan = [](double x) { return std::isnan(x); };
    if (llvm::none_of(numbers, isNan))
      return makeFloats(resultType(call), numbers);
    // Which NaN comes out depends on how the compiler has ordered the operands.
    std::vector<double> alike(numbers.begin(), numbers.end());
    std::replace_if(alike.begin(), alike.end(), isNan, NAN);
    return makeFloats(resultType(call), alike);
  }
  if (!llvm::all_of(numbers, [](double x) { return std::abs(x) < 0x1p63; }))
    return std::nullopt;
  return makeResult(call, std::vector<int64_t>(numbers.begin(), numbers.end()));
}

using Kernel = MaybeTensor (*)(const Invocation &);

/// For the kinds that compute their one result.
static Kernel kernelFor(OpKind kind) {
  switch (kind) {
  case OpKind::Cast:
    return evaluateCast;
  case OpKind::CumSum:
    return evaluateCumSum;
  case OpKind::FillLike:
    return evaluateFillLike;
  case OpKind::Gemm:
  case OpKind::MatMul:
    return evaluateProduct;
  case OpKind::Quantize:
    return evaluateQuantize;
  case OpKind::Range:
    return evaluateRange;
  case OpKind::Softmax:
    return evaluateSoftmax;
  case OpKind::Triangle:
    return evaluateTriangle;
  case OpKind::ReduceL2:
  case OpKind::ReduceMean:
    return evaluateReduction;
  default:
    if (reductionStep(kind))
      return evaluateReduction;
    return isElementwise(kind) ? evaluateElementwise : nullptr;
  }
}

static bool readsOnlyType(const Invocation &call, unsigned operand) {
  return call.kind() == (operand == 0 ? OpKind::FillLike : OpKind::Cast);
}

bool espalier::canEvaluate(const Invocation &call) {
  for (unsigned index = 0; index < call.numOperands(); ++index)
    if (call.value(index) && !call[index].value && !readsOnlyType(call, index))
      return false;
  auto isKnown = [](const ValueFacts &result) {
    return result.numElements() && result.element != ElementType::Unknown;
  };
  return call.node().is(Trait::Pure) && llvm::all_of(call.results(), isKnown) &&
         (call.rules() || movesElements(call.kind()) ||
          (kernelFor(call.kind()) && call.value(0)));
}

uint64_t espalier::evaluationCost(const Invocation &call) {
  auto countOf = [](const ValueFacts &facts) {
    return uint64_t(facts.numElements().value_or(INT64_MAX));
  };
  uint64_t written = 0;
  for (const ValueFacts &result : call.results())
    written = llvm::SaturatingAdd(written, countOf(result));
  uint64_t stepsEach = isElementwise(call.kind()) ? call.numOperands() : 1;
  if ((call.kind() == OpKind::MatMul || call.kind() == OpKind::Gemm) &&
      call[0].value && call[0].rank() > 0)
    stepsEach = uint64_t(
        call[0].sizes()->end()[call.flag(2) && call[0].rank() > 1 ? -2 : -1]);
  uint64_t cost =
      llvm::SaturatingMultiply(written, std::max<uint64_t>(stepsEach, 1));
  for (unsigned index = 0; index < call.numOperands(); ++index)
    if (call[index].value)
      cost = llvm::SaturatingAdd(cost, countOf(call[index]));
  return cost;
}

/// Moves views of the strings, and then spells them out.
static std::vector<Tensor> moveStrings(const Invocation &call) {
  constexpr size_t mostBytes = 1 << 20;
  auto payloadOf = [&](unsigned operand) -> std::optional<Payload> {
    const Tensor *tensor = call[operand].value;
    if (!tensor || tensor->elementType() != ElementType::String)
      return std::nullopt;
    std::vector<StringRef> views = tensor->strings();
    return Payload(std::string(reinterpret_cast<const char *>(views.data()),
                               views.size() * sizeof(StringRef)));
  };
  std::vector<Tensor> results;
  size_t total = 0;
  for (StringRef moved : moveElements(call, sizeof(StringRef), payloadOf)) {
    std::vector<StringRef> views(moved.size() / sizeof(StringRef));
    llvm::copy(moved, reinterpret_cast<char *>(views.data()));
    for (StringRef view : views)
      total += view.size();
    if (total > mostBytes)
      return {};
    results.push_back(
        Tensor::ofStrings(*call.results()[results.size()].sizes(), views));
  }
  return results;
}

static std::vector<Tensor> moveNumbers(const Invocation &call) {
  ElementType type = call.result().element;
  size_t width = byteWidth(type);
  auto payloadOf = [&](unsigned operand) -> std::optional<Payload> {
    MaybeTensor tensor = call.tensor(operand);
    if (!tensor || tensor->elementType() != type)
      return std::nullopt;
    if (call[operand].value &&
        tensor->bytes().size() == size_t(tensor->numElements()) * width)
      return Payload(tensor->bytes());
    return Payload(tensor->denseBytes());
  };
  std::vector<Tensor> results;
  if (width != 0)
    for (std::string &moved : moveElements(call, width, payloadOf))
      results.emplace_back(resultType(call, unsigned(results.size())),
                           std::move(moved));
  return results;
}

/// The results may have been inferred while less was known of the operands.
static bool resultsFollow(const Invocation &call) {
  SmallVector<InferredType, 1> types(call.results().size());
  shapes::inferTypes(call, types);
  for (auto [type, result] : llvm::zip(types, call.results()))
    if (!type.dims || ArrayRef<Dim>(*type.dims) != result.dims ||
        (type.element != result.element &&
         type.element != ElementType::Unknown))
      return false;
  return true;
}

std::vector<Tensor> espalier::evaluate(const Invocation &call) {
  if (!canEvaluate(call) || !resultsFollow(call))
    return {};
  std::vector<Tensor> results;
  if (call.rules())
    results = call.rules()->evaluate(call);
  else if (isReshape(call.kind()) && call[0].value)
    results = {call[0].value->reshaped(resultType(call).shape)};
  else if (movesElements(call.kind()))
    results = call.result().element == ElementType::String ? moveStrings(call)
                                                           : moveNumbers(call);
  else if (MaybeTensor result = kernelFor(call.kind())(call))
    results = {std::move(*result)};

  bool fits = results.size() == call.results().size();
  for (unsigned index = 0; index < results.size() && fits; ++index)
    fits = results[index].type() == resultType(call, index) &&
           results[index].hasPayload() && results[index].isWellFormed();
  return fits ? std::move(results) : std::vector<Tensor>();
}
