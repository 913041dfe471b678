/// \file
/// Turns a graph's mutation reports into RewriteRecords.

#ifndef ESPALIER_LIB_PASS_REWRITERECORDER_H
#define ESPALIER_LIB_PASS_REWRITERECORDER_H

#include "Pass/Hooks.h"

#include "espalier/IR/Graph.h"

#include <map>

namespace espalier::detail {

class RewriteRecorder final : GraphListener {
public:
  /// With `nested`, the pass works on the whole model from `graph`.
  RewriteRecorder(Graph &graph, bool nested, Hooks &hooks);
  RewriteRecorder(const RewriteRecorder &) = delete;
  RewriteRecorder &operator=(const RewriteRecorder &) = delete;
  ~RewriteRecorder() override;

  /// Ends the current rewrite, and returns whether another may begin.
  bool begin(const Pass &pass, Node subject, const Twine &why);

  /// Reports the current rewrite, if it changed anything.
  void end() {
    if (counts.total() != before.total())
      report();
  }

private:
  struct Fate {
    /// Who took over the node's readers.
    Node heir;
    /// Its place in `record.removed`.
    std::optional<size_t> removal;
  };

  void report();
  Fate &fateOf(Node node) { return fates[{node.graph().serial(), node.id()}]; }
  RewriteRecord::Removal &removalOf(Node node, Fate &fate);

  void nodeErasing(Node node) override;
  void edgeRemoved(Node from, Node to) override { lastRemoved = {from, to}; }
  void edgeAdded(Node from, Node to) override;

  Graph &graph;
  bool nested;
  Hooks &hooks;
  RewriteRecord record;
  /// With `nested`: the mutations of the whole model, and who counted them
  /// before this recorder did.
  MutationCounts tally;
  MutationCounts *outerTally = nullptr;
  /// The tally, or else the graph's own counts.
  const MutationCounts &counts;
  MutationCounts before;
  Node subject;
  SmallVector<char, 128> reason;
  std::pair<Node, Node> lastRemoved;
  /// By a graph's serial and a node's id.
  std::map<std::pair<uint64_t, NodeId>, Fate> fates;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_REWRITERECORDER_H
