/// \file
/// The rules for reshapes and transposes.

#include "Simplification.h"

#include <array>

using namespace espalier;
using namespace espalier::simplify;

/// The axes of `longer`, all of size 1, without which it is `shorter`.
static std::optional<Ints> extraUnitAxes(ArrayRef<Dim> longer,
                                         ArrayRef<Dim> shorter) {
  Ints axes;
  for (size_t axis = 0; axis < longer.size(); ++axis)
    if (!shorter.empty() && longer[axis] == shorter.front())
      shorter = shorter.drop_front();
    else if (longer[axis] == 1)
      axes.push_back(int64_t(axis));
    else
      return std::nullopt;
  return shorter.empty() ? std::optional(axes) : std::nullopt;
}

/// Null unless a constant target gives `value` the root's shape.
static OutDataAnchor reshapeByConstant(Simplification &s, OutDataAnchor value) {
  ArrayRef<Dim> from = s.shapes.of(value).dims;
  ArrayRef<Dim> to = s.root.result().dims;
  if (!s.root.result().hasRank || llvm::is_contained(to, 0))
    return {};
  Ints target;
  for (Dim size : to)
    target.push_back(size.constant().value_or(-1));
  if (llvm::count(target, -1) <= 1) {
    for (int zeroIsSize : {0, 1})
      if (auto reshaped = s.make(OpKind::Reshape,
                                 {value, Operand::ints(target), zeroIsSize}))
        return reshaped;
    return {};
  }

  // Beside a copied size, -1 fails on an empty tensor, so it must not be new.
  Dims original;
  if (s.root.kind() == OpKind::Reshape)
    original = s.root.elements(1).value_or(original);
  for (size_t axis = 0; axis < to.size(); ++axis)
    if (target[axis] == -1 && axis < from.size() && from[axis] == to[axis])
      target[axis] = 0;
    else if (target[axis] == -1 &&
             (axis >= original.size() || original[axis] != -1))
      return {};
  return s.make(OpKind::Reshape, {value, Operand::ints(target), 0});
}

/// Gives `value` the root's shape, in one node at most. Null if that cannot be.
static OutDataAnchor reshapeLikeRoot(Simplification &s, OutDataAnchor value) {
  const ValueFacts &from = s.shapes.of(value);
  const ValueFacts &to = s.root.result();
  if (from.hasShapeOf(to))
    return value;
  OutDataAnchor reshaped;
  if (from.hasRank && to.hasRank) {
    if (std::optional<Ints> axes = extraUnitAxes(from.dims, to.dims))
      reshaped = s.make(OpKind::Squeeze, {value, Operand::ints(*axes)});
    else if ((axes = extraUnitAxes(to.dims, from.dims)))
      reshaped = s.make(OpKind::Unsqueeze, {value, Operand::ints(*axes)});
  }
  if (!reshaped)
    reshaped = reshapeByConstant(s, value);
  if (reshaped || s.root.kind() != OpKind::Reshape)
    return reshaped;

  // The root's own target serves if it does not refer to the root's input.
  std::optional<Dims> target = s.root.elements(1);
  auto isSize = [&](Dim size) {
    return size == -1 || (size != 0 && s.root.algebra().isNonNegative(size));
  };
  if (!s.root.flag(2) && (!target || !llvm::all_of(*target, isSize)))
    return {};
  return s.make(OpKind::Reshape, {value, s.root.operand(1), 1});
}

static bool mayReshape(OpKind kind) {
  return isReshape(kind) || kind == OpKind::Transpose;
}

/// Also true of a Transpose that moves only axes of size 1.
static bool keepsOrder(const Invocation &call) {
  if (isReshape(call.kind()))
    return true;
  std::optional<Ints> permutation = permutationOf(call);
  if (!permutation || !call[0].hasRank)
    return false;
  llvm::erase_if(*permutation,
                 [&](int64_t axis) { return call[0].dims[size_t(axis)] == 1; });
  return llvm::is_sorted(*permutation);
}

static void mergeReshapes(Simplification &s) {
  auto inner = s.producer(s.root.value(0), mayReshape);
  if (inner && keepsOrder(s.root) && keepsOrder(*inner))
    s.replace(reshapeLikeRoot(s, inner->value(0)));
}

