/// \file
/// Turns a graph's mutation reports into RewriteRecords.

#ifndef ESPALIER_LIB_PASS_REWRITERECORDER_H
#define ESPALIER_LIB_PASS_REWRITERECORDER_H

#include "espalier/IR/Graph.h"
#include "espalier/Pass/Instrumentation.h"

namespace espalier::detail {

class RewriteRecorder final : GraphListener {
public:
  /// With `nested`, the pass works on the whole model from `graph`.
  RewriteRecorder(Graph &graph, bool nested, Instrumentation &hooks);
  RewriteRecorder(const RewriteRecorder &) = delete;
  RewriteRecorder &operator=(const RewriteRecorder &) = delete;
  ~RewriteRecorder() override;

  /// Ends the current rewrite, and returns whether another may begin.
  bool begin(const Pass &pass, Node subject, const Twine &why);

  /// Reports the current rewrite, if it changed anything.
  void end();

private:
  struct Fate {
    /// Who took over the node's readers.
    Node heir;
    /// Its place in `record.removed`.
    std::optional<size_t> removal;
  };

  Fate &fateOf(Node node) { return fates[{node.graph().serial(), node.id()}]; }
  RewriteRecord::Removal &removalOf(Node node, Fate &fate);

  void nodeErasing(Node node) override;
  void edgeRemoved(Node from, Node to) override { lastRemoved = {from, to}; }
  void edgeAdded(Node from, Node to) override;

  MutationCounts countChanges() const {
    return nested ? graph.allMutations() : graph.mutations();
  }

  Graph &graph;
  bool nested;
  Instrumentation &hooks;
  RewriteRecord record;
  MutationCounts before;
  Node subject;
  SmallVector<char, 128> reason;
  std::pair<Node, Node> lastRemoved;
  /// By a graph's serial and a node's id.
  std::map<std::pair<uint64_t, NodeId>, Fate> fates;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_REWRITERECORDER_H
