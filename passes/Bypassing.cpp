#include "Bypassing.h"

#include "espalier/Analysis/TopologicalOrder.h"

using namespace espalier;

/// Counts no further than `limit`.
template <typename Range>
static size_t countUpTo(const Range &range, size_t limit) {
  size_t count = 0;
  for (auto at = range.begin(); at != range.end() && count < limit; ++at)
    ++count;
  return count;
}

/// Whether nothing but one edge leads to `node`.
static bool hasOneWayIn(Node node) {
  if (!node.graph().semantics().hasControlEdges())
    return true;
  return node.numInputs() + countUpTo(node.inControl(), 2) <= 1;
}

/// For a node with several ways in, each of which every successor must then
/// wait for.
static bool hasFewWaysOut(Node node) {
  constexpr size_t most = 4;
  size_t readers = 0;
  for (OutDataAnchor output : node.outputs())
    readers += countUpTo(output.uses(), most);
  size_t waiters = countUpTo(node.outControl(), most);
  if (readers + waiters <= 1)
    return true;
  size_t ways = node.numInputs() + countUpTo(node.inControl(), most);
  return readers * (ways - 1) + waiters * ways <= ways + waiters;
}

// A bypass moves the edges on one side of a node to the other side. Going with
// the edges where they fan out, and against them where they fan in, moves each
// edge once.
Expected<size_t> espalier::bypassWhere(PassContext &context, StringRef reason,
                                       function_ref<bool(Node)> wanted,
                                       function_ref<void(Node)> otherwise) {
  Expected<const TopologicalOrder &> order =
      context.analysis<TopologicalOrder>();
  if (!order)
    return order.takeError();

  size_t count = 0;
  auto bypass = [&](Node node) {
    bool done = context.rewrite(node, reason) && node.bypass();
    count += done;
    return done;
  };
  order->forEach([&](Node node) {
    if (hasOneWayIn(node) && wanted(node))
      bypass(node);
  });
  order->forEachReversed([&](Node node) {
    if (wanted(node) && !(hasFewWaysOut(node) && bypass(node)) && otherwise)
      otherwise(node);
  });
  return count;
}
