/// \file
/// The rules for slices, splits, concatenations and sequences.

#include "Simplification.h"

#include <array>
#include <map>
#include <numeric>

using namespace espalier;
using namespace espalier::simplify;

namespace {

struct Bounds {
  int64_t start = 0;
  int64_t end = 0;
  int64_t step = 1;
};
using BoundsByAxis = std::map<int64_t, Bounds>;

/// Consecutive elements along one axis.
struct Part {
  size_t axis;
  int64_t start;
  int64_t size;

  bool operator==(const Part &) const = default;
};

} // namespace

static OutDataAnchor makeSlice(Simplification &s, OutDataAnchor value,
                               const BoundsByAxis &bounds) {
  Ints axes;
  Ints starts;
  Ints ends;
  Ints steps;
  for (const auto &[axis, along] : bounds) {
    axes.push_back(axis);
    starts.push_back(along.start);
    ends.push_back(along.end);
    steps.push_back(along.step);
  }
  bool isDense = size_t(llvm::count(steps, 1)) == steps.size();
  return s.make(OpKind::Slice, {value, Operand::ints(starts),
                                Operand::ints(ends), Operand::ints(axes),
                                isDense ? Operand() : Operand::ints(steps)});
}

/// As they are written. `slice` has a layout.
static std::optional<BoundsByAxis> constantBounds(const Invocation &slice) {
  std::optional<Ints> starts = slice.ints(1);
  std::optional<Ints> ends = slice.ints(2);
  std::optional<Ints> axes = slice.axes(3, slice[0].rank());
  std::optional<Ints> steps = slice.ints(4);
  if (!starts || !ends)
    return std::nullopt;
  BoundsByAxis bounds;
  for (size_t index = 0; index < starts->size(); ++index)
    bounds[axes ? (*axes)[index] : int64_t(index)] = {
        (*starts)[index], (*ends)[index], steps ? (*steps)[index] : 1};
  return bounds;
}

static std::optional<Bounds> composeSlices(AxisSlice outer, AxisSlice inner) {
  std::optional<Ints> known =
      constantsOf({outer.start, inner.start, outer.size});
  if (!known || outer.size == 0 || !inner.size.isConstant())
    return std::nullopt;
  int64_t start = (*known)[1] + (*known)[0] * inner.step;
  int64_t step = outer.step * inner.step;
  int64_t last = start + ((*known)[2] - 1) * step;
  return Bounds{start,
                step > 0   ? last + 1
                : last > 0 ? last - 1
                           : INT64_MIN,
                step};
}

static void mergeSlices(Simplification &s) {
  auto inner = s.soleProducer<OpKind::Slice>(s.root.value(0));
  if (!inner)
    return;
  std::optional<SliceLayout> first = sliceLayout(*inner);
  std::optional<SliceLayout> second = sliceLayout(s.root);
  if (!first || !second || first->axes.size() != second->axes.size())
    return;
  std::optional<BoundsByAxis> merged = constantBounds(*inner);
  std::optional<BoundsByAxis> added = constantBounds(s.root);
  if (!merged || !added)
    return;
  for (const auto &[axis, bounds] : *added) {
    std::optional<Bounds> both = merged->count(axis)
                                     ? composeSlices(second->axes[size_t(axis)],
                                                     first->axes[size_t(axis)])
                                     : bounds;
    if (!both)
      return;
    (*merged)[axis] = *both;
  }
  s.replace(makeSlice(s, inner->value(0), *merged));
}

/// Nothing unless `slice` narrows just one axis, of constant size.
static std::optional<Part> partOf(const Invocation &slice) {
  std::optional<SliceLayout> layout = sliceLayout(slice);
  if (!layout || slice.node().isPinned())
    return std::nullopt;
  std::optional<Part> part;
  for (size_t axis = 0; axis < layout->axes.size(); ++axis) {
    AxisSlice along = layout->axes[axis];
    if (along.step == 1 && along.size == slice[0].dims[axis])
      continue;
    if (part || along.step != 1 ||
        !constantsOf({along.start, along.size, slice[0].dims[axis]}))
      return std::nullopt;
    part = {axis, *along.start.constant(), *along.size.constant()};
  }
  return part;
}

/// The result of `split` that is `part`, or null.
static OutDataAnchor findPart(const Invocation &split, Part part) {
  // Computed sizes, even known ones, may depend on the slice to be replaced.
  if (split.axis(1, split[0].rank()) != part.axis ||
      !split.node().inControl().empty() ||
      (split.value(2) && !split.value(2).node().is(Trait::Constant)))
    return {};
  int64_t start = 0;
  for (OutDataAnchor value : split.node().outputs()) {
    ArrayRef<Dim> dims = split.results()[value.index()].dims;
    if (part.axis >= dims.size() || !dims[part.axis].isConstant())
      return {};
    int64_t size = *dims[part.axis].constant();
    if (Part{part.axis, start, size} == part)
      return value;
    start += size;
  }
  return {};
}

