/// \file
/// The shapes that come of convolutions, pooling and resizing.

#include "Analysis/Shapes/Rules.h"

#include "espalier/IR/Numbers.h"

#include <cmath>

using namespace espalier;
using namespace espalier::shapes;

namespace {

/// A sliding window, in the same terms for every layout.
class Window {
public:
  Window(const Invocation &call, size_t rank)
      : call(call), algebra(call.algebra()), rank(rank),
        hasLayout(call.has(WindowOperand::Layout)),
        firstSpatial(call.text(WindowOperand::Layout).take_back() == "C" ? 1
                                                                         : 2) {}

  size_t channelAxis() const { return firstSpatial == 1 ? rank - 1 : 1; }
  std::optional<Dim> channels(Dim input) const;
  /// False if the operands are not understood.
  bool slide(Dims &dims) const;

private:
  std::optional<int64_t> entry(unsigned operand, size_t spatial,
                               int64_t fallback) const;
  std::optional<Dim> kernelSize(size_t spatial) const;
  std::optional<std::pair<int64_t, int64_t>> padding(size_t spatial) const;
  std::optional<Dim> slideAlong(size_t spatial, Dim size) const;

  const Invocation &call;
  DimAlgebra &algebra;
  size_t rank;
  bool hasLayout;
  size_t firstSpatial;
};

} // namespace

std::optional<int64_t> Window::entry(unsigned operand, size_t spatial,
                                     int64_t fallback) const {
  if (!call.has(operand))
    return fallback;
  std::optional<Ints> list = call.ints(operand);
  if (!list || list->size() != (hasLayout ? rank : rank - 2))
    return std::nullopt;
  return (*list)[hasLayout ? firstSpatial + spatial : spatial];
}

std::optional<Dim> Window::kernelSize(size_t spatial) const {
  if (call.has(WindowOperand::Kernel))
    return entry(WindowOperand::Kernel, spatial, 0);
  const ValueFacts &weights = call[WindowOperand::Weights];
  if (weights.rank() != rank)
    return std::nullopt;
  return weights.dims[hasLayout ? spatial : spatial + 2];
}

std::optional<std::pair<int64_t, int64_t>>
Window::padding(size_t spatial) const {
  StringRef mode = call.text(WindowOperand::AutoPad);
  Ints pads = call.ints(WindowOperand::Pads).value_or(Ints());
  if (pads.empty())
    return std::pair(0, 0);
  if ((mode != "NOTSET" && mode != "EXPLICIT") ||
      pads.size() != 2 * (hasLayout ? rank : rank - 2))
    return std::nullopt;
  size_t before = hasLayout ? 2 * (firstSpatial + spatial) : spatial;
  return std::pair(pads[before], pads[before + (hasLayout ? 1 : rank - 2)]);
}

std::optional<Dim> Window::slideAlong(size_t spatial, Dim size) const {
  int64_t stride = entry(WindowOperand::Strides, spatial, 1).value_or(0);
  int64_t dilation = entry(WindowOperand::Dilations, spatial, 1).value_or(0);
  std::optional<Dim> kernel = kernelSize(spatial);
  if (stride < 1 || dilation < 1 || !kernel)
    return std::nullopt;
  bool isTransposed = call.kind() == OpKind::ConvTranspose;
  int64_t extra = entry(WindowOperand::OutputPadding, spatial, 0).value_or(-1);
  if (call.text(WindowOperand::AutoPad).take_front(4) == "SAME") {
    // Runtimes differ on these.
    if (isTransposed
            ? extra != 0 || !algebra.isAtMost(stride, *kernel)
            : call.kind() == OpKind::Pool &&
                  (dilation != 1 || call.flag(WindowOperand::CeilMode)))
      return std::nullopt;
    return isTransposed ? algebra.multiply(size, stride)
                        : algebra.ceilDivide(size, stride);
  }

  auto pads = padding(spatial);
  if (!pads || extra < 0)
    return std::nullopt;
  Dim reach =
      algebra.add(algebra.multiply(algebra.add(*kernel, -1), dilation), 1);
  Dim overhang =
      algebra.subtract(reach, algebra.add(pads->first, pads->second));
  if (isTransposed)
    return algebra.add(algebra.multiply(algebra.add(size, -1), stride),
                       algebra.add(overhang, extra));
  Dim room = algebra.subtract(size, overhang);
  if (algebra.isLess(room, 0))
    return std::nullopt;
  if (!call.flag(WindowOperand::CeilMode))
    return algebra.add(algebra.floorDivide(room, stride), 1);
  // Runtimes differ on a last window that starts in the padding.
  Dim steps = algebra.ceilDivide(room, stride);
  if (!algebra.isAtMost(algebra.add(stride, pads->second), reach) &&
      !algebra.isLess(algebra.multiply(steps, stride),
                      algebra.add(size, pads->first)))
    return std::nullopt;
  return algebra.add(steps, 1);
}

