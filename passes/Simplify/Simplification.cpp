#include "Simplification.h"

using namespace espalier;
using namespace espalier::simplify;

std::optional<Invocation> Simplification::producer(OutDataAnchor value,
                                                   KindTest accepts) {
  if (!value || value.index() != 0 || !mayHaveKind(value.node(), accepts))
    return std::nullopt;
  std::optional<Invocation> call = shapes.describe(value.node());
  if (!call || !accepts(call->kind()) ||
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