/// The first slice to be visited makes the Split, and the others find it.
static void splitInsteadOfSlicing(Simplification &s) {
  constexpr unsigned mostReaders = 64;
  std::optional<Part> own = partOf(s.root);
  if (!own || own->size == 0)
    return;
  OutDataAnchor whole = s.root.value(0);
  std::map<int64_t, int64_t> sizesByStart = {{own->start, own->size}};
  unsigned numReaders = 0;
  for (InDataAnchor use : whole.uses()) {
    if (++numReaders > mostReaders)
      return;
    if (use.index() != 0 ||
        !mayHaveKind(use.node(), isOneOf<OpKind::Slice, OpKind::Split>))
      continue;
    std::optional<Invocation> reader = s.shapes.describe(use.node());
    if (reader && reader->kind() == OpKind::Split) {
      if (OutDataAnchor same = findPart(*reader, *own))
        return s.replace(same);
    } else if (auto part = reader ? partOf(*reader) : std::nullopt;
               part && part->axis == own->axis && part->size > 0) {
      sizesByStart.emplace(part->start, part->size);
    }
  }

  Ints sizes;
  std::optional<unsigned> place;
  int64_t start = 0;
  for (; sizesByStart.count(start); start += sizes.back()) {
    if (start == own->start)
      place = unsigned(sizes.size());
    sizes.push_back(sizesByStart[start]);
  }
  if (!place || start != s.root[0].dims[own->axis])
    return;
  if (Node split =
          s.rewriter.op(OpKind::Split, {whole, own->axis, Operand::ints(sizes)},
                        unsigned(sizes.size())))
    s.replace(split.output(*place));
}

static void mergeConcats(Simplification &s) {
  // Or a long chain would be copied again and again.
  constexpr unsigned mostOperands = 128;
  size_t rank = s.root.result().rank();
  std::optional<size_t> axis = s.root.axis(0, rank);
  if (!axis || s.root.numOperands() > mostOperands)
    return;
  SmallVector<Operand> operands = {int64_t(*axis)};
  bool changes = false;
  for (unsigned index = 1; index < s.root.numOperands(); ++index) {
    auto inner = s.soleProducer<OpKind::Concat>(s.root.value(index));
    bool isNested = inner && inner->axis(0, rank) == axis &&
                    operands.size() + inner->numOperands() <= mostOperands;
    bool isEmpty =
        s.root[index].rank() == rank && s.root[index].dims[*axis] == 0;
    if (isNested)
      llvm::append_range(operands, inner->operands().drop_front());
    else if (!isEmpty)
      operands.push_back(s.root.operand(index));
    changes |= isNested || isEmpty;
  }
  if (changes && operands.size() > 1)
    s.replace(operands.size() == 2 ? operands[1].value()
                                   : s.make(OpKind::Concat, operands));
}

static OutDataAnchor readSplit(Simplification &s, const Invocation &split,
                               int64_t index) {
  std::optional<size_t> axis = split.axis(2, split[0].rank());
  std::optional<Ints> sizes = split.has(1) ? split.ints(1) : Ints{1};
  auto isSize = [](int64_t size) { return size >= 0 && size <= INT32_MAX; };
  if (!axis || !sizes || !llvm::all_of(*sizes, isSize))
    return {};
  bool isListed = split[1].rank() > 0;
  if (!isListed && sizes->front() == 0)
    return {};
  std::optional<int64_t> count =
      isListed ? int64_t(sizes->size())
               : split.algebra()
                     .ceilDivide(split[0].dims[*axis], sizes->front())
                     .constant();
  index += index < 0 ? count.value_or(0) : 0;
  if (!isSize(index) || index >= count.value_or(INT64_MAX))
    return {};
  if (!split.has(1) && !split.flag(3))
    return s.make(OpKind::Gather, {split.value(0), index, *axis});
  // Runtimes differ on whether an axis is dropped even though there are sizes.
  if (!split.flag(3))
    return {};
  int64_t start = isListed ? std::accumulate(sizes->begin(),
                                             sizes->begin() + index, int64_t(0))
                           : index * sizes->front();
  int64_t end = start + (*sizes)[isListed ? size_t(index) : 0];
  return makeSlice(s, split.value(0), {{int64_t(*axis), {start, end}}});
}

static void readSequence(Simplification &s) {
  auto source = s.producer<OpKind::MakeSequence, OpKind::SplitToSequence>(
      s.root.value(0));
  std::optional<int64_t> index = s.root.integer(1);
  if (!source || !index)
    return;
  if (source->kind() == OpKind::SplitToSequence)
    return s.replace(readSplit(s, *source, *index));
  int64_t count = source->numOperands();
  if (*index >= -count && *index < count)
    s.replace(source->value(unsigned((*index + count) % count)));
}

static void concatDirectly(Simplification &s) {
  auto source = s.producer<OpKind::MakeSequence>(s.root.value(0));
  if (!source || s.root.flag(2))
    return;
  SmallVector<Operand> operands = {s.root.operand(1)};
  llvm::append_range(operands, source->operands());
  s.replace(s.make(OpKind::Concat, operands));
}

ArrayRef<Rule> simplify::sliceRules() {
  using enum OpKind;
  static constexpr auto rules = std::to_array<Rule>({
      {"merge-slices", "two slices are one", isOneOf<Slice>, mergeSlices},
      {"slices-to-split", "slices that cover an axis are a split",
       isOneOf<Slice>, splitInsteadOfSlicing},
      {"merge-concats", "an operand is empty, or a concatenation itself",
       isOneOf<Concat>, mergeConcats},
      {"read-sequence", "the item is known", isOneOf<SequenceAt>, readSequence},
      {"concat-sequence", "the items are known", isOneOf<ConcatSequence>,
       concatDirectly},
  });
  return rules;
}
