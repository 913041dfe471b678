/// \file
/// The rules that spare a negation, a reciprocal or a scaling.

#include "Simplification.h"

#include "espalier/IR/Numbers.h"

#include <array>
#include <cmath>

using namespace espalier;
using namespace espalier::simplify;

static bool isSmallConstant(const ValueFacts &facts) {
  return facts.value && facts.numElements() <= ValueFacts::mostElements;
}

static OutDataAnchor negated(Simplification &s, OutDataAnchor value) {
  auto negation = s.soleProducer<OpKind::Neg>(value);
  return negation ? negation->value(0) : OutDataAnchor();
}

/// `a` for `-a`, and `a * b` for `-a * b`.
static OutDataAnchor negatedTerm(Simplification &s, OutDataAnchor value) {
  auto product = s.soleProducer<OpKind::Mul>(value);
  if (!product)
    return negated(s, value);
  for (unsigned index : {0U, 1U})
    if (OutDataAnchor factor = negated(s, product->value(index)))
      return s.make(OpKind::Mul, {factor, product->value(1 - index)});
  return {};
}

static void dropNegation(Simplification &s) {
  const Invocation &root = s.root;
  if (root.numOperands() == 1) {
    auto inner = s.producer<OpKind::Neg, OpKind::Not>(root.value(0));
    if (inner && inner->kind() == root.kind())
      s.replace(inner->value(0));
  } else if (root.kind() == OpKind::Where) {
    if (auto inner = s.soleProducer<OpKind::Not>(root.value(0)))
      s.replace(s.make(OpKind::Where,
                       {inner->value(0), root.value(2), root.value(1)}));
  } else if (root.kind() == OpKind::Mul) {
    unsigned constant = root[0].value ? 0 : 1;
    if (OutDataAnchor x = negated(s, root.value(1 - constant));
        x && isSmallConstant(root[constant]) && isFloat(root[constant].element))
      s.replace(s.make(OpKind::Mul,
                       {x, s.make(OpKind::Neg, {root.value(constant)})}));
  } else if (root.numOperands() == 2) {
    for (unsigned index : {1U, 0U})
      if (OutDataAnchor term = negatedTerm(s, root.value(index)))
        return s.replace(s.make(OpKind::Sub, {root.value(1 - index), term}));
  }
}

/// x for `1 / x`.
static OutDataAnchor reciprocalOf(Simplification &s, OutDataAnchor value) {
  auto inner =
      s.soleProducer<OpKind::Reciprocal, OpKind::Div, OpKind::RealDiv>(value);
  if (!inner || !isFloat((*inner)[0].element))
    return {};
  if (inner->kind() == OpKind::Reciprocal)
    return inner->value(0);
  bool isOne =
      isAll((*inner)[0], 1) &&
      ((*inner)[0].rank() == 0 || (*inner)[1].hasShapeOf(inner->result()));
  return isOne ? inner->value(1) : OutDataAnchor();
}

static void divideDirectly(Simplification &s) {
  for (unsigned index : {1U, 0U})
    if (OutDataAnchor divisor = reciprocalOf(s, s.root.value(index)))
      for (OpKind kind : {OpKind::Div, OpKind::RealDiv})
        if (auto quotient = s.make(kind, {s.root.value(1 - index), divisor}))
          return s.replace(quotient);
}

/// The operand of a product that is a scale. An extreme one may be there to
/// keep a value in range, as may any in a narrow type.
static std::optional<unsigned> findScale(const Invocation &product) {
  unsigned index = product[0].value ? 0 : 1;
  const ValueFacts &facts = product[index];
  auto isModerate = [](double number) {
    return std::abs(number) >= 0x1p-16 && std::abs(number) <= 0x1p16;
  };
  if (!isSmallConstant(facts) || !isFloat(facts.element) ||
      byteWidth(facts.element) < 4 ||
      !llvm::all_of(*readFloats(*facts.value), isModerate))
    return std::nullopt;
  return index;
}

static void mergeScales(Simplification &s) {
  std::optional<unsigned> outer = findScale(s.root);
  auto product = outer ? s.soleProducer<OpKind::Mul>(s.root.value(1 - *outer))
                       : std::nullopt;
  std::optional<unsigned> inner = product ? findScale(*product) : std::nullopt;
  // If both were constant, this would only shuffle them.
  if (inner && !(*product)[1 - *inner].value)
    s.replace(s.make(
        OpKind::Mul,
        {product->value(1 - *inner),
         s.make(OpKind::Mul, {product->value(*inner), s.root.value(*outer)})}));
}

ArrayRef<Rule> simplify::arithmeticRules() {
  using enum OpKind;
  static constexpr auto rules = std::to_array<Rule>({
      {"drop-negation", "its reader can do without it",
       isOneOf<Add, Mul, Neg, Not, Where>, dropNegation},
      {"divide", "a product with a reciprocal is a quotient", isOneOf<Mul>,
       divideDirectly},
      {"merge-scales", "two constant factors are one", isOneOf<Mul>,
       mergeScales},
  });
  return rules;
}
