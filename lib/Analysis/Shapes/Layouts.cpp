#include "espalier/Analysis/Layouts.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace espalier;

static Ints firstAxes(size_t count) {
  Ints axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

/// Makes a negative index count from the end, and keeps it within `low` and
/// `size + low`.
static Dim clampIndex(DimAlgebra &algebra, Dim index, Dim size, int64_t low) {
  // Exporters write "to the end" as any large number.
  constexpr int64_t beyondAnySize = INT32_MAX;
  Dim high = algebra.add(size, low);
  if (std::optional<int64_t> number = index.constant()) {
    if (!size.isConstant() && *number >= beyondAnySize)
      return high;
    if (!size.isConstant() && *number <= -beyondAnySize)
      return low;
  }
  if (algebra.isNonNegative(index))
    return algebra.min(index, high);
  if (algebra.isLess(index, 0))
    return algebra.max(algebra.add(size, index), low);
  return algebra.newInteger();
}

/// A bound that is left out is the end from which, or to which, `step` goes.
static std::optional<AxisSlice> sliceAxis(DimAlgebra &algebra, Dim size,
                                          std::optional<Dim> start,
                                          std::optional<Dim> end,
                                          int64_t step) {
  if (step == 0 || step == INT64_MIN)
    return std::nullopt;
  bool forward = step > 0;
  // Backwards, runtimes differ on a start before the first element, and ONNX
  // Runtime takes the largest end for the smallest.
  bool mayStartEarly = start && algebra.isLess(*start, -1) &&
                       !algebra.isNonNegative(algebra.add(*start, size));
  if (!forward &&
      (mayStartEarly || (end && end->constant().value_or(0) >= INT32_MAX)))
    return std::nullopt;
  int64_t low = forward ? 0 : -1;
  Dim high = algebra.add(size, low);
  Dim first = start     ? clampIndex(algebra, *start, size, low)
              : forward ? low
                        : high;
  Dim last = end ? clampIndex(algebra, *end, size, low) : forward ? high : low;
  Dim span =
      forward ? algebra.subtract(last, first) : algebra.subtract(first, last);
  Dim count = algebra.max(
      algebra.add(algebra.floorDivide(algebra.add(span, -1), std::abs(step)),
                  1),
      0);
  return AxisSlice{first, count, count == 1 ? 1 : step};
}

static SliceLayout wholeOf(ArrayRef<Dim> dims) {
  SliceLayout layout{{}, {dims.begin(), dims.end()}};
  for (Dim size : dims)
    layout.axes.push_back({0, size});
  return layout;
}

static std::optional<SliceLayout> layOutByBounds(const Invocation &call) {
  ArrayRef<Dim> dims = call[0].dims;
  std::optional<Dims> starts = call.elements(1);
  std::optional<Dims> ends = call.elements(2);
  if (!starts || !ends || starts->size() != ends->size())
    return std::nullopt;
  size_t count = starts->size();
  auto axes = call.has(3) ? call.axes(3, dims.size()) : firstAxes(count);
  auto steps = call.has(4) ? call.ints(4) : Ints(count, 1);
  if (count > dims.size() || !axes || !steps || axes->size() != count ||
      steps->size() != count)
    return std::nullopt;

  SliceLayout layout = wholeOf(dims);
  for (auto [axis, start, end, step] :
       llvm::zip(*axes, *starts, *ends, *steps)) {
    auto slice =
        sliceAxis(call.algebra(), dims[size_t(axis)], start, end, step);
    if (!slice)
      return std::nullopt;
    layout.axes[size_t(axis)] = *slice;
    layout.result[size_t(axis)] = slice->size;
  }
  return layout;
}

static std::optional<SliceLayout> layOutBySizes(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  ArrayRef<Dim> dims = call[0].dims;
  std::optional<Dims> starts = call.elements(1);
  std::optional<Dims> sizes = call.elements(2);
  if (!starts || !sizes || starts->size() != dims.size() ||
      sizes->size() != dims.size())
    return std::nullopt;
  SliceLayout layout;
  for (auto [whole, start, size] : llvm::zip(dims, *starts, *sizes)) {
    Dim rest = algebra.subtract(whole, start);
    if (algebra.isLess(start, 0) || algebra.isLess(size, -1) ||
        algebra.isLess(rest, algebra.max(size, 0)))
      return std::nullopt;
    Dim count = size == -1                    ? algebra.max(rest, 0)
                : algebra.isNonNegative(size) ? size
                                              : algebra.newSize();
    layout.axes.push_back({start, count});
    layout.result.push_back(count);
  }
  return layout;
}

static std::optional<AxisSlice> pickIndex(DimAlgebra &algebra, Dim size,
                                          Dim index) {
  if (algebra.isLess(index, 0))
    index = algebra.add(index, size);
  else if (!algebra.isNonNegative(index))
    index = algebra.newSize();
  if (algebra.isLess(index, 0) || algebra.isAtMost(size, index))
    return std::nullopt;
  return AxisSlice{index, 1};
}

namespace {

/// Follows the entries of a StridedSlice along the axes of its input.
class StridedSliceWalk {
public:
  explicit StridedSliceWalk(const Invocation &call)
      : call(call), dims(call[0].dims) {}

  std::optional<SliceLayout> run();

private:
  enum Mask : unsigned { Begin = 4, End, Ellipsis, NewAxis, Shrink };

  bool isSet(Mask mask, size_t entry) const {
    return call.integer(mask).value_or(0) >> entry & 1;
  }
  void keepAllBut(size_t count);
  bool sliceNext(size_t entry, Dim start, Dim end, int64_t step);

  const Invocation &call;
  /// Those that are yet to be sliced.
  ArrayRef<Dim> dims;
  SliceLayout layout;
};

} // namespace

void StridedSliceWalk::keepAllBut(size_t count) {
  for (; dims.size() > count; dims = dims.drop_front()) {
    layout.axes.push_back({0, dims.front()});
    layout.result.push_back(dims.front());
  }
}

bool StridedSliceWalk::sliceNext(size_t entry, Dim start, Dim end,
                                 int64_t step) {
  bool shrinks = isSet(Shrink, entry);
  if (dims.empty() || (shrinks && (step <= 0 || isSet(Begin, entry))))
    return false;
  auto unless = [&](Mask mask, Dim bound) {
    return isSet(mask, entry) ? std::nullopt : std::optional(bound);
  };
  std::optional<AxisSlice> slice =
      shrinks ? pickIndex(call.algebra(), dims.front(), start)
              : sliceAxis(call.algebra(), dims.front(), unless(Begin, start),
                          unless(End, end), step);
  if (!slice)
    return false;
  layout.axes.push_back(*slice);
  if (!shrinks)
    layout.result.push_back(slice->size);
  dims = dims.drop_front();
  return true;
}

std::optional<SliceLayout> StridedSliceWalk::run() {
  constexpr size_t maskWidth = 32;
  std::optional<Dims> starts = call.elements(1);
  std::optional<Dims> ends = call.elements(2);
  std::optional<Ints> steps = call.ints(3);
  size_t count = starts ? starts->size() : maskWidth;
  if (count >= maskWidth || !ends || !steps || ends->size() != count ||
      steps->size() != count)
    return std::nullopt;

  for (size_t entry = 0; entry < count; ++entry) {
    if (isSet(Ellipsis, entry))
      keepAllBut(size_t(llvm::count_if(
          llvm::drop_begin(firstAxes(count), entry + 1),
          [&](int64_t later) { return !isSet(NewAxis, size_t(later)); })));
    else if (isSet(NewAxis, entry))
      layout.result.push_back(1);
    else if (!sliceNext(entry, (*starts)[entry], (*ends)[entry],
                        (*steps)[entry]))
      return std::nullopt;
  }
  keepAllBut(0);
  return layout;
}

std::optional<SliceLayout> espalier::sliceLayout(const Invocation &slice) {
  if (!slice[0].hasRank)
    return std::nullopt;
  if (slice.kind() == OpKind::StridedSlice)
    return StridedSliceWalk(slice).run();
  return slice.kind() == OpKind::Slice ? layOutByBounds(slice)
                                       : layOutBySizes(slice);
}

std::optional<Ints> espalier::permutationOf(const Invocation &transpose) {
  const ValueFacts &input = transpose[0];
  if (!transpose.has(1) && input.hasRank) {
    Ints reversed = firstAxes(input.rank());
    std::reverse(reversed.begin(), reversed.end());
    return reversed;
  }
  std::optional<Ints> given = transpose.ints(1);
  if (!given || (input.hasRank && input.rank() != given->size()))
    return std::nullopt;
  return transpose.axes(1, given->size());
}

std::optional<SmallVector<std::pair<Dim, Dim>, 4>>
espalier::padAmounts(const Invocation &pad) {
  size_t rank = pad[0].rank();
  std::optional<Dims> amounts = pad.elements(1);
  std::optional<Ints> axes = pad.has(3) ? pad.axes(3, rank) : firstAxes(rank);
  if (!pad[0].hasRank || !amounts || !axes ||
      amounts->size() != 2 * axes->size())
    return std::nullopt;
  bool isPaired = pad[1].rank() == 2;
  SmallVector<std::pair<Dim, Dim>, 4> byAxis(rank);
  for (size_t index = 0; index < axes->size(); ++index)
    byAxis[size_t((*axes)[index])] = {
        (*amounts)[isPaired ? 2 * index : index],
        (*amounts)[isPaired ? 2 * index + 1 : index + axes->size()]};
  return byAxis;
}

std::optional<Ints> espalier::reducedAxes(const Invocation &reduction) {
  size_t rank = reduction[0].rank();
  std::optional<Ints> axes =
      reduction.has(1) ? reduction.axes(1, rank) : Ints();
  if (!reduction[0].hasRank || !axes)
    return std::nullopt;
  if (axes->empty() && !reduction.flag(3))
    return firstAxes(rank);
  llvm::sort(*axes);
  return axes;
}

std::optional<Dims> espalier::broadcastDims(DimAlgebra &algebra,
                                            ArrayRef<Dim> a, ArrayRef<Dim> b) {
  if (a.size() < b.size())
    std::swap(a, b);
  Dims result(a.begin(), a.end());
  for (auto [size, other] :
       llvm::zip(llvm::drop_begin(result, a.size() - b.size()), b)) {
    if (size.isConstant() && other.isConstant() && size != other && size != 1 &&
        other != 1)
      return std::nullopt;
    size = algebra.broadcast(size, other);
  }
  return result;
}
