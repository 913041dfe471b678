#include "Budget.h"

#include "Simplification.h"

using namespace espalier;
using namespace espalier::simplify;

Budget::Budget(Graph &top, Shapes &shapes, Limits limits, Statistic &declined)
    : shapes(shapes), limits(limits), declined(declined) {
  for (const Graph *graph : top.allGraphs())
    for (Node node : graph->nodes())
      noteAdded(node);
  spare = spareBytes(top.mainGraph(), -spare);
}

void Budget::noteAdded(Node node) {
  int64_t bytes = estimateBytes(node, shapes);
  sizesOf(node.graph())[node] = bytes;
  spare -= bytes;
  if (node.is(Trait::Constant) && node.source().empty())
    computed += bytes;
}

bool Budget::allows(int64_t bytes, uint64_t steps, Node root,
                    ArrayRef<OutDataAnchor> consumed) {
  // Little may be asked of any model, and more in proportion to its weights.
  constexpr int64_t littleMemory = 4 << 10;
  uint64_t mostSteps = 1 << 22;
  NodeMap<int64_t> &known = sizesOf(root.graph());
  int64_t growth = bytes - known.lookup(root);
  for (OutDataAnchor value : consumed) {
    if (!value || !value.node().is(Trait::Constant))
      continue;
    int64_t stored = known.lookup(value.node());
    // A new constant of one value counts in full, but may be held as that one.
    const Tensor *fresh =
        value.node().source().empty() ? shapes.of(value).value : nullptr;
    mostSteps += 4 * (fresh ? fresh->bytes().size() : uint64_t(stored));
    growth -= hasOneReader(value) ? stored : 0;
  }
  bool fits = steps <= mostSteps &&
              (growth <= 0 || growth <= std::min(spare, limits.growth)) &&
              (bytes <= littleMemory || bytes <= limits.memory - computed);
  declined += !fits;
  return fits;
}
