/// \file
/// The kernels that only move elements, and so serve every type.

#include "Analysis/Kernels/Kernels.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace espalier;
using namespace espalier::kernels;

namespace {

class Mover {
public:
  using Bytes = std::optional<std::string>;

  Mover(const Invocation &call, size_t width, PayloadSource payloadOf)
      : call(call), width(width), payloadOf(payloadOf),
        resultSizes(*call.result().sizes()) {}

  Bytes moveToOne();
  std::vector<std::string> split();

private:
  /// Loads the operand that the elements come from.
  bool load(unsigned operand);
  std::string copy(const View &view) const;
  void append(std::string &result, int64_t first, size_t count) const {
    result += data->bytes().substr(size_t(first) * width, count * width);
  }
  /// An index of -1 takes `filler`.
  std::string pick(size_t axis, ArrayRef<int64_t> indices,
                   StringRef filler = {}) const;
  std::optional<int64_t> wrap(int64_t index, size_t axis) const;

  Bytes broadcast(unsigned operand);
  Bytes select();
  Bytes concatenate();
  Bytes tile() const;
  Bytes slice() const;
  Bytes gather() const;
  Bytes gatherElements() const;
  Bytes gatherND() const;
  Bytes pad();

  const Invocation &call;
  size_t width;
  PayloadSource payloadOf;
  Ints resultSizes;
  std::optional<Payload> data;
  Ints sizes;
};

} // namespace

bool Mover::load(unsigned operand) {
  data = payloadOf(operand);
  sizes = call[operand].sizes().value_or(Ints());
  return data && data->bytes().size() == size_t(countElements(sizes)) * width;
}

std::string Mover::copy(const View &view) const {
  std::string result(size_t(countElements(view.sizes)) * width, '\0');
  copyView(data->bytes().begin(), view, width, result.data());
  return result;
}

std::string Mover::pick(size_t axis, ArrayRef<int64_t> indices,
                        StringRef filler) const {
  AroundAxis around(sizes, axis);
  std::string result;
  for (size_t outer = 0; outer < around.outer; ++outer)
    for (int64_t index : indices)
      if (index >= 0)
        append(result,
               (int64_t(outer * around.length) + index) * int64_t(around.inner),
               around.inner);
      else
        for (size_t inner = 0; inner < around.inner; ++inner)
          result += filler;
  return result;
}

std::optional<int64_t> Mover::wrap(int64_t index, size_t axis) const {
  index += index < 0 && call.flag(3) ? sizes[axis] : 0;
  return index >= 0 && index < sizes[axis] ? std::optional(index)
                                           : std::nullopt;
}

Mover::Bytes Mover::broadcast(unsigned operand) {
  std::optional<View> view = broadcastView(call[operand], resultSizes);
  return view && load(operand) ? Bytes(copy(*view)) : std::nullopt;
}

Mover::Bytes Mover::select() {
  auto conditions = readNumbers<int64_t>(call, 0);
  std::optional<View> view = broadcastView(call[0], resultSizes);
  Bytes ifTrue = conditions && view ? broadcast(1) : std::nullopt;
  Bytes result = ifTrue ? broadcast(2) : std::nullopt;
  if (!result)
    return std::nullopt;
  size_t at = 0;
  for (int64_t holds : copyView<int64_t>(*conditions, *view)) {
    if (holds)
      ifTrue->copy(&(*result)[at], width, at);
    at += width;
  }
  return result;
}

Mover::Bytes Mover::concatenate() {
  std::vector<Payload> parts;
  for (unsigned index = 1; index < call.numOperands(); ++index) {
    if (!load(index))
      return std::nullopt;
    parts.push_back(std::move(*data));
  }
  size_t numRuns =
      AroundAxis(resultSizes, *call.axis(0, resultSizes.size())).outer;
  std::string result;
  for (size_t run = 0; run < numRuns; ++run)
    for (const Payload &part : parts) {
      size_t length = part.bytes().size() / numRuns;
      result += part.bytes().substr(run * length, length);
    }
  return result;
}

Mover::Bytes Mover::tile() const {
  View once(sizes);
  View view{Ints()};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    view.sizes.append({resultSizes[axis] / sizes[axis], sizes[axis]});
    view.strides.append({0, once.strides[axis]});
  }
  return copy(view);
}

Mover::Bytes Mover::slice() const {
  std::optional<SliceLayout> layout = sliceLayout(call);
  if (!layout)
    return std::nullopt;
  View view(sizes);
  for (auto [axis, size, stride] :
       llvm::zip(layout->axes, view.sizes, view.strides)) {
    if (!axis.start.isConstant())
      return std::nullopt;
    view.offset += *axis.start.constant() * stride;
    size = *axis.size.constant();
    stride *= axis.step;
  }
  return copy(view);
}

Mover::Bytes Mover::gather() const {
  size_t axis = *call.axis(2, sizes.size());
  std::optional<Ints> indices = call.ints(1);
  if (!indices)
    return std::nullopt;
  for (int64_t &index : *indices)
    index = wrap(index, axis).value_or(-1);
  return llvm::is_contained(*indices, -1) ? std::nullopt
                                          : Bytes(pick(axis, *indices));
}

