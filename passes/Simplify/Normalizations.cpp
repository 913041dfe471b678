/// \file
/// The rules that put normalizations together again: first the core, with a
/// scale of 1, and then the scale and the bias that follow.

#include "Simplification.h"

#include "espalier/IR/Numbers.h"

#include <array>

using namespace espalier;
using namespace espalier::pattern;
using namespace espalier::simplify;

/// The first axis of a mean that is taken over the last axes, and keeps them.
static std::optional<size_t> firstMeanAxis(Simplification &s, Node mean) {
  std::optional<Invocation> call = s.shapes.describe(mean);
  std::optional<Ints> axes = reducedAxes(*call);
  if (!axes || axes->empty() || !call->flag(2) ||
      size_t(axes->front()) + axes->size() != (*call)[0].rank())
    return std::nullopt;
  return axes->front();
}

static bool isSquareOf(Simplification &s, OutDataAnchor square,
                       OutDataAnchor value) {
  auto call = s.soleProducer<OpKind::Pow, OpKind::Mul>(square);
  return call && call->value(0) == value &&
         (call->kind() == OpKind::Mul ? call->value(1) == value
                                      : call->number(1) == 2);
}

/// For a root that is `y / sqrt(mean(y * y) + epsilon)`. With `centers`, y must
/// be `x - mean(x)`.
static void fuseNorm(Simplification &s, bool centers) {
  constexpr int64_t largestScale = 1 << 20;
  OpKind kind = centers ? OpKind::LayerNorm : OpKind::RmsNorm;
  const ValueFacts &result = s.root.result();
  // The fused op computes in float32.
  if ((result.element != ElementType::Float32 &&
       result.element != ElementType::Float16) ||
      !canCreateOperation(s.root.node().graph(), kind))
    return;

  OutDataAnchor y = s.root.value(0);
  OutDataAnchor epsilon;
  Node mean;
  auto meanSquare = op(OpKind::ReduceMean).oneUse().bind(mean);
  auto sum = commutative(OpKind::Add, meanSquare, any(epsilon)).oneUse();
  if (!s.rewriter.match(s.root.value(1), op(OpKind::Sqrt, sum).oneUse()))
    return;
  std::optional<size_t> axis = firstMeanAxis(s, mean);
  const ValueFacts &small = s.shapes.of(epsilon);
  if (!axis || !isSquareOf(s, mean.operand(0), y) || !small.value ||
      small.numElements() != 1 || !s.root[0].hasShapeOf(result) ||
      *axis >= result.rank())
    return;

  OutDataAnchor x = y;
  if (centers && (!s.rewriter.match(y, op(OpKind::Sub, any(x),
                                          op(OpKind::ReduceMean).bind(mean))) ||
                  mean.operand(0) != x || firstMeanAxis(s, mean) != axis))
    return;
  std::optional<Ints> sizes = constantsOf(result.dims.drop_front(*axis));
  auto numbers = readFloats(*small.value);
  if (!sizes || !numbers ||
      Shape(*sizes).numElements().value_or(INT64_MAX) > largestScale ||
      llvm::is_contained(*sizes, 0))
    return;
  Tensor ones = makeFloats({result.element, Shape(*sizes)}, 1.0);
  s.replace(s.make(kind, {x,
                          ones,
                          {},
                          int64_t(*axis) - int64_t(result.rank()),
                          numbers->front()}));
}

static void fuseAffine(Simplification &s) {
  bool scales = s.root.kind() == OpKind::Mul;
  for (unsigned index : {0U, 1U}) {
    auto norm =
        s.soleProducer<OpKind::LayerNorm, OpKind::RmsNorm>(s.root.value(index));
    const ValueFacts &other = s.root[1 - index];
    if (!norm || s.root.numOperands() != 2 || norm->has(2) ||
        norm->node().numOutputs() != 1 || !other.value ||
        !other.hasShapeOf((*norm)[1]) || other.element != (*norm)[1].element ||
        (scales && !isAll((*norm)[1], 1)))
      continue;
    SmallVector<Operand> operands(norm->operands().begin(),
                                  norm->operands().end());
    operands[scales ? 1 : 2] = s.root.value(1 - index);
    return s.replace(s.make(norm->kind(), operands));
  }
}

ArrayRef<Rule> simplify::normalizationRules() {
  using enum OpKind;
  static constexpr auto rules = std::to_array<Rule>({
      {"layer-norm", "it is a LayerNormalization", isOneOf<Div>,
       [](Simplification &s) { fuseNorm(s, true); }},
      {"rms-norm", "it is an RMSNormalization", isOneOf<Div>,
       [](Simplification &s) { fuseNorm(s, false); }},
      {"norm-affine", "the normalization can scale and add", isOneOf<Mul, Add>,
       fuseAffine},
  });
  return rules;
}
