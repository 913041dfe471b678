/// \file
/// The rules for ops that do nothing, or that undo each other.

#include "Simplification.h"

#include "espalier/IR/Numbers.h"

#include <array>

using namespace espalier;
using namespace espalier::simplify;

static void dropCast(Simplification &s) {
  if (s.root[0].element != ElementType::Unknown &&
      s.root[0].element == s.root.result().element)
    s.replace(s.root.value(0));
}

/// Whether each value of `narrow` is one of `wide`.
static bool holdsAllOf(ElementType wide, ElementType narrow) {
  if (!isIntegral(wide) && !isFloat(wide))
    return false;
  if (narrow == ElementType::Bool)
    return true;
  if (byteWidth(narrow) >= byteWidth(wide))
    return false;
  if (isFloat(wide))
    return isFloat(narrow) || isIntegral(narrow);
  return isUnsignedInteger(narrow) ||
         (isSignedInteger(narrow) && isSignedInteger(wide));
}

static void mergeCasts(Simplification &s) {
  auto inner = s.producer<OpKind::Cast>(s.root.value(0));
  ElementType wanted = s.root.result().element;
  if (inner && s.root.has(2) && (isIntegral(wanted) || isFloat(wanted)) &&
      holdsAllOf(s.root[0].element, (*inner)[0].element))
    s.replace(s.make(OpKind::Cast, {inner->value(0), {}, s.root.operand(2)}));
}

static bool keepsEveryElement(const Invocation &call) {
  auto isZero = [](std::pair<Dim, Dim> amount) {
    return amount.first == 0 && amount.second == 0;
  };
  if (call.kind() == OpKind::Transpose) {
    std::optional<Ints> permutation = permutationOf(call);
    return permutation && llvm::is_sorted(*permutation);
  }
  if (!call[0].hasShapeOf(call.result()))
    return false;
  if (call.kind() == OpKind::Pad) {
    auto amounts = padAmounts(call);
    return amounts && llvm::all_of(*amounts, isZero);
  }
  if (!isSlice(call.kind()))
    return true;
  std::optional<SliceLayout> layout = sliceLayout(call);
  return layout &&
         llvm::all_of(llvm::zip(layout->axes, call[0].dims), [](auto pair) {
           auto [axis, size] = pair;
           return axis.step > 0 && axis.size == size;
         });
}

static void dropMovement(Simplification &s) {
  if (s.root.kind() == OpKind::Concat) {
    if (s.root.numOperands() == 2)
      s.replace(s.root.value(1));
  } else if (s.root.results().size() == 1 && keepsEveryElement(s.root)) {
    s.replace(s.root.value(0));
  }
}

/// x + 0 differs from x only in turning -0 into 0. A sum of products has no
/// defined sign of zero anyway, and a Softmax cannot tell.
static bool hidesSignOfZero(Simplification &s, OutDataAnchor value) {
  auto isSoftmax = [](InDataAnchor use) {
    return mayHaveKind(use.node(), isOneOf<OpKind::Softmax>);
  };
  if (auto reshape = s.producer(value, isReshape))
    value = reshape->value(0);
  return (value && mayHaveKind(value.node(), isLayer)) ||
         (!s.root.node().isPinned() &&
          llvm::all_of(s.root.node().output().uses(), isSoftmax));
}

/// Whether operand `index` leaves the other one as it is.
static bool isNeutral(Simplification &s, unsigned index) {
  const ValueFacts &facts = s.root[index];
  switch (s.root.kind()) {
  case OpKind::Add:
  case OpKind::BiasAdd:
    if (!isFloat(facts.element))
      return isAll(facts, 0);
    return isAll(facts, -0.0) ||
           (isAll(facts, 0) && hidesSignOfZero(s, s.root.value(1 - index)));
  case OpKind::Or:
    return isAll(facts, 0);
  case OpKind::And:
  case OpKind::Mul:
    return isAll(facts, 1);
  case OpKind::Sub:
    return index == 1 && isAll(facts, 0);
  default:
    return index == 1 && isAll(facts, 1);
  }
}

static void dropNeutral(Simplification &s) {
  if (s.root.numOperands() != 2)
    return;
  for (unsigned index : {1U, 0U})
    if (OutDataAnchor kept = s.root.value(1 - index);
        kept && isNeutral(s, index) &&
        s.hasRootShape(kept, s.root.value(index)))
      return s.replace(kept);
}

static void resolveWhere(Simplification &s) {
  for (unsigned index : {1U, 2U})
    if (isAll(s.root[0], index == 1) &&
        s.root[index].hasShapeOf(s.root.result()))
      return s.replace(s.root.value(index));
}

ArrayRef<Rule> simplify::identityRules() {
  using enum OpKind;
  static constexpr auto mayMoveNothing = [](OpKind kind) {
    return isReshape(kind) || isSlice(kind) ||
           isOneOf<Transpose, Expand, BroadcastTo, Tile, Split, Concat, Pad>(
               kind);
  };
  static constexpr auto rules = std::to_array<Rule>({
      {"drop-cast", "its input has that type", isOneOf<Cast>, dropCast},
      {"merge-casts", "the cast before it loses nothing", isOneOf<Cast>,
       mergeCasts},
      {"drop-movement", "it leaves each element where it is", mayMoveNothing,
       dropMovement},
      {"drop-neutral", "it adds 0, multiplies by 1 or the like",
       isOneOf<Add, And, BiasAdd, Div, Mul, Or, Pow, RealDiv, Sub>,
       dropNeutral},
      {"resolve-where", "its condition is the same throughout", isOneOf<Where>,
       resolveWhere},
  });
  return rules;
}
