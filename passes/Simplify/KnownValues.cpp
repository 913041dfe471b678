#include "KnownValues.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::simplify;

static OutDataAnchor unlessErased(OutDataAnchor value) {
  return value && !value.node().isErased() ? value : OutDataAnchor();
}

KnownValues::Key KnownValues::keyOf(const ValueFacts &facts) {
  Key key = {int64_t(facts.element), int64_t(facts.rank())};
  llvm::append_range(key, facts.dims);
  llvm::append_range(key, facts.elements);
  return key;
}

void KnownValues::add(const Invocation &call) {
  auto offer = [&](OutDataAnchor &first) {
    if (!unlessErased(first))
      first = call.node();
  };
  if (call.result().elements.empty() || call.node().numOutputs() == 0)
    return;
  offer(values[keyOf(call.result())]);
  if (call.kind() == OpKind::Shape)
    for (Dim size : call.result().elements)
      offer(shapesBySize[size]);
}

OutDataAnchor KnownValues::findEqual(const ValueFacts &facts) const {
  auto found = values.find(keyOf(facts));
  return found == values.end() ? OutDataAnchor() : unlessErased(found->second);
}

OutDataAnchor KnownValues::findShapeWith(Dim size) const {
  auto found = shapesBySize.find(size);
  return found == shapesBySize.end() ? OutDataAnchor()
                                     : unlessErased(found->second);
}
