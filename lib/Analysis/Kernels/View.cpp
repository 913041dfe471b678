#include "Analysis/Kernels/View.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::kernels;

int64_t kernels::countElements(ArrayRef<int64_t> sizes) {
  uint64_t count = 1;
  for (int64_t size : sizes)
    count *= uint64_t(size);
  return int64_t(count);
}

View::View(ArrayRef<int64_t> shape) : sizes(shape.begin(), shape.end()) {
  for (size_t axis = 0; axis < shape.size(); ++axis)
    strides.push_back(countElements(shape.drop_front(axis + 1)));
}

View View::permuted(ArrayRef<int64_t> permutation) const {
  View view = *this;
  for (size_t axis = 0; axis < permutation.size(); ++axis) {
    view.sizes[axis] = sizes[size_t(permutation[axis])];
    view.strides[axis] = strides[size_t(permutation[axis])];
  }
  return view;
}

std::optional<View> kernels::broadcastView(const ValueFacts &operand,
                                           ArrayRef<int64_t> sizes) {
  std::optional<Ints> own = operand.sizes();
  if (!own || own->size() > sizes.size())
    return std::nullopt;
  own->insert(own->begin(), sizes.size() - own->size(), 1);
  View view(*own);
  for (auto [size, stride, wanted] :
       llvm::zip(view.sizes, view.strides, sizes)) {
    if (size != wanted && size != 1)
      return std::nullopt;
    if (std::exchange(size, wanted) == 1)
      stride = 0;
  }
  return view;
}

/// The same elements in as few axes as can be, but at least two.
static View coalesce(const View &view) {
  View merged(Ints{1, 1});
  merged.offset = view.offset;
  for (auto [size, stride] : llvm::zip(view.sizes, view.strides)) {
    if (size == 1)
      continue;
    if (merged.sizes.back() == 1 || merged.strides.back() == size * stride) {
      merged.sizes.back() *= size;
      merged.strides.back() = stride;
    } else {
      merged.sizes.push_back(size);
      merged.strides.push_back(stride);
    }
  }
  return merged;
}

/// Copies the last two axes. `Width` is a constant for the common widths.
template <typename Width>
static void copyPlane(const char *source, const View &view, Width width,
                      char *destination) {
  // A few rows at a time, so that a transposition reads whole cache lines.
  constexpr int64_t band = 16;
  auto bytes = int64_t(size_t(width));
  int64_t rows = view.sizes.end()[-2];
  int64_t columns = view.sizes.back();
  int64_t rowStep = view.strides.end()[-2] * bytes;
  int64_t columnStep = view.strides.back() * bytes;
  if (columnStep == bytes) {
    for (int64_t row = 0; row < rows; ++row)
      std::memcpy(destination + row * columns * bytes, source + row * rowStep,
                  size_t(columns * bytes));
    return;
  }
  for (int64_t first = 0; first < rows; first += band)
    for (int64_t column = 0; column < columns; ++column)
      for (int64_t row = first; row < std::min(first + band, rows); ++row)
        std::memcpy(destination + (row * columns + column) * bytes,
                    source + row * rowStep + column * columnStep, width);
}

void kernels::copyView(const char *source, const View &view, size_t width,
                       char *destination) {
  if (countElements(view.sizes) == 0)
    return;
  View simple = coalesce(view);
  ArrayRef<int64_t> sizes = simple.sizes;
  int64_t numPlanes = countElements(sizes.drop_back(2));
  size_t planeBytes = size_t(countElements(sizes.take_back(2))) * width;
  for (int64_t plane = 0; plane < numPlanes; ++plane) {
    int64_t offset = simple.offset;
    int64_t rest = plane;
    for (size_t axis = sizes.size() - 2; axis-- > 0; rest /= sizes[axis])
      offset += rest % sizes[axis] * simple.strides[axis];
    const char *start = source + offset * int64_t(width);
    if (width == 4)
      copyPlane(start, simple, std::integral_constant<size_t, 4>(),
                destination);
    else if (width == 2)
      copyPlane(start, simple, std::integral_constant<size_t, 2>(),
                destination);
    else
      copyPlane(start, simple, width, destination);
    destination += planeBytes;
  }
}
