/// \file
/// What running a node does, beside computing its outputs.

#ifndef ESPALIER_ANALYSIS_EFFECTS_H
#define ESPALIER_ANALYSIS_EFFECTS_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/AnalysisManager.h"

namespace espalier {

/// Whether `node` runs bodies or functions. A runtime may inline these: it then
/// starts before all data inputs are in, and gives results before it is done.
bool runsGraphs(Node node);

/// Whether `node` is a function of its inputs alone, and runs no other graph.
bool isPure(Node node);

/// Whether something is lost if `node` does not run, even when nothing reads
/// it. Never so in an op set without control edges, which could not keep it.
bool hasEffect(Node node);

/// Whether `node` runs after all of its inputs, in their iteration, and is dead
/// if one of them is. Order and deadness then pass through it.
bool isStrict(Node node);

/// Adds `roots`, and all that depends on them, to `reached`.
void markDependents(ArrayRef<Node> roots, NodeSet &reached);

/// What waiting for a node means.
class Effects {
public:
  static constexpr llvm::StringLiteral name = "effects";
  static Expected<Effects> compute(Graph &graph, AnalysisManager &) {
    return Effects(graph);
  }

  explicit Effects(const Graph &graph);

  /// Whether `node` is or depends on an effect that is not a root of the graph,
  /// and so may be all that makes that effect run.
  bool carriesEffect(Node node) const { return !harmless.contains(node); }

  /// Whether it is in no branch or loop and comes after no use of state, so
  /// that waiting for it means nothing.
  bool isInert(Node node) const { return inert.contains(node); }

private:
  // This way round, the worst is assumed of nodes that are added later.
  NodeSet harmless;
  NodeSet inert;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_EFFECTS_H
