/// \file
/// What a rule of the pass `simplify` works with.

#ifndef ESPALIER_PASSES_SIMPLIFY_SIMPLIFICATION_H
#define ESPALIER_PASSES_SIMPLIFY_SIMPLIFICATION_H

#include "espalier/Analysis/Layouts.h"
#include "espalier/Analysis/Shapes.h"
#include "espalier/Rewrite/Rewriter.h"

#include "llvm/ADT/STLExtras.h"

namespace espalier::simplify {

class Budget;
class KnownValues;

using KindTest = bool (*)(OpKind);

template <OpKind... Kinds>
bool isOneOf(OpKind kind) {
  return ((kind == Kinds) || ...);
}

inline constexpr KindTest isLayer =
    isOneOf<OpKind::Conv, OpKind::ConvTranspose, OpKind::DepthwiseConv,
            OpKind::Gemm, OpKind::MatMul>;

/// One attempt to simplify one pure node, the root.
class Simplification {
public:
  Simplification(Rewriter &rewriter, const Invocation &root, Shapes &shapes,
                 Budget &budget, const KnownValues *knownValues)
      : rewriter(rewriter), root(root), shapes(shapes), budget(budget),
        knownValues(knownValues) {}

  /// What computes `value` as its first result, if that is pure and of such a
  /// kind. It counts as matched.
  std::optional<Invocation> producer(OutDataAnchor value, KindTest accepts);
  /// The same if nothing else needs it, so that it goes with its reader.
  std::optional<Invocation> soleProducer(OutDataAnchor value, KindTest accepts);

  template <OpKind... Kinds>
  std::optional<Invocation> producer(OutDataAnchor value) {
    return producer(value, isOneOf<Kinds...>);
  }
  template <OpKind... Kinds>
  std::optional<Invocation> soleProducer(OutDataAnchor value) {
    return soleProducer(value, isOneOf<Kinds...>);
  }

  /// Null if the op set cannot express it, or an operand is null.
  OutDataAnchor make(OpKind kind, ArrayRef<Operand> operands) {
    return rewriter.op(kind, operands);
  }
  /// Does nothing if `value` is null, or the root may read a variable's buffer.
  void replace(OutDataAnchor value);

  /// Whether `value` has the shape of the root, given that the root broadcasts
  /// it with `other`.
  bool hasRootShape(OutDataAnchor value, OutDataAnchor other);

  Rewriter &rewriter;
  const Invocation &root;
  Shapes &shapes;
  Budget &budget;
  /// Null if the root must not come to depend on other values.
  const KnownValues *knownValues;
};

struct Rule {
  StringRef name;
  StringRef description;
  KindTest appliesTo;
  void (*apply)(Simplification &);
};

/// They are tried in this order.
/// @{
ArrayRef<Rule> foldingRules();
ArrayRef<Rule> identityRules();
ArrayRef<Rule> linearRules();
ArrayRef<Rule> reshapeRules();
ArrayRef<Rule> sliceRules();
ArrayRef<Rule> broadcastRules();
ArrayRef<Rule> activationRules();
ArrayRef<Rule> arithmeticRules();
ArrayRef<Rule> normalizationRules();
/// @}

/// Whether `value` goes once its one reader has.
inline bool hasOneReader(OutDataAnchor value) {
  return value && value.hasOneUse() && !value.node().isPinned();
}

/// Whether a constant has elements, and each is `number`: see isSplatOf.
inline bool isAll(const ValueFacts &facts, double number) {
  return facts.value && isSplatOf(*facts.value, number);
}

} // namespace espalier::simplify

#endif // ESPALIER_PASSES_SIMPLIFY_SIMPLIFICATION_H
