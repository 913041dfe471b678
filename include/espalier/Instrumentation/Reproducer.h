/// \file
/// One file with all that it takes to see a failure again.

#ifndef ESPALIER_INSTRUMENTATION_REPRODUCER_H
#define ESPALIER_INSTRUMENTATION_REPRODUCER_H

#include "espalier/Instrumentation/PassSelection.h"

#include <memory>

namespace espalier {

/// A reproducer is a graph in the text form, under comments that start with
/// "#!" and say how to run it. This is what they say.
struct Reproducer {
  /// Every release reads all earlier versions.
  static constexpr int64_t version = 1;

  std::string pipeline;
  bool verifyEach = false;
  bool separateWalks = false;
  /// What went wrong when it was written.
  std::string error;

  /// The comments, which go before the graph.
  std::string toString() const;

  /// Reads the comments of a reproducer; parseGraph reads its graph.
  static Expected<Reproducer> parse(StringRef text);
  static Expected<Reproducer> read(StringRef path);
};

/// Writes a reproducer when a step fails: that step's passes, and the model
/// before it. If a fixed point is not reached, it is all passes that ran, and
/// the model before those. Costs a clone, without weights, per changing step.
class ReproducerWriter final : public Instrumentation {
public:
  /// `settings` says how the pipeline is run; the rest of it is filled in.
  explicit ReproducerWriter(StringRef path, Reproducer settings = {})
      : path(path), settings(std::move(settings)) {}

  bool hasWritten() const { return written; }

  Error beforePipeline(const PassManager &pipeline, Graph &graph) override;
  void afterPipeline(const PassManager &pipeline, Graph &graph) override;
  Error beforeStep(ArrayRef<const Pass *> passes, Graph &graph) override;
  Error stepFailed(ArrayRef<const Pass *> passes, Graph &graph,
                   StringRef message) override;

private:
  std::string path;
  Reproducer settings;
  bool written = false;

  const PassManager *running = nullptr;
  PassSet ran;
  std::shared_ptr<const Graph> beforeAll;
  std::shared_ptr<const Graph> beforeLastStep;
  /// The model's mutations when `beforeLastStep` was cloned.
  MutationCounts clonedAt;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_REPRODUCER_H
