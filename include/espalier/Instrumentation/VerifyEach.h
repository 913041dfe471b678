/// \file
/// Checks the graph after each step, to blame the pass that breaks it.

#ifndef ESPALIER_INSTRUMENTATION_VERIFYEACH_H
#define ESPALIER_INSTRUMENTATION_VERIFYEACH_H

#include "espalier/Pass/Instrumentation.h"

#include <memory>

namespace espalier {

namespace detail {
class InterfaceSnapshot;
} // namespace detail

struct VerifyOptions {
  bool frames = true;
  /// That the inputs, outputs, pinned nodes and exported functions stay, under
  /// their names. Only an input that no output needs may go.
  bool interface = true;
  /// A backend's own verifier. It is handed the main graph.
  std::function<Error(Graph &)> backend;
  WarningHandler warn;
};

/// Verifies the model after each step that changed it. A check that the model
/// fails beforehand is warned of, and counts only once the model has passed it.
class VerifyEach final : public Instrumentation {
public:
  explicit VerifyEach(VerifyOptions options = {});
  ~VerifyEach() override;

  Error beforePipeline(const PassManager &pipeline, Graph &graph) override;
  Error afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph) override;

private:
  struct Check {
    std::function<Error(Graph &)> run;
    bool held = false;
  };

  Error recheck(Graph &graph);

  VerifyOptions options;
  std::vector<Check> checks;
  std::unique_ptr<detail::InterfaceSnapshot> interface;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_VERIFYEACH_H
