/// \file
/// What never runs, given which way some Switches go.

#ifndef ESPALIER_PASSES_DEADNESS_H
#define ESPALIER_PASSES_DEADNESS_H

#include "espalier/IR/NodeSet.h"

namespace espalier {

/// What a loop's Merge gives in the first iteration. Null for any other node.
OutDataAnchor initialValue(Node node);

/// The Switches on one predicate, and the only output that they use.
struct Decision {
  SmallVector<Node, 2> switches;
  unsigned liveOutput = 0;
  /// For a predicate that is known only in a loop's first iteration: the loop's
  /// NextIterations. The decision holds if it kills them all.
  ArrayRef<Node> backEdges;
};

/// Spreads deadness by TensorFlow's rules. It changes nothing in the graph.
class Deadness {
public:
  /// No node in `mustLive` will be found dead.
  Deadness(const Graph &graph, NodeSet mustLive);

  /// Adds what `decision` kills, if all of it can be removed. Returns whether.
  bool assume(const Decision &decision);

  const NodeSet &deadNodes() const { return dead; }
  bool isDead(OutDataAnchor value) const;

  /// The Merges that have lost some inputs, and may since have lost all.
  ArrayRef<Node> touchedMerges() const { return merges; }

private:
  struct Tally {
    uint32_t liveInputs = 0;
    bool counted = false;
    bool listed = false;
  };

  bool kill(Node node);
  bool killReaders(OutDataAnchor value);
  bool spread(const Decision &decision);
  bool canSurvive(Node merge) const;
  void undo(const Decision &decision);

  NodeSet mustLive;
  NodeSet dead;
  /// For a decided Switch, one more than its live output.
  NodeMap<uint32_t> choices;
  NodeMap<Tally> tallies;
  std::vector<Node> merges;

  // What the current decision has done.
  SmallVector<Node> killed;
  SmallVector<Node> weakened;
  SmallVector<Node> touched;
};

} // namespace espalier

#endif // ESPALIER_PASSES_DEADNESS_H
