#include "Simplification.h"

using namespace espalier;
using namespace espalier::simplify;

/// Others may hand on the buffer of an operand, as a reshape does.
static bool makesOwnBuffer(Node node) {
  return mayHaveKind(node, [&](OpKind kind) {
    if (kind == OpKind::Add)
      return node.numInputs() > 1;
    return isElementwise(kind) || isLayer(kind) || kind == OpKind::Shape;
  });
}

/// Whether an operand may share the buffer of a variable that is updated in
/// place. It then matters when `node` runs, and that `x * 1` is a copy.
static bool mayReadVariable(Node node) {
  constexpr size_t mostValues = 64;
  if (!node.graph().contains(Trait::ReferenceOutput))
    return false;
  SmallVector<OutDataAnchor> values(node.operands());
  for (size_t next = 0; next < values.size(); ++next) {
    Node source = values[next].node();
    if (!source || makesOwnBuffer(source))
      continue;
    if (source.is(Trait::ReferenceOutput) || values.size() > mostValues)
      return true;
    llvm::append_range(values, source.operands());
  }
  return false;
}

void Simplification::replace(OutDataAnchor value) {
  if (value && !mayReadVariable(root.node()))
    rewriter.replace(value);
}

std::optional<Invocation> Simplification::producer(OutDataAnchor value,
                                                   KindTest accepts) {
  if (!value || value.index() != 0 || !mayHaveKind(value.node(), accepts))
    return std::nullopt;
  std::optional<Invocation> call = shapes.describe(value.node());
  if (!call || !accepts(call->kind()) || mayReadVariable(value.node()) ||
      !rewriter.match(value, pattern::op(Trait::Pure)))
    return std::nullopt;
  return call;
}

std::optional<Invocation> Simplification::soleProducer(OutDataAnchor value,
                                                       KindTest accepts) {
  return hasOneReader(value) ? producer(value, accepts) : std::nullopt;
}

bool Simplification::hasRootShape(OutDataAnchor value, OutDataAnchor other) {
  const ValueFacts &facts = shapes.of(other);
  return (facts.hasRank && facts.rank() == 0) ||
         shapes.of(value).hasShapeOf(root.result());
}
