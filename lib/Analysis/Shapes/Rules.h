/// \file
/// The shape rules of the built-in kinds. Where all sizes are constant, a rule
/// gives a shape only for operands that are valid, and kernels rely on that.

#ifndef ESPALIER_LIB_ANALYSIS_SHAPES_RULES_H
#define ESPALIER_LIB_ANALYSIS_SHAPES_RULES_H

#include "espalier/Analysis/Layouts.h"

#include "llvm/ADT/STLExtras.h"

namespace espalier::shapes {

using MaybeDims = std::optional<Dims>;
using Results = llvm::MutableArrayRef<InferredType>;

/// Leaves unknown what the op set has to tell, such as the type of a Cast.
void inferTypes(const Invocation &call, Results results);

/// The elements of result `index` of a small integer or bool operation.
MaybeDims inferElements(const Invocation &call, unsigned index);

/// For the kinds that move elements and have one result.
MaybeDims inferMoved(const Invocation &call);
void inferSplit(const Invocation &call, Results results);

MaybeDims inferWindow(const Invocation &call);
MaybeDims inferResize(const Invocation &call);
MaybeDims inferBlocks(const Invocation &call);

/// The sizes that a Shape gives.
std::optional<ArrayRef<Dim>> shapeSlice(const Invocation &call);

inline MaybeDims dimsOf(const ValueFacts &facts) {
  return facts.hasRank ? MaybeDims({facts.dims.begin(), facts.dims.end()})
                       : std::nullopt;
}

inline Dims newSizes(DimAlgebra &algebra, size_t count) {
  Dims sizes(count);
  for (Dim &size : sizes)
    size = algebra.newSize();
  return sizes;
}

/// Makes `size` the better known of two that must be equal. False if they are
/// different constants.
inline bool unify(Dim &size, Dim other) {
  if (!size.isConstant() && other.isConstant())
    size = other;
  return size == other || !other.isConstant();
}

/// The elements of operand `index`, which are sizes if the op succeeds.
MaybeDims sizesIn(const Invocation &call, unsigned index);

} // namespace espalier::shapes

#endif // ESPALIER_LIB_ANALYSIS_SHAPES_RULES_H
