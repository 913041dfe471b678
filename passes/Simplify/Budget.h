/// \file
/// What the pass `simplify` may spend on new constants.

#ifndef ESPALIER_PASSES_SIMPLIFY_BUDGET_H
#define ESPALIER_PASSES_SIMPLIFY_BUDGET_H

#include "SizeBudget.h"

#include "espalier/Pass/Statistic.h"

#include <map>

namespace espalier::simplify {

struct Limits {
  /// The bytes by which one rewrite may make the model grow.
  int64_t growth;
  /// The bytes that all computed constants may take.
  int64_t memory;
};

/// Follows the size of a model through a sweep.
class Budget {
public:
  Budget(Graph &top, Shapes &shapes, Limits limits, Statistic &declined);

  /// Whether `bytes` of new constants may take the place of the root and of
  /// those of `consumed` that it alone reads, if making them takes `steps`.
  bool allows(int64_t bytes, uint64_t steps, Node root,
              ArrayRef<OutDataAnchor> consumed);

  void noteAdded(Node node);
  void noteErased(Node node) { spare += sizesOf(node.graph()).lookup(node); }

private:
  NodeMap<int64_t> &sizesOf(const Graph &graph) {
    return sizes[graph.serial()];
  }

  Shapes &shapes;
  Limits limits;
  Statistic &declined;
  std::map<uint64_t, NodeMap<int64_t>> sizes;
  int64_t spare = 0;
  /// Never falls, since `shapes` holds on to erased constants.
  int64_t computed = 0;
};

} // namespace espalier::simplify

#endif // ESPALIER_PASSES_SIMPLIFY_BUDGET_H