bool Window::slide(Dims &dims) const {
  // TensorFlow can also step through the batch and the channels.
  for (unsigned operand : {WindowOperand::Kernel, WindowOperand::Strides})
    if (std::optional<Ints> list = call.ints(operand);
        hasLayout && list &&
        (list->size() != rank || (*list)[0] != 1 ||
         (*list)[channelAxis()] != 1))
      return false;
  for (size_t spatial = 0; spatial < rank - 2; ++spatial) {
    Dim &size = dims[firstSpatial + spatial];
    std::optional<Dim> slid = slideAlong(spatial, size);
    size = slid ? algebra.max(*slid, 0) : algebra.newSize();
  }
  return true;
}

std::optional<Dim> Window::channels(Dim input) const {
  if (call.kind() == OpKind::Pool)
    return input;
  ArrayRef<Dim> weights = call[WindowOperand::Weights].dims;
  int64_t groups = call.integer(WindowOperand::Groups).value_or(1);
  if (weights.size() != rank || groups < 1)
    return std::nullopt;
  if (call.kind() == OpKind::ConvTranspose)
    return algebra.multiply(weights[1], groups);
  if (call.kind() == OpKind::DepthwiseConv ||
      call.kind() == OpKind::FusedDepthwiseConv)
    return algebra.product(weights.take_back(2));
  return hasLayout ? weights.back() : weights.front();
}

MaybeDims shapes::inferWindow(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  MaybeDims dims = dimsOf(call[WindowOperand::Input]);
  if (!dims)
    dims = newSizes(algebra, call[WindowOperand::Weights].rank());
  StringRef layout = call.text(WindowOperand::Layout);
  if (dims->size() < 3 || (!layout.empty() && layout.size() != dims->size()))
    return std::nullopt;
  Window window(call, dims->size());
  Dim &channels = (*dims)[window.channelAxis()];
  std::optional<Dim> known = window.channels(channels);
  channels = known ? *known : algebra.newSize();
  return window.slide(*dims) ? dims : std::nullopt;
}

static Dim scaleSize(DimAlgebra &algebra, Dim size, double scale) {
  // Within these, the product is exact in a float32 too.
  constexpr double largest = 1 << 20;
  std::optional<int64_t> constant = size.constant();
  if (!(scale > 0 && scale < largest))
    return algebra.newSize();
  if (scale == std::floor(scale))
    return algebra.multiply(size, int64_t(scale));
  double scaled = double(constant.value_or(0)) * scale;
  if (constant && scaled < largest &&
      std::floor(scaled) == std::floor(float(scaled)))
    return int64_t(scaled);
  return algebra.newSize();
}

MaybeDims shapes::inferResize(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  MaybeDims dims = dimsOf(call[0]);
  if (call.kind() == OpKind::ResizeImage) {
    Dims image = dims && dims->size() == 4 ? *dims : newSizes(algebra, 4);
    MaybeDims sizes = sizesIn(call, 1);
    llvm::copy(sizes && sizes->size() == 2 ? *sizes : newSizes(algebra, 2),
               &image[1]);
    return image;
  }
  if (!dims)
    return std::nullopt;

  MaybeDims sizes = sizesIn(call, 2);
  std::vector<double> scales;
  // When cropping, runtimes differ on whether the region scales the size too.
  if (std::optional<Tensor> given = call.tensor(1);
      given && given->numElements() <= int64_t(dims->size()) &&
      call.text(4) != "tf_crop_and_resize")
    scales = readFloats(*given).value_or(scales);
  std::optional<Ints> axes = call.axes(3, dims->size());
  if (call.has(3) && !axes)
    return std::nullopt;
  size_t count = axes ? axes->size() : dims->size();
  for (size_t index = 0; index < count; ++index) {
    Dim &size = (*dims)[axes ? size_t((*axes)[index]) : index];
    size = sizes && sizes->size() == count ? (*sizes)[index]
           : scales.size() == count ? scaleSize(algebra, size, scales[index])
                                    : algebra.newSize();
  }
  return dims;
}

MaybeDims shapes::inferBlocks(const Invocation &call) {
  DimAlgebra &algebra = call.algebra();
  MaybeDims dims = dimsOf(call[0]);
  int64_t block = call.integer(1).value_or(0);
  if (!dims || dims->size() != 4 || block < 1)
    return std::nullopt;
  size_t channelAxis = call.text(2) == "NHWC" ? 3 : 1;
  for (size_t axis = 1; axis < 4; ++axis) {
    bool isChannel = axis == channelAxis;
    Dim factor = isChannel ? algebra.multiply(block, block) : block;
    Dim &size = (*dims)[axis];
    size = isChannel == (call.kind() == OpKind::SpaceToDepth)
               ? algebra.multiply(size, factor)
               : algebra.floorDivide(size, factor);
  }
  return dims;
}
