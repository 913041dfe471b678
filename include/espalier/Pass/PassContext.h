/// \file
/// What a running pass can ask of its pass manager.

#ifndef ESPALIER_PASS_PASSCONTEXT_H
#define ESPALIER_PASS_PASSCONTEXT_H

#include "espalier/IR/Node.h"
#include "espalier/Pass/AnalysisManager.h"

namespace espalier {

class PassContext {
public:
  PassContext(const PassContext &) = delete;
  PassContext &operator=(const PassContext &) = delete;

  /// The graph that the pass is running on.
  Graph &graph() const { return current; }

  /// An analysis of that graph. It is computed anew after any mutation, so a
  /// pass that edits as it goes should ask once.
  template <typename Analysis>
  Expected<const Analysis &> analysis() const {
    return manager.get<Analysis>(current);
  }
  AnalysisManager &analyses() const { return manager; }

  /// Announces one rewrite: the edits from here to the next announcement, or to
  /// the end of `run`. `why` appears in remarks, and costs nothing without
  /// them. Returns false if the rewrite must be left out, as when bisecting.
  /// A pass that never calls this makes one rewrite per `run`.
  [[nodiscard]] virtual bool rewrite(Node subject, const Twine &why) = 0;

  virtual void warn(const Twine &message) = 0;

  /// Fails the pipeline once `run` has returned.
  virtual void fail(Error error) = 0;
  void fail(const Twine &message) { fail(makeError(message)); }

  /// Whether the pass has failed or the host has cancelled the pipeline. A pass
  /// that may run for long should ask now and then, and return.
  virtual bool shouldStop() = 0;

protected:
  PassContext(Graph &graph, AnalysisManager &analyses)
      : current(graph), manager(analyses) {}
  virtual ~PassContext();

private:
  Graph &current;
  AnalysisManager &manager;
};

} // namespace espalier

#endif // ESPALIER_PASS_PASSCONTEXT_H
