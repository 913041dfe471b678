/// \file
/// The rules that put activation functions together again. Each of these is x
/// times a gate, and exporters group the factors in every way.

#include "Simplification.h"

#include "espalier/IR/Numbers.h"

#include <array>
#include <cmath>
#include <numbers>

using namespace espalier;
using namespace espalier::simplify;

namespace {

struct Product {
  SmallVector<OutDataAnchor, 3> factors;
  double scale = 1;
};

/// Recognizes functions of one value.
class Formula {
public:
  explicit Formula(Simplification &s) : s(s) {}

  /// Replaces the root with `kind` if it is `x * scale * gate(x)`.
  void fuse(OpKind kind, double scale, bool (Formula::*isGate)(OutDataAnchor));

  bool isErfGate(OutDataAnchor value);
  bool isTanhGate(OutDataAnchor value);
  bool isHardSigmoid(OutDataAnchor value);
  bool isClippedGate(OutDataAnchor value);
  bool isSigmoid(OutDataAnchor value) {
    return argumentOf<OpKind::Sigmoid>(value) == x;
  }
  bool isMishGate(OutDataAnchor value) {
    return argumentOf<OpKind::Softplus>(argumentOf<OpKind::Tanh>(value)) == x;
  }

private:
  std::optional<double> scalarIn(OutDataAnchor value) const;
  bool isNear(std::optional<double> number, double wanted) const;
  void multiply(Product &product, const Invocation &call, unsigned depth);
  Product asProduct(OutDataAnchor value);
  bool isPowerOfX(OutDataAnchor value, double scale, size_t exponent);
  /// What the sum `value` adds to a term that `isTerm` accepts, or null.
  OutDataAnchor otherTerm(OutDataAnchor value,
                          function_ref<bool(OutDataAnchor)> isTerm);
  OutDataAnchor without(double constant, OutDataAnchor sum) {
    return otherTerm(sum, [&](OutDataAnchor term) {
      return isNear(scalarIn(term), constant);
    });
  }
  template <OpKind Kind>
  OutDataAnchor argumentOf(OutDataAnchor value) {
    auto call = s.soleProducer<Kind>(value);
    return call ? call->value(0) : OutDataAnchor();
  }

  Simplification &s;
  OutDataAnchor x;
};

} // namespace

/// One of a higher rank is harmless only if the shapes can be compared.
std::optional<double> Formula::scalarIn(OutDataAnchor value) const {
  const ValueFacts &facts = s.shapes.of(value);
  if (!facts.value || facts.numElements() != 1 ||
      (facts.rank() != 0 && !s.root.result().hasRank))
    return std::nullopt;
  auto numbers = readFloats(*facts.value);
  return numbers ? std::optional(numbers->front()) : std::nullopt;
}

/// Within the rounding of the type, or of a constant copied to six digits.
bool Formula::isNear(std::optional<double> number, double wanted) const {
  unsigned width = byteWidth(s.root.result().element);
  double tolerance = width == 2 ? 1e-3 : width == 4 ? 1e-6 : 1e-15;
  return number && std::abs(*number - wanted) <= tolerance * wanted;
}

void Formula::multiply(Product &product, const Invocation &call,
                       unsigned depth) {
  constexpr unsigned deepest = 3;
  for (unsigned index : {0U, 1U}) {
    OutDataAnchor factor = call.value(index);
    bool divides = index == 1 && call.kind() == OpKind::Div;
    std::optional<Invocation> inner;
    if (std::optional<double> number = scalarIn(factor))
      product.scale *= divides ? 1 / *number : *number;
    else if (divides)
      product.scale = NAN;
    else if (depth < deepest &&
             (inner = s.soleProducer<OpKind::Mul, OpKind::Div>(factor)))
      multiply(product, *inner, depth + 1);
    else
      product.factors.push_back(factor);
  }
}

Product Formula::asProduct(OutDataAnchor value) {
  Product product;
  if (auto call = s.soleProducer<OpKind::Mul, OpKind::Div>(value))
    multiply(product, *call, 0);
  return product;
}

bool Formula::isPowerOfX(OutDataAnchor value, double scale, size_t exponent) {
  Product product = asProduct(value);
  double degree = 0;
  for (OutDataAnchor factor : product.factors)
    if (factor == x)
      ++degree;
    else if (auto power = s.soleProducer<OpKind::Pow>(factor);
             power && power->value(0) == x)
      degree += scalarIn(power->value(1)) == exponent ? double(exponent) : NAN;
    else
      return false;
  return degree == double(exponent) && isNear(product.scale, scale);
}

