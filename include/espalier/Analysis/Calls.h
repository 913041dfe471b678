/// \file
/// Which nodes run which graphs.

#ifndef ESPALIER_ANALYSIS_CALLS_H
#define ESPALIER_ANALYSIS_CALLS_H

#include "espalier/IR/Graph.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier {

/// The op set's description of `node`, if it is complete: each callee exists,
/// has one NetOutput, and has the arguments and results that the lanes need.
std::optional<CallSite> findCallSite(Node node);

/// The one NetOutput of a callee of a site that findCallSite has given.
Node resultsOf(const Graph &callee);

/// The references to the functions of a model, as they are when it is made. It
/// spans graphs, so an AnalysisManager cannot cache it.
class CallGraph {
public:
  explicit CallGraph(Graph &mainGraph);

  /// The nodes that name `function`, once for each time that they do.
  ArrayRef<Node> referencesTo(const Graph &function) const;

  /// Whether only `sites` run `callee`, each in one way, so that it may be
  /// changed along with them.
  bool isPrivateTo(const Graph &callee, ArrayRef<Node> sites) const;

  /// The graphs that the main graph or an exported function can come to run,
  /// each after those that it runs, except in a recursion.
  ArrayRef<Graph *> liveGraphs() const { return live; }

  /// Whether running `function` may lead into a recursion.
  bool mayRecurse(const Graph &function) const;

private:
  struct Vertex {
    SmallVector<Node, 1> references;
    SmallVector<Graph *, 2> runs;
    bool opened = false;
    bool closed = false;
    bool mayRecurse = false;
  };

  void scan(Graph &graph);
  void sortFrom(Graph &root);

  llvm::DenseMap<const Graph *, Vertex> vertices;
  std::vector<Graph *> functions;
  std::vector<Graph *> live;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_CALLS_H
