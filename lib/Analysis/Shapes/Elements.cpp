/// \file
/// Follows the elements of small integer tensors, as expressions.

#include "Analysis/Kernels/Kernels.h"
#include "Analysis/Shapes/Rules.h"

using namespace espalier;
using namespace espalier::shapes;

static Dim compareDims(DimAlgebra &algebra, OpKind kind, Dim a, Dim b) {
  if (kind == OpKind::Greater || kind == OpKind::LessEqual)
    std::swap(a, b);
  bool isOrder = kind != OpKind::Equal && kind != OpKind::NotEqual;
  bool negates = kind == OpKind::GreaterEqual || kind == OpKind::LessEqual ||
                 kind == OpKind::Equal;
  if (algebra.isLess(a, b) || (!isOrder && algebra.isLess(b, a)))
    return !negates;
  if (isOrder ? algebra.isAtMost(b, a) : a == b)
    return negates;
  return algebra.newSize();
}

static Dim combineDims(DimAlgebra &algebra, OpKind kind, Dim a, Dim b) {
  auto areSizes = [&] {
    return algebra.isNonNegative(a) && algebra.isNonNegative(b);
  };
  switch (kind) {
  case OpKind::Add:
    return algebra.add(a, b);
  case OpKind::Sub:
    return algebra.subtract(a, b);
  case OpKind::And:
  case OpKind::Mul:
    return algebra.multiply(a, b);
  case OpKind::Or:
    return algebra.min(algebra.add(a, b), 1);
  case OpKind::Min:
    return algebra.min(a, b);
  case OpKind::Max:
    return algebra.max(a, b);
  case OpKind::FloorDiv:
    return algebra.floorDivide(a, b);
  case OpKind::FloorMod:
    return algebra.floorModulo(a, b);
  case OpKind::Div:
    return areSizes() ? algebra.floorDivide(a, b) : algebra.newInteger();
  case OpKind::TruncMod:
    return areSizes() ? algebra.floorModulo(a, b) : algebra.newInteger();
  default:
    return isPredicate(kind) ? compareDims(algebra, kind, a, b)
                             : algebra.newInteger();
  }
}

static Dim transformDim(DimAlgebra &algebra, OpKind kind, Dim x) {
  switch (kind) {
  case OpKind::Neg:
    return algebra.multiply(x, -1);
  case OpKind::Not:
    return algebra.max(algebra.subtract(1, x), 0);
  case OpKind::Abs:
    return algebra.max(algebra.max(x, algebra.multiply(x, -1)), 0);
  case OpKind::Relu:
    return algebra.max(x, 0);
  case OpKind::Add:
  case OpKind::Max:
  case OpKind::Min:
    return x;
  default:
    return algebra.newInteger();
  }
}

static MaybeDims inferElementwise(const Invocation &call) {
  Ints sizes = *call.result().sizes();
  auto spread = [&](unsigned index) -> MaybeDims {
    MaybeDims elements = call.elements(index);
    auto view = kernels::broadcastView(call[index], sizes);
    if (!elements || !view)
      return std::nullopt;
    std::vector<Dim> all = kernels::copyView<Dim>(*elements, *view);
    return Dims(all.begin(), all.end());
  };
  MaybeDims result = spread(0);
  if (result && call.numOperands() == 1)
    for (Dim &element : *result)
      element = transformDim(call.algebra(), call.kind(), element);
  for (unsigned index = 1; index < call.numOperands() && result; ++index) {
    MaybeDims next = spread(index);
    if (!next)
      return std::nullopt;
    for (auto [element, other] : llvm::zip(*result, *next))
      element = combineDims(call.algebra(), call.kind(), element, other);
  }
  return result;
}

/// Runs the kernel on the expressions, as if they were elements.
static MaybeDims inferMovedElements(const Invocation &call, unsigned index) {
  auto payloadOf = [&](unsigned operand) -> std::optional<kernels::Payload> {
    MaybeDims elements = call.elements(operand);
    if (!elements)
      return std::nullopt;
    return kernels::Payload(
        std::string(reinterpret_cast<const char *>(elements->data()),
                    elements->size_in_bytes()));
  };
  std::vector<std::string> moved =
      kernels::moveElements(call, sizeof(Dim), payloadOf);
  if (moved.empty())
    return std::nullopt;
  Dims result(moved[index].size() / sizeof(Dim));
  llvm::copy(moved[index], reinterpret_cast<char *>(result.data()));
  return result;
}

static MaybeDims inferTotal(const Invocation &call, OpKind step) {
  MaybeDims elements = call.elements(0);
  if (!elements || elements->empty() || call.result().numElements() != 1)
    return std::nullopt;
  Dim total = elements->front();
  for (Dim element : llvm::drop_begin(*elements))
    total = combineDims(call.algebra(), step, total, element);
  return Dims{total};
}

static MaybeDims inferCast(const Invocation &call) {
  ElementType type = call.result().element;
  MaybeDims elements = call.elements(0);
  if (!elements || (type == ElementType::Bool && call[0].element != type))
    return std::nullopt;
  if (byteWidth(type) < byteWidth(call[0].element))
    for (Dim &element : *elements)
      if (!call.algebra().isMadeOfSizes(element))
        element = call.algebra().newInteger();
  return elements;
}

MaybeDims shapes::inferElements(const Invocation &call, unsigned index) {
  if (movesElements(call.kind()))
    return inferMovedElements(call, index);
  if (isElementwise(call.kind()))
    return inferElementwise(call);
  if (std::optional<OpKind> step = kernels::reductionStep(call.kind()))
    return inferTotal(call, *step);
  if (call.kind() == OpKind::Cast)
    return inferCast(call);
  if (call.kind() != OpKind::Shape && call.kind() != OpKind::Size &&
      call.kind() != OpKind::Rank)
    return std::nullopt;
  std::optional<ArrayRef<Dim>> sizes = shapeSlice(call);
  if (!sizes)
    return std::nullopt;
  if (call.kind() == OpKind::Shape)
    return Dims(sizes->begin(), sizes->end());
  return Dims{call.kind() == OpKind::Size ? call.algebra().product(*sizes)
                                          : int64_t(sizes->size())};
}
