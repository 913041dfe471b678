/// \file
/// Finds the rule for each kind, and holds those of the arithmetic ones.

#include "Analysis/Shapes/Rules.h"

#include "espalier/IR/Numbers.h"

#include <cmath>
#include <map>

using namespace espalier;
using namespace espalier::shapes;

static MaybeDims inferBroadcast(const Invocation &call) {
  MaybeDims result = dimsOf(call[0]);
  // The other operands of these cannot widen the result.
  if (call.kind() == OpKind::BiasAdd || call.kind() == OpKind::Clip)
    return result;
  for (unsigned index = 1; index < call.numOperands() && result; ++index)
    if (call.value(index))
      result = call[index].hasRank
                   ? broadcastDims(call.algebra(), *result, call[index].dims)
                   : std::nullopt;
  return result;
}

std::optional<ArrayRef<Dim>> shapes::shapeSlice(const Invocation &call) {
  auto rank = int64_t(call[0].rank());
  auto bound = [&](unsigned index, int64_t fallback) {
    int64_t axis = call.integer(index).value_or(fallback);
    return size_t(std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank));
  };
  // A handle carries the shape of its variable.
  if (!call[0].hasRank || call[0].element == ElementType::Resource)
    return std::nullopt;
  size_t end = bound(2, rank);
  return call[0].dims.take_front(end).drop_front(std::min(bound(1, 0), end));
}

static Dim rangeLength(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  MaybeDims start = call.elements(0);
  MaybeDims limit = call.elements(1);
  int64_t step = call.integer(2).value_or(0);
  if (start && limit && start->size() == 1 && limit->size() == 1 && step != 0) {
    Dim span = algebra.subtract(limit->front(), start->front());
    int64_t sign = step < 0 ? -1 : 1;
    return algebra.max(algebra.ceilDivide(algebra.multiply(span, sign),
                                          algebra.multiply(step, sign)),
                       0);
  }
  ElementType type = call[0].element;
  double span = call.number(1).value_or(NAN) - call.number(0).value_or(NAN);
  double floatStep = call.number(2).value_or(NAN);
  double length = std::ceil(span / floatStep);
  // Runtimes differ on the precision in which they count.
  if (std::abs(length) < INT32_MAX &&
      length == std::ceil(roundTo(type, roundTo(type, span) / floatStep)))
    return std::max<int64_t>(int64_t(length), 0);
  return algebra.newSize();
}

static MaybeDims inferReduction(const Invocation &call) {
  bool keepsAxes = call.flag(2);
  std::optional<Ints> axes = reducedAxes(call);
  if (!axes)
    return keepsAxes && call[0].hasRank
               ? MaybeDims(newSizes(call.algebra(), call[0].rank()))
               : std::nullopt;
  Dims result = *dimsOf(call[0]);
  for (int64_t axis : llvm::reverse(*axes))
    if (keepsAxes)
      result[size_t(axis)] = 1;
    else
      result.erase(result.begin() + axis);
  return result;
}

static MaybeDims inferProduct(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  auto matrix = [&](unsigned index) {
    bool isPlain = call.kind() == OpKind::Gemm && !call[index].hasRank;
    Dims dims =
        isPlain ? newSizes(algebra, 2) : dimsOf(call[index]).value_or(Dims());
    if (call.flag(index + 2) && dims.size() >= 2)
      std::swap(dims.end()[-1], dims.end()[-2]);
    return dims;
  };
  Dims a = matrix(0);
  Dims b = matrix(1);
  if (a.empty() || b.empty() ||
      !unify(a.back(), b.end()[b.size() == 1 ? -1 : -2]))
    return std::nullopt;
  auto batch = [](ArrayRef<Dim> dims) {
    return dims.drop_back(std::min<size_t>(dims.size(), 2));
  };
  MaybeDims result = broadcastDims(algebra, batch(a), batch(b));
  if (result && a.size() > 1)
    result->push_back(a.end()[-2]);
  if (result && b.size() > 1)
    result->push_back(b.back());
  return result;
}

/// An ellipsis counts as the label '.', which may stand for several axes.
static MaybeDims inferEinsum(const Invocation &call) {
  constexpr size_t longestEquation = 4096;
  std::string equation = call.text(0).str();
  std::erase(equation, ' ');
  if (equation.size() > longestEquation)
    return std::nullopt;
  for (size_t at = 0; (at = equation.find("...")) != std::string::npos;)
    equation.erase(at, 2);
  auto [terms, output] = StringRef(equation).split("->");
  if (terms.size() == equation.size())
    return std::nullopt;

  std::map<char, MaybeDims> sizes;
  for (unsigned index = 1; index < call.numOperands(); ++index) {
    StringRef term;
    std::tie(term, terms) = terms.split(',');
    ArrayRef<Dim> dims = call[index].dims;
    size_t numNamed = term.size() - term.count('.');
    if (!call[index].hasRank || dims.size() < numNamed || term.count('.') > 1)
      return std::nullopt;
    for (char label : term) {
      size_t count = label == '.' ? call[index].rank() - numNamed : 1;
      MaybeDims &known = sizes[label];
      known = broadcastDims(call.algebra(), known.value_or(Dims()),
                            dims.take_front(count));
      dims = dims.drop_front(count);
    }
  }
  Dims result;
  for (char label : output) {
    if (!sizes[label])
      return std::nullopt;
    llvm::append_range(result, *sizes[label]);
  }
  return result;
}

