/// \file
/// The shapes that come of moving elements.

#include "Analysis/Shapes/Rules.h"

using namespace espalier;
using namespace espalier::shapes;

MaybeDims shapes::sizesIn(const Invocation &call, unsigned index) {
  MaybeDims sizes = call.elements(index);
  if (!sizes)
    return std::nullopt;
  for (Dim &size : *sizes) {
    if (call.algebra().isLess(size, 0))
      return std::nullopt;
    size = call.algebra().max(size, 0);
  }
  return sizes;
}

/// The size that makes `known` hold as many elements as `whole`.
static Dim missingSize(DimAlgebra &algebra, Dims whole, ArrayRef<Dim> known) {
  // A sum can be cancelled only before it has been multiplied out.
  Dim divisor = 1;
  for (Dim size : known)
    if (const Dim *same = llvm::find(whole, size); same != whole.end())
      whole.erase(same);
    else
      divisor = algebra.multiply(divisor, size);
  return algebra.max(algebra.floorDivide(algebra.product(whole), divisor), 0);
}

static MaybeDims inferReshape(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  const ValueFacts &input = call[0];
  MaybeDims dims = call.elements(1);
  if (!dims || llvm::count(*dims, -1) > 1)
    return std::nullopt;
  Dims known;
  Dim *missing = nullptr;
  for (size_t axis = 0; axis < dims->size(); ++axis) {
    Dim &size = (*dims)[axis];
    if (size == -1) {
      missing = &size;
      continue;
    }
    bool copies = size == 0 && !call.flag(2);
    if (algebra.isLess(size, 0) ||
        (copies && input.hasRank && axis >= input.rank()))
      return std::nullopt;
    if (copies && input.hasRank)
      size = input.dims[axis];
    else if (copies || !algebra.isNonNegative(size))
      size = algebra.newSize();
    known.push_back(size);
  }
  if (missing && llvm::is_contained(known, 0))
    return std::nullopt;
  if (missing)
    *missing = input.hasRank ? missingSize(algebra, *dimsOf(input), known)
                             : algebra.newSize();
  std::optional<int64_t> count = input.numElements();
  if (count && constantsOf(*dims) && algebra.product(*dims) != *count)
    return std::nullopt;
  return dims;
}

static MaybeDims inferFlatten(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  if (!call[0].hasRank)
    return newSizes(algebra, 2);
  ArrayRef<Dim> dims = call[0].dims;
  std::optional<size_t> axis = call.integer(1) == int64_t(dims.size())
                                   ? dims.size()
                                   : call.axis(1, dims.size());
  if (!axis)
    return std::nullopt;
  return Dims{algebra.product(dims.take_front(*axis)),
              algebra.product(dims.drop_front(*axis))};
}

static MaybeDims inferSqueeze(const Invocation &call) {
  ArrayRef<Dim> dims = call[0].dims;
  std::optional<Ints> axes = call.has(1) ? call.axes(1, dims.size()) : Ints();
  // Runtimes differ on an empty input, as opposed to an empty attribute.
  if (!axes || (axes->empty() && (call.value(1) || !constantsOf(dims))))
    return std::nullopt;
  Dims result;
  for (size_t axis = 0; axis < dims.size(); ++axis)
    if (axes->empty() ? dims[axis] != 1 : !llvm::is_contained(*axes, axis))
      result.push_back(dims[axis]);
    else if (dims[axis].constant().value_or(1) != 1)
      return std::nullopt;
  return result;
}

static MaybeDims inferUnsqueeze(const Invocation &call) {
  std::optional<Ints> axes = call.ints(1);
  if (axes)
    axes = call.axes(1, call[0].rank() + axes->size());
  if (!axes)
    return std::nullopt;
  llvm::sort(*axes);
  Dims result = *dimsOf(call[0]);
  for (int64_t axis : *axes)
    result.insert(result.begin() + axis, 1);
  return result;
}

static MaybeDims inferTranspose(const Invocation &call) {
  std::optional<Ints> permutation = permutationOf(call);
  if (!permutation)
    return std::nullopt;
  Dims result;
  for (int64_t axis : *permutation)
    result.push_back(call[0].hasRank ? call[0].dims[size_t(axis)]
                                     : call.algebra().newSize());
  return result;
}

static MaybeDims inferExpand(const Invocation &call) {
  MaybeDims wanted = sizesIn(call, 1);
  if (!wanted)
    return std::nullopt;
  MaybeDims result = broadcastDims(call.algebra(), call[0].dims, *wanted);
  if (!result || call.kind() == OpKind::Expand)
    return result;
  return constantsOf(*result) && result != wanted ? std::nullopt : wanted;
}

static MaybeDims inferTile(const Invocation &call) {
  MaybeDims result = sizesIn(call, 1);
  if (!result || result->size() != call[0].rank())
    return std::nullopt;
  for (auto [size, once] : llvm::zip(*result, call[0].dims))
    size = call.algebra().multiply(size, once);
  return result;
}

static MaybeDims inferSlice(const Invocation &call) {
  if (std::optional<SliceLayout> layout = sliceLayout(call))
    return layout->result;
  if (call.kind() == OpKind::StridedSlice)
    return std::nullopt;
  return newSizes(call.algebra(), call[0].rank());
}