OutDataAnchor Formula::otherTerm(OutDataAnchor value,
                                 function_ref<bool(OutDataAnchor)> isTerm) {
  if (auto sum = s.soleProducer<OpKind::Add>(value);
      sum && sum->numOperands() == 2)
    for (unsigned index : {0U, 1U})
      if (isTerm(sum->value(index)))
        return sum->value(1 - index);
  return {};
}

bool Formula::isErfGate(OutDataAnchor value) {
  return isPowerOfX(argumentOf<OpKind::Erf>(without(1, value)),
                    1 / std::numbers::sqrt2, 1);
}

/// 1 + tanh(sqrt(2 / pi) * y), where y is x + c * x^3 or x * (1 + c * x^2).
bool Formula::isTanhGate(OutDataAnchor value) {
  constexpr double cubic = 0.044715;
  Product inner = asProduct(argumentOf<OpKind::Tanh>(without(1, value)));
  if (!isNear(inner.scale, std::sqrt(2 / std::numbers::pi)))
    return false;
  auto isX = [&](OutDataAnchor term) { return term == x; };
  if (inner.factors.size() == 1)
    return isPowerOfX(otherTerm(inner.factors[0], isX), cubic, 3);
  return inner.factors.size() == 2 && llvm::any_of(inner.factors, isX) &&
         isPowerOfX(without(1, inner.factors[isX(inner.factors[0])]), cubic, 2);
}

bool Formula::isHardSigmoid(OutDataAnchor value) {
  auto call = s.soleProducer<OpKind::HardSigmoid>(value);
  return call && call->value(0) == x && isNear(call->number(1), 1.0 / 6) &&
         call->number(2) == 0.5;
}

bool Formula::isClippedGate(OutDataAnchor value) {
  auto clip = s.soleProducer<OpKind::Clip>(value);
  return clip && clip->number(1) == 0 && clip->number(2) == 6 &&
         without(3, clip->value(0)) == x;
}

void Formula::fuse(OpKind kind, double scale,
                   bool (Formula::*isGate)(OutDataAnchor)) {
  const ValueFacts &result = s.root.result();
  // Runtimes have these ops for few other types.
  if ((result.element != ElementType::Float32 &&
       result.element != ElementType::Float16) ||
      !canCreateOperation(s.root.node().graph(), kind))
    return;
  Product product;
  multiply(product, s.root, 0);
  if (product.factors.size() != 2 || !isNear(product.scale, scale))
    return;
  for (unsigned index : {0U, 1U}) {
    x = product.factors[index];
    if (x && (this->*isGate)(product.factors[1 - index]) &&
        (!result.hasRank || s.shapes.of(x).hasShapeOf(result)))
      return s.replace(s.make(kind, {x}));
  }
}

template <OpKind Kind, int Divisor, bool (Formula::*IsGate)(OutDataAnchor)>
static void fuseGated(Simplification &s) {
  Formula(s).fuse(Kind, 1.0 / Divisor, IsGate);
}

ArrayRef<Rule> simplify::activationRules() {
  using enum OpKind;
  static constexpr KindTest isProduct = isOneOf<Mul, Div>;
  static constexpr auto rules = std::to_array<Rule>({
      {"gelu", "it is a Gelu", isProduct,
       fuseGated<Gelu, 2, &Formula::isErfGate>},
      {"gelu-tanh", "it is an approximate Gelu", isProduct,
       fuseGated<GeluTanh, 2, &Formula::isTanhGate>},
      {"hard-swish", "it is a HardSwish", isOneOf<Mul>,
       fuseGated<HardSwish, 1, &Formula::isHardSigmoid>},
      {"hard-swish-clip", "it is a HardSwish", isProduct,
       fuseGated<HardSwish, 6, &Formula::isClippedGate>},
      {"swish", "it is a Swish", isOneOf<Mul>,
       fuseGated<Swish, 1, &Formula::isSigmoid>},
      {"mish", "it is a Mish", isOneOf<Mul>,
       fuseGated<Mish, 1, &Formula::isMishGate>},
  });
  return rules;
}
