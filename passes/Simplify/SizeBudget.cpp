#include "SizeBudget.h"

using namespace espalier;

int64_t espalier::denseBytes(const ValueFacts &facts) {
  // Any sum of these fits.
  constexpr int64_t mostElements = int64_t(1) << 36;
  if (facts.value && facts.element == ElementType::String)
    return int64_t(facts.value->bytes().size());
  return std::min(facts.numElements().value_or(mostElements), mostElements) *
         byteWidth(facts.element);
}

int64_t espalier::estimateBytes(Node node, Shapes &shapes) {
  constexpr int64_t newRecord = 64;
  auto loaded = int64_t(node.source().size());
  if (!node.is(Trait::Constant) || node.numOutputs() == 0)
    return loaded ? loaded : newRecord;
  const ValueFacts &facts = shapes.of(node);
  if (!facts.value)
    return loaded;
  if (!loaded || !node.editedAttrs().empty())
    return newRecord + denseBytes(facts);
  // It may lie in another file. If it is no view, it may be stored smaller.
  return facts.value->isView()
             ? std::max(loaded, int64_t(facts.value->bytes().size()))
             : loaded;
}

int64_t espalier::spareBytes(Graph &mainGraph, int64_t estimate) {
  if (!mainGraph.sizeLimit())
    mainGraph.setSizeLimit(estimate + estimate / 20 + (32 << 10));
  return *mainGraph.sizeLimit() - estimate;
}
