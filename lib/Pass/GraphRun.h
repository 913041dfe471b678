/// \file
/// One step of a pipeline, on one graph.

#ifndef ESPALIER_LIB_PASS_GRAPHRUN_H
#define ESPALIER_LIB_PASS_GRAPHRUN_H

#include "Pass/Hooks.h"
#include "Pass/RewriteRecorder.h"

#include "espalier/Pass/Pass.h"

namespace espalier::detail {

/// What the graphs of one step share.
struct Step {
  /// One graph pass, or node passes.
  ArrayRef<Pass *> passes;
  AnalysisManager &analyses;
  Hooks &hooks;
  size_t number = 0;
  uint64_t totalNodes = 0;
  std::atomic<uint64_t> doneNodes = 0;
  std::atomic<bool> cancelled = false;
};

/// Kept until the step can take it up in a fixed order.
struct GraphResult {
  /// By pass. The times are those of sampled visits.
  std::vector<PassOutcome> outcomes;
  std::vector<std::string> warnings;
  std::optional<Error> error;
};

class GraphRun final : public PassContext {
public:
  GraphRun(Step &step, Graph &graph, GraphResult &result);
  ~GraphRun() override = default;

  void run();

  bool rewrite(Node subject, const Twine &why) override;
  void warn(const Twine &message) override;
  void fail(Error error) override;
  bool shouldStop() override;

private:
  void runPasses();
  void eraseUnusedNewNodes();
  void runGraphPass(GraphPass &graphPass);
  void walk();
  void visit(size_t passIndex, Node node, bool timed);
  void failToSettle(uint64_t passMask, Node node);
  void reportProgress(double fraction);

  /// "pass 'p' in function 'f' at 'n'".
  std::string whereabouts() const;

  Step &step;
  GraphResult &result;
  const Pass *pass;
  /// The node being visited.
  Node current;
  uint64_t numNodes;
  uint64_t reportedNodes = 0;
  /// The nodes from this index on were added by the current rewrite.
  uint32_t firstNewNode;
  bool hasPassFailed = false;
  std::optional<RewriteRecorder> recorder;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_GRAPHRUN_H