static void makeTargetConstant(Simplification &s) {
  if (!s.root[1].value)
    s.replace(reshapeByConstant(s, s.root.value(0)));
}

/// The one permutation that does `inner` and then `outer`.
static std::optional<Ints> composeTransposes(const Invocation &outer,
                                             const Invocation &inner) {
  std::optional<Ints> second = permutationOf(outer);
  std::optional<Ints> first = permutationOf(inner);
  if (!first || !second || first->size() != second->size())
    return std::nullopt;
  for (int64_t &axis : *second)
    axis = (*first)[size_t(axis)];
  return second;
}

static void mergeTransposes(Simplification &s) {
  auto inner = s.producer<OpKind::Transpose>(s.root.value(0));
  if (auto both = inner ? composeTransposes(s.root, *inner) : std::nullopt)
    s.replace(
        s.make(OpKind::Transpose, {inner->value(0), Operand::ints(*both)}));
}

static void cancelTransposes(Simplification &s) {
  auto middle = s.soleProducer(s.root.value(0), isElementwise);
  if (!middle || middle->kind() == OpKind::BiasAdd)
    return;
  SmallVector<OutDataAnchor> operands(middle->node().operands());
  for (OutDataAnchor &operand : operands) {
    const ValueFacts &facts = s.shapes.of(operand);
    if (!operand || (facts.hasRank && facts.rank() == 0))
      continue;
    auto inner = s.producer<OpKind::Transpose>(operand);
    auto both = inner ? composeTransposes(s.root, *inner) : std::nullopt;
    if (!both || !llvm::is_sorted(*both))
      return;
    operand = inner->value(0);
  }
  s.replace(s.rewriter.copy(middle->node(), operands));
}

/// For each axis of `merged`, the first of the axes of `split` that it spans,
/// and then their number.
static std::optional<Ints> findGroups(DimAlgebra &algebra, ArrayRef<Dim> split,
                                      ArrayRef<Dim> merged) {
  Ints starts;
  size_t next = 0;
  for (Dim size : merged) {
    starts.push_back(int64_t(next));
    for (Dim spanned = 1; spanned != size;) {
      if (next == split.size())
        return std::nullopt;
      spanned = algebra.multiply(spanned, split[next++]);
    }
  }
  starts.push_back(int64_t(split.size()));
  if (merged.empty() || algebra.product(split.drop_front(next)) != 1)
    return std::nullopt;
  return starts;
}

static void transposeUnmerged(Simplification &s) {
  // Beyond this, runtimes lack a fast transpose.
  constexpr size_t highestRank = 5;
  auto transpose = s.soleProducer<OpKind::Transpose>(s.root.value(0));
  if (!transpose)
    return;
  auto inner = s.soleProducer(transpose->value(0), isReshape);
  std::optional<Ints> permutation = permutationOf(*transpose);
  if (!inner || !permutation || !(*inner)[0].hasRank ||
      (*inner)[0].rank() > highestRank || !(*transpose)[0].hasRank)
    return;
  std::optional<Ints> starts =
      findGroups(s.root.algebra(), (*inner)[0].dims, (*transpose)[0].dims);
  if (!starts)
    return;
  Ints expanded;
  for (int64_t group : *permutation)
    for (int64_t axis = (*starts)[size_t(group)];
         axis < (*starts)[size_t(group) + 1]; ++axis)
      expanded.push_back(axis);
  if (auto moved =
          s.make(OpKind::Transpose, {inner->value(0), Operand::ints(expanded)}))
    s.replace(reshapeLikeRoot(s, moved));
}

ArrayRef<Rule> simplify::reshapeRules() {
  using enum OpKind;
  static constexpr auto rules = std::to_array<Rule>({
      {"merge-transposes", "two transposes are one", isOneOf<Transpose>,
       mergeTransposes},
      {"cancel-transposes", "they undo each other around an elementwise op",
       isOneOf<Transpose>, cancelTransposes},
      {"merge-reshapes", "two reshapes are one", mayReshape, mergeReshapes},
      {"transpose-unmerged", "the axes need not be merged to be transposed",
       isReshape, transposeUnmerged},
      {"reshape-target", "the target can be a constant", isOneOf<Reshape>,
       makeTargetConstant},
  });
  return rules;
}
