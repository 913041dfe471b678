/// \file
/// The one interface through which tools watch and steer a pipeline.

#ifndef ESPALIER_PASS_INSTRUMENTATION_H
#define ESPALIER_PASS_INSTRUMENTATION_H

#include "espalier/IR/Mutation.h"
#include "espalier/IR/Node.h"
#include "espalier/Support/Diagnostics.h"

#include <chrono>
#include <vector>

namespace espalier {

class Graph;
class Pass;
class PassManager;

using Milliseconds = std::chrono::duration<double, std::milli>;

/// What one pass did in one step, over all graphs.
struct PassOutcome {
  const Pass *pass = nullptr;
  MutationCounts changes;
  /// Includes the analyses that it asked for. Passes that share a walk divide
  /// its time by a sample of their visits.
  Milliseconds time{};
};

/// One rewrite that changed a graph: see PassContext::rewrite.
struct RewriteRecord {
  /// A node that was erased, or that lost all its readers to another.
  struct Removal {
    /// As in the record.
    std::string graph;
    std::string node;
    std::string op;
    /// The names of its outputs, where the format gives them any.
    std::vector<std::string> values;
    /// The node that took over its readers, if one did.
    std::string replacement;
    bool erased = false;
    /// Only to compare, as its graph may be gone.
    Node handle;
  };

  const Pass *pass = nullptr;
  /// The subject's body or function, in words, as the rewrite may erase it.
  /// Empty for the main graph.
  std::string graph;
  /// The node that the pass was looking at. May be empty, as may `reason`.
  std::string subject;
  std::string reason;
  std::vector<Removal> removed;
  MutationCounts changes;
};

/// How far the current step has come.
struct Progress {
  const Pass *pass = nullptr;
  /// Steps begun before this one. A fixed point has no known total.
  size_t step = 0;
  /// Nodes of the model that this step has dealt with, and has to.
  uint64_t done = 0;
  uint64_t total = 0;
};

/// "pass 'a'" or "passes 'a', 'b'", for messages.
std::string describe(ArrayRef<const Pass *> passes);

/// A pipeline runs in steps. A step is one graph pass, or adjacent node passes
/// on their shared walk, over all graphs of the model.
///
/// Calls never overlap, but `afterAnalysis` and `poll` may come from a worker
/// thread. An error that a hook returns fails the pipeline.
class Instrumentation {
public:
  virtual ~Instrumentation();

  virtual Error beforePipeline(const PassManager &pipeline, Graph &graph);
  /// Comes after a failure too.
  virtual void afterPipeline(const PassManager &pipeline, Graph &graph);

  virtual bool shouldRun(const Pass &pass);
  virtual Error beforeStep(ArrayRef<const Pass *> passes, Graph &graph);
  virtual Error afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph);

  /// A pass failed, or a hook refused its result. `passes` is empty if what
  /// failed is a fixed point. An error is added to the one in `message`.
  virtual Error stepFailed(ArrayRef<const Pass *> passes, Graph &graph,
                           StringRef message);

  virtual void afterAnalysis(StringRef name, const Graph &graph,
                             Milliseconds time);

  /// Comes before each graph, and every few thousand nodes of a walk. Return an
  /// error to cancel the pipeline between two rewrites.
  virtual Error poll(const Progress &progress);

  /// The next three are called only if this is true, which makes the pipeline
  /// run on one thread. It is asked once, before the pipeline starts.
  virtual bool watchesRewrites() const;
  /// Whether `pass` may go on. It may then find nothing to change.
  virtual bool allowRewrite(const Pass &pass);
  virtual void afterRewrite(const RewriteRecord &rewrite);
  /// Records leave out the subjects and removals that nobody follows, which
  /// makes following a few nodes cheap.
  virtual bool followsNode(Node node) const;
};

} // namespace espalier

#endif // ESPALIER_PASS_INSTRUMENTATION_H