static MaybeDims inferConcat(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  bool stacks = call.kind() == OpKind::Stack;
  MaybeDims result;
  for (unsigned index = 1; index < call.numOperands() && !result; ++index)
    result = dimsOf(call[index]);
  std::optional<size_t> axis =
      result ? call.axis(0, result->size() + stacks) : std::nullopt;
  if (!axis)
    return std::nullopt;

  Dim total = 0;
  for (unsigned index = 1; index < call.numOperands(); ++index) {
    const ValueFacts &part = call[index];
    if (part.hasRank && part.rank() != result->size())
      return std::nullopt;
    for (size_t other = 0; other < part.rank(); ++other)
      if ((stacks || other != *axis) &&
          !unify((*result)[other], part.dims[other]))
        return std::nullopt;
    total = algebra.add(total, stacks         ? 1
                               : part.hasRank ? part.dims[*axis]
                                              : algebra.newSize());
  }
  if (stacks)
    result->insert(result->begin() + *axis, total);
  (*result)[*axis] = total;
  return result;
}

static MaybeDims inferGather(const Invocation &call) {
  std::optional<size_t> axis = call.axis(2, call[0].rank());
  if (!axis || !call[1].hasRank)
    return std::nullopt;
  Dims result = *dimsOf(call[0]);
  result.insert(result.erase(result.begin() + *axis), call[1].dims.begin(),
                call[1].dims.end());
  return result;
}

static MaybeDims inferGatherND(const Invocation &call) {
  ArrayRef<Dim> indices = call[1].dims;
  int64_t batchAxes = call.integer(2).value_or(-1);
  int64_t depth = indices.empty() ? -1 : indices.back().constant().value_or(-1);
  if (depth < 0 || batchAxes < 0 || batchAxes >= int64_t(indices.size()) ||
      depth > int64_t(call[0].rank()) - batchAxes)
    return std::nullopt;
  Dims result(indices.begin(), indices.end() - 1);
  llvm::append_range(result,
                     call[0].dims.drop_front(size_t(batchAxes + depth)));
  return result;
}

static MaybeDims inferPad(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  auto amounts = padAmounts(call);
  if (!amounts)
    return newSizes(algebra, call[0].rank());
  Dims result = *dimsOf(call[0]);
  for (auto [size, amount] : llvm::zip(result, *amounts)) {
    size = algebra.add(size, algebra.add(amount.first, amount.second));
    if (algebra.isLess(size, 0))
      return std::nullopt;
    size = algebra.max(size, 0);
  }
  return result;
}

/// For the kinds that need the rank of their first operand.
static MaybeDims inferFromRanked(const Invocation &call) {
  switch (call.kind()) {
  case OpKind::Squeeze:
    return inferSqueeze(call);
  case OpKind::Unsqueeze:
    return inferUnsqueeze(call);
  case OpKind::Expand:
  case OpKind::BroadcastTo:
    return inferExpand(call);
  case OpKind::Tile:
    return inferTile(call);
  case OpKind::Gather:
    return inferGather(call);
  case OpKind::GatherND:
    return inferGatherND(call);
  case OpKind::Pad:
    return inferPad(call);
  default:
    return isSlice(call.kind()) ? inferSlice(call) : std::nullopt;
  }
}

MaybeDims shapes::inferMoved(const Invocation &call) {
  switch (call.kind()) {
  case OpKind::Reshape:
    return inferReshape(call);
  case OpKind::Flatten:
    return inferFlatten(call);
  case OpKind::Transpose:
    return inferTranspose(call);
  case OpKind::Fill:
    return sizesIn(call, 0);
  case OpKind::Concat:
  case OpKind::Stack:
    return inferConcat(call);
  case OpKind::GatherElements:
    return dimsOf(call[1]);
  default:
    return call[0].hasRank ? inferFromRanked(call) : std::nullopt;
  }
}

static MaybeDims partSizes(const Invocation &call, Dim whole, size_t count) {
  DimAlgebra &algebra = call.algebra();
  if (!call.has(2) && !whole.isConstant()) {
    // Whether the last part is smaller is not known.
    Dims sizes(count, algebra.ceilDivide(whole, int64_t(count)));
    sizes.back() = algebra.newSize();
    return sizes;
  }
  MaybeDims sizes = call.elements(2);
  if (!call.has(2)) {
    sizes.emplace(count, algebra.ceilDivide(whole, int64_t(count)));
    sizes->back() = -1;
  }
  if (!sizes)
    return newSizes(algebra, count);
  Dim rest = whole;
  for (Dim &size : *sizes) {
    if (!size.isConstant() && !algebra.isNonNegative(size))
      size = algebra.newSize();
    if (size != -1)
      rest = algebra.subtract(rest, size);
  }
  if (Dim *open = llvm::find(*sizes, -1); open != sizes->end())
    *open = std::exchange(rest, 0);
  auto isNegative = [&](Dim size) { return algebra.isLess(size, 0); };
  if (sizes->size() != count || rest.constant().value_or(0) != 0 ||
      llvm::any_of(*sizes, isNegative))
    return std::nullopt;
  for (Dim &size : *sizes)
    size = algebra.max(size, 0);
  return sizes;
}

void shapes::inferSplit(const Invocation &call, Results results) {
  std::optional<size_t> axis = call.axis(1, call[0].rank());
  if (!axis)
    return;
  Dims dims = *dimsOf(call[0]);
  if (call.kind() == OpKind::Unstack) {
    if (!unify(dims[*axis], int64_t(results.size())))
      return;
    dims.erase(dims.begin() + *axis);
    for (InferredType &result : results)
      result.dims = dims;
  } else if (MaybeDims sizes = partSizes(call, dims[*axis], results.size())) {
    for (auto [result, size] : llvm::zip(results, *sizes)) {
      dims[*axis] = size;
      result.dims = dims;
    }
  }
}
