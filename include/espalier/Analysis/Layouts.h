/// \file
/// The operands of slices, pads and the like in one form, whatever their kind.
/// Each of these gives nothing if an operand is unknown or invalid.

#ifndef ESPALIER_ANALYSIS_LAYOUTS_H
#define ESPALIER_ANALYSIS_LAYOUTS_H

#include "espalier/Analysis/Invocation.h"

namespace espalier {

/// The indices `start`, `start + step` and so on, `size` in all.
struct AxisSlice {
  Dim start;
  Dim size;
  int64_t step = 1;
};

struct SliceLayout {
  /// By axis of the input.
  SmallVector<AxisSlice, 4> axes;
  /// Those sizes, but for the axes of size 1 that the op drops or adds.
  Dims result;
};

std::optional<SliceLayout> sliceLayout(const Invocation &slice);

/// For each axis of a Transpose's result, the axis of its input.
std::optional<Ints> permutationOf(const Invocation &transpose);

/// What a Pad adds before and after each axis.
std::optional<SmallVector<std::pair<Dim, Dim>, 4>>
padAmounts(const Invocation &pad);

/// The axes that a reduction removes, in ascending order.
std::optional<Ints> reducedAxes(const Invocation &reduction);

/// The shape to which `a` and `b` broadcast.
std::optional<Dims> broadcastDims(DimAlgebra &algebra, ArrayRef<Dim> a,
                                  ArrayRef<Dim> b);

} // namespace espalier

#endif // ESPALIER_ANALYSIS_LAYOUTS_H
