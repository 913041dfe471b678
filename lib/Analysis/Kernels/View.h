/// \file
/// Strided views, by which elements are transposed, sliced and repeated.

#ifndef ESPALIER_LIB_ANALYSIS_KERNELS_VIEW_H
#define ESPALIER_LIB_ANALYSIS_KERNELS_VIEW_H

#include "espalier/Analysis/Invocation.h"

namespace espalier::kernels {

/// The product, which must not overflow unless one of them is 0.
int64_t countElements(ArrayRef<int64_t> sizes);

/// All numbers count elements.
struct View {
  /// The whole of a row-major tensor.
  explicit View(ArrayRef<int64_t> shape);

  View permuted(ArrayRef<int64_t> permutation) const;

  Ints sizes;
  Ints strides;
  int64_t offset = 0;
};

/// Nothing unless the operand has a constant shape that broadcasts to `sizes`.
std::optional<View> broadcastView(const ValueFacts &operand,
                                  ArrayRef<int64_t> sizes);

/// Writes the elements that `view` shows, in row-major order.
void copyView(const char *source, const View &view, size_t width,
              char *destination);

template <typename T>
std::vector<T> copyView(ArrayRef<T> source, const View &view) {
  std::vector<T> copy(size_t(countElements(view.sizes)));
  copyView(reinterpret_cast<const char *>(source.data()), view, sizeof(T),
           reinterpret_cast<char *>(copy.data()));
  return copy;
}

/// A shape as three factors: before an axis, along it, and after it.
struct AroundAxis {
  AroundAxis(ArrayRef<int64_t> sizes, size_t axis)
      : outer(size_t(countElements(sizes.take_front(axis)))),
        length(size_t(sizes[axis])),
        inner(size_t(countElements(sizes.drop_front(axis + 1)))) {}

  size_t outer;
  size_t length;
  size_t inner;
};

} // namespace espalier::kernels

#endif // ESPALIER_LIB_ANALYSIS_KERNELS_VIEW_H
