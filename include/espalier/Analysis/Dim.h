/// \file
/// Integers that may depend on the sizes of a model's inputs.

#ifndef ESPALIER_ANALYSIS_DIM_H
#define ESPALIER_ANALYSIS_DIM_H

#include "espalier/Support/LLVM.h"

#include <compare>
#include <memory>
#include <optional>

namespace espalier {

/// A constant, or an expression that a DimAlgebra has made. Two that compare
/// equal have the same value on every run; two that differ may have, too.
class Dim {
public:
  Dim(int64_t constant = 0) : offset(constant) {}

  bool isConstant() const { return terms == 0; }
  std::optional<int64_t> constant() const {
    return isConstant() ? std::optional(offset) : std::nullopt;
  }

  /// The order means nothing, but is the same on every run.
  auto operator<=>(const Dim &) const = default;

private:
  friend class DimAlgebra;

  int64_t offset;
  /// 0 for none, an unknown if positive, and a polynomial if negative.
  int64_t terms = 0;
};

using Dims = SmallVector<Dim, 4>;
using Ints = SmallVector<int64_t, 6>;

/// Nothing unless all are constants.
std::optional<Ints> constantsOf(ArrayRef<Dim> dims);

/// Keeps expressions as polynomials in a normal form, so that `(a + 1) * b` is
/// `a * b + b`. What has no such form, as a quotient, is an unknown, which is
/// the same one each time. On overflow the result is a new unknown.
class DimAlgebra {
public:
  DimAlgebra();
  DimAlgebra(const DimAlgebra &) = delete;
  DimAlgebra &operator=(const DimAlgebra &) = delete;
  ~DimAlgebra();

  /// A new unknown that is not negative. Its name is only for display: models
  /// give one name to sizes that differ, and runtimes let them.
  Dim newSize(StringRef name = {});
  /// A new unknown of any sign.
  Dim newInteger();

  Dim add(Dim a, Dim b);
  Dim subtract(Dim a, Dim b);
  Dim multiply(Dim a, Dim b);
  Dim product(ArrayRef<Dim> factors);
  Dim floorDivide(Dim a, Dim b);
  Dim floorModulo(Dim a, Dim b);
  Dim ceilDivide(Dim a, Dim b);
  Dim min(Dim a, Dim b);
  Dim max(Dim a, Dim b);
  /// The size to which two sizes broadcast, if they do. Constants must.
  Dim broadcast(Dim a, Dim b);

  /// These are false where there is no proof.
  /// @{
  bool isNonNegative(Dim dim) const;
  /// Whether it depends on no integer of arbitrary magnitude.
  bool isMadeOfSizes(Dim dim) const;
  bool isAtMost(Dim a, Dim b) { return isNonNegative(subtract(b, a)); }
  bool isLess(Dim a, Dim b) { return isAtMost(add(a, 1), b); }
  /// @}

  /// Empty for an expression, and for a name that another size took first.
  StringRef nameOf(Dim dim) const;
  /// As in "2*batch+1". An unknown without a name is "?" and a number.
  std::string toString(Dim dim) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_DIM_H