/// The one element of operand `index`, as a size.
static Dim sizeIn(const Invocation &call, unsigned index) {
  MaybeDims sizes = sizesIn(call, index);
  return sizes && sizes->size() == 1 ? sizes->front()
                                     : call.algebra().newSize();
}

/// For TopK, which resizes an axis, and OneHot, which adds one.
static MaybeDims inferNewSize(const Invocation &call) {
  bool adds = call.kind() == OpKind::OneHot;
  MaybeDims dims = dimsOf(call[0]);
  std::optional<size_t> axis = call.axis(2, call[0].rank() + adds);
  if (!dims || !axis)
    return std::nullopt;
  if (adds)
    dims->insert(dims->begin() + *axis, 0);
  (*dims)[*axis] = sizeIn(call, 1);
  return dims;
}

static MaybeDims inferAttention(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  MaybeDims dims = dimsOf(call[0]);
  if (!dims || dims->size() < 3 || call[2].rank() != dims->size())
    return std::nullopt;
  dims->back() = call[2].dims.back();
  if (dims->size() == 3)
    dims->back() = algebra.multiply(
        algebra.floorDivide(dims->back(), sizeIn(call, 4)), sizeIn(call, 3));
  return dims;
}

static void inferRecurrent(const Invocation &call, Results results) {
  if (call[0].rank() != 3)
    return;
  Dims state = {call.text(2) == "bidirectional" ? 2 : 1, call[0].dims[1],
                sizeIn(call, 1)};
  for (InferredType &result : results)
    result.dims = state;
  results[0].dims->insert(results[0].dims->begin(), call[0].dims[0]);
}

static MaybeDims inferFirstResult(const Invocation &call) {
  using enum OpKind;
  DimAlgebra &algebra = call.algebra();
  if (isElementwise(call.kind()) || call.kind() == Broadcast)
    return inferBroadcast(call);
  if (movesElements(call.kind()))
    return inferMoved(call);
  switch (call.kind()) {
  case BatchNorm:
  case Cast:
  case Convert:
  case CumSum:
  case Dequantize:
  case FillLike:
  case LayerNorm:
  case Quantize:
  case RmsNorm:
  case SameShape:
  case Softmax:
  case Triangle:
    return dimsOf(call[0]);
  case Shape:
    if (std::optional<ArrayRef<Dim>> sizes = shapeSlice(call))
      return Dims{int64_t(sizes->size())};
    return newSizes(algebra, 1);
  case Rank:
  case Size:
    return Dims();
  case Range:
    return Dims{rangeLength(call)};
  case OfShape:
    return sizesIn(call, 0);
  case ArgReduce:
  case Reduce:
  case ReduceL2:
  case ReduceMax:
  case ReduceMean:
  case ReduceMin:
  case ReduceProd:
  case ReduceSum:
    return inferReduction(call);
  case FusedMatMul:
  case Gemm:
  case MatMul:
    return inferProduct(call);
  case Conv:
  case ConvTranspose:
  case DepthwiseConv:
  case FusedConv:
  case FusedDepthwiseConv:
  case Pool:
    return inferWindow(call);
  case GlobalPool: {
    MaybeDims dims = dimsOf(call[0]);
    if (dims && dims->size() > 2)
      std::fill(dims->begin() + 2, dims->end(), 1);
    return dims;
  }
  case NonZero:
    return Dims{call[0].rank() ? int64_t(call[0].rank()) : algebra.newSize(),
                algebra.newSize()};
  case Resize:
  case ResizeImage:
    return inferResize(call);
  case DepthToSpace:
  case SpaceToDepth:
    return inferBlocks(call);
  case OneHot:
  case TopK:
    return inferNewSize(call);
  case Einsum:
    return inferEinsum(call);
  case Attention:
    return inferAttention(call);
  default:
    return std::nullopt;
  }
}

static ElementType inferElementType(const Invocation &call) {
  using enum OpKind;
  if (isPredicate(call.kind()))
    return ElementType::Bool;
  switch (call.kind()) {
  case Cast:
  case Concat:
  case Dequantize:
  case Einsum:
  case RmsNorm:
  case Stack:
  case Where:
    return call[1].element;
  case Fill:
    if (const auto *literal = call.operand(1).literal().getIf<Tensor>())
      return literal->elementType();
    return call[1].element;
  case Quantize:
    return call.has(2) ? call[2].element : ElementType::UInt8;
  case OneHot:
    return call[3].element;
  case ArgReduce:
  case ConcatSequence:
  case Convert:
  case FusedConv:
  case FusedMatMul:
  case MakeSequence:
  case NonZero:
  case OfShape:
  case Rank:
  case ResizeImage:
  case SequenceAt:
  case Shape:
  case Size:
  case SplitToSequence:
    return ElementType::Unknown;
  default:
    return call[0].element == ElementType::Resource ? ElementType::Unknown
                                                    : call[0].element;
  }
}

void shapes::inferTypes(const Invocation &call, Results results) {
  if (call.rules())
    return call.rules()->infer(call, results);
  if (call.kind() == OpKind::Custom)
    return;
  results[0].element = inferElementType(call);
  bool splits = call.kind() == OpKind::Split || call.kind() == OpKind::Unstack;
  if (splits || call.kind() == OpKind::Recurrent) {
    for (InferredType &result : results)
      result.element = call[0].element;
    return splits ? inferSplit(call, results) : inferRecurrent(call, results);
  }
  results[0].dims = inferFirstResult(call);
  // These also give indices.
  if (call.kind() == OpKind::TopK || call.kind() == OpKind::Pool)
    results.back().dims = results[0].dims;
}