Mover::Bytes Mover::gatherElements() const {
  std::optional<size_t> axis = call.axis(2, sizes.size());
  std::optional<Ints> indices = call.ints(1);
  if (!axis || !indices || resultSizes.size() != sizes.size())
    return std::nullopt;
  View whole(sizes);
  std::string result;
  for (size_t place = 0; place < indices->size(); ++place) {
    int64_t offset = 0;
    auto rest = int64_t(place);
    for (size_t next = sizes.size(); next-- > 0; rest /= resultSizes[next]) {
      std::optional<int64_t> index = wrap(
          next == *axis ? (*indices)[place] : rest % resultSizes[next], next);
      if (!index)
        return std::nullopt;
      offset += *index * whole.strides[next];
    }
    append(result, offset, 1);
  }
  return result;
}

Mover::Bytes Mover::gatherND() const {
  std::optional<Ints> indices = call.ints(1);
  auto batchAxes = size_t(*call.integer(2));
  auto depth = size_t(*call[1].dims.back().constant());
  if (!indices || depth == 0 ||
      call[0].dims.take_front(batchAxes) != call[1].dims.take_front(batchAxes))
    return std::nullopt;
  ArrayRef<int64_t> all = sizes;
  size_t perBatch =
      indices->size() / size_t(countElements(all.take_front(batchAxes)));
  int64_t run = countElements(all.drop_front(batchAxes + depth));
  std::string result;
  for (size_t first = 0; first < indices->size(); first += depth) {
    auto offset = int64_t(first / perBatch);
    for (size_t next = 0; next < depth; ++next) {
      auto index = wrap((*indices)[first + next], batchAxes + next);
      if (!index)
        return std::nullopt;
      offset = offset * sizes[batchAxes + next] + *index;
    }
    append(result, offset * run, size_t(run));
  }
  return result;
}

/// Where a padded axis takes its element `index` from; -1 for the filler.
static std::optional<int64_t> paddedIndex(StringRef mode, int64_t index,
                                          int64_t size) {
  auto isInside = [&] { return index >= 0 && index < size; };
  if (isInside())
    return index;
  if (mode == "constant")
    return -1;
  if (mode == "edge")
    return index < 0 ? 0 : size - 1;
  if (mode.equals_insensitive("reflect"))
    index = index < 0 ? -index : 2 * size - 2 - index;
  else if (mode == "SYMMETRIC")
    index = index < 0 ? -index - 1 : 2 * size - 1 - index;
  else if (mode == "wrap")
    index += index < 0 ? size : -size;
  return isInside() ? std::optional(index) : std::nullopt;
}

Mover::Bytes Mover::pad() {
  std::optional<Payload> filler =
      call.has(2) ? payloadOf(2) : Payload(std::string(width, '\0'));
  auto amounts = padAmounts(call);
  if (!filler || filler->bytes().size() != width || !amounts)
    return std::nullopt;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    int64_t before = (*amounts)[axis].first.constant().value_or(-1);
    if (before < 0 || (*amounts)[axis].second.constant().value_or(-1) < 0)
      return std::nullopt;
    Ints indices;
    for (int64_t index : llvm::seq(-before, resultSizes[axis] - before)) {
      auto source = paddedIndex(call.text(4), index, sizes[axis]);
      if (!source)
        return std::nullopt;
      indices.push_back(*source);
    }
    data = Payload(pick(axis, indices, filler->bytes()));
    sizes[axis] = resultSizes[axis];
  }
  return data->bytes().str();
}

Mover::Bytes Mover::moveToOne() {
  using enum OpKind;
  OpKind kind = call.kind();
  if (countElements(resultSizes) == 0)
    return "";
  if (kind == Where)
    return select();
  if (kind == Concat || kind == Stack)
    return concatenate();
  if (kind == Expand || kind == BroadcastTo)
    return broadcast(0);
  if (!load(kind == Fill ? 1 : 0) || data->bytes().empty())
    return std::nullopt;
  if (isReshape(kind))
    return data->bytes().str();
  if (isSlice(kind))
    return slice();
  switch (kind) {
  case Fill: {
    View repeated(countElements(resultSizes));
    repeated.strides = {0};
    return countElements(sizes) == 1 ? Bytes(copy(repeated)) : std::nullopt;
  }
  case Transpose:
    return copy(View(sizes).permuted(*permutationOf(call)));
  case Tile:
    return tile();
  case Gather:
    return gather();
  case GatherElements:
    return gatherElements();
  case GatherND:
    return gatherND();
  default:
    return pad();
  }
}

std::vector<std::string> Mover::split() {
  if (!load(0) || data->bytes().empty())
    return {};
  size_t axis = *call.axis(1, sizes.size());
  View view(sizes);
  std::vector<std::string> parts;
  for (const ValueFacts &part : call.results()) {
    view.sizes[axis] =
        call.kind() == OpKind::Split ? *part.dims[axis].constant() : 1;
    parts.push_back(copy(view));
    view.offset += view.sizes[axis] * view.strides[axis];
  }
  return parts;
}

std::vector<std::string> kernels::moveElements(const Invocation &call,
                                               size_t width,
                                               PayloadSource payloadOf) {
  Mover mover(call, width, payloadOf);
  if (call.kind() == OpKind::Split || call.kind() == OpKind::Unstack)
    return mover.split();
  std::vector<std::string> results;
  if (Mover::Bytes result = mover.moveToOne())
    results.push_back(std::move(*result));
  return results;
}
