/// \file
/// Building nodes that may turn out not to be needed.

#ifndef ESPALIER_IR_DRAFT_H
#define ESPALIER_IR_DRAFT_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// While a Draft lives, the nodes added to its graph are tentative: they and
/// the edges into them are not reported, and they get no default name. When it
/// ends, those that are in use are named and reported, and the others vanish
/// without the graph having changed. A graph has at most one at a time.
class Draft {
public:
  explicit Draft(Graph &graph);
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft();

  bool contains(Node node) const { return node.id() >= first; }

  /// Counts `node` as in use. So is one that is pinned, or that has an edge to
  /// a node that is in use or not tentative.
  void keep(Node node) { kept.push_back(node); }

  /// Drops the nodes that are not in use now, without ending the draft.
  void dropUnused() {
    if (graph.nodeIdLimit() != first.index())
      sweep();
  }

private:
  void sweep();

  Graph &graph;
  NodeId first;
  SmallVector<Node, 2> kept;
};

} // namespace espalier

#endif // ESPALIER_IR_DRAFT_H
