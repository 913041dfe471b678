/// \file
/// The rules for values that are repeated to fill a shape.

#include "Simplification.h"

#include "espalier/IR/Numbers.h"

#include <array>

using namespace espalier;
using namespace espalier::simplify;

static constexpr KindTest repeats =
    isOneOf<OpKind::Expand, OpKind::BroadcastTo, OpKind::Fill>;

static void makeExpansionConstant(Simplification &s) {
  ArrayRef<Dim> from = s.root[0].dims;
  ArrayRef<Dim> to = s.root.result().dims;
  if (s.root[1].value || !s.root[0].hasRank || !s.root.result().hasRank ||
      from.size() > to.size())
    return;
  Dims target(to.begin(), to.end());
  for (auto [size, before] :
       llvm::zip(llvm::drop_begin(target, to.size() - from.size()), from))
    if (size == before)
      size = 1;
  if (std::optional<Ints> sizes = constantsOf(target))
    s.replace(s.make(OpKind::Expand, {s.root.value(0), Operand::ints(*sizes)}));
}

/// The value that `call` repeats.
static OutDataAnchor repeatedValue(Simplification &s, const Invocation &call) {
  if (call.kind() != OpKind::Fill || call.value(1))
    return call.value(call.kind() == OpKind::Fill);
  std::optional<Tensor> literal = call.tensor(1);
  return literal && literal->numElements() == 1
             ? s.rewriter.constant(literal->reshaped(Shape::scalar()))
             : OutDataAnchor();
}

static bool broadcastsItself(OpKind kind) {
  return kind >= OpKind::Add && kind <= OpKind::Where &&
         kind != OpKind::BiasAdd && kind != OpKind::IsNaN;
}

/// Ops of one kind may differ in the types that they take, and a new node is of
/// the first. TensorFlow's AddV2 takes no strings, and its RealDiv no integers.
static bool canRemake(const Invocation &call) {
  ElementType type = call[0].element;
  return isFloat(type) || (isIntegral(type) && call.kind() != OpKind::RealDiv);
}

static void dropExpansion(Simplification &s) {
  unsigned count = s.root.numOperands();
  if (count != (s.root.kind() == OpKind::Where ? 3 : 2) ||
      !s.root.result().hasRank || !canRemake(s.root))
    return;
  for (unsigned index = 0; index < count; ++index) {
    auto inner = s.producer(s.root.value(index), repeats);
    if (!inner)
      continue;
    SmallVector<Operand, 3> operands(s.root.operands().begin(),
                                     s.root.operands().end());
    operands[index] = repeatedValue(s, *inner);
    std::optional<Dims> dims = Dims();
    for (const Operand &operand : operands) {
      const ValueFacts &facts = s.shapes.of(operand.value());
      dims = dims && facts.hasRank
                 ? broadcastDims(s.root.algebra(), *dims, facts.dims)
                 : std::nullopt;
    }
    if (dims && ArrayRef<Dim>(*dims) == s.root.result().dims)
      return s.replace(s.make(s.root.kind(), operands));
  }
}

/// Lets the root be folded on the small constant.
static void expandLast(Simplification &s) {
  // The shape of what a cast takes its type from has no bearing on the result.
  if (s.root.kind() == OpKind::Cast && s.root.has(1))
    return;
  std::optional<Invocation> expansion;
  SmallVector<OutDataAnchor> operands(s.root.node().operands());
  for (OutDataAnchor &operand : operands) {
    const ValueFacts &facts = s.shapes.of(operand);
    if (!operand || (facts.value && facts.numElements() == 1))
      continue;
    if (expansion || !(expansion = s.soleProducer(operand, repeats)))
      return;
    operand = repeatedValue(s, *expansion);
    if (!s.shapes.of(operand).value)
      return;
  }
  if (!expansion)
    return;
  OutDataAnchor shape = expansion->value(expansion->kind() != OpKind::Fill);
  Node small = s.rewriter.copy(s.root.node(), operands);
  // The shape that is recorded for the root is that of the expansion.
  if (small.output().declaredType())
    small.output().setType({s.root.result().element, Shape()});
  s.replace(s.make(OpKind::Expand, {small, shape}));
}

ArrayRef<Rule> simplify::broadcastRules() {
  static constexpr auto mapsElements = [](OpKind kind) {
    return isElementwise(kind) || kind == OpKind::Cast;
  };
  static constexpr auto rules = std::to_array<Rule>({
      {"expand-target", "the target can be a constant", isOneOf<OpKind::Expand>,
       makeExpansionConstant},
      {"drop-expansion", "its reader broadcasts anyway", broadcastsItself,
       dropExpansion},
      {"expand-last", "the constant can be computed before it is repeated",
       mapsElements, expandLast},
  });
  return rules;
}
