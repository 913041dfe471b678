/// \file
/// Following a long run, and stopping it.

#ifndef ESPALIER_INSTRUMENTATION_PROGRESS_H
#define ESPALIER_INSTRUMENTATION_PROGRESS_H

#include "espalier/Pass/Instrumentation.h"

#include <atomic>

namespace espalier {

/// Calls back before each graph, and every few thousand nodes of a walk. The
/// calls never overlap, but may come from a worker thread.
class ProgressCallback final : public Instrumentation {
public:
  explicit ProgressCallback(std::function<void(const Progress &)> callback)
      : callback(std::move(callback)) {}

  Error poll(const Progress &progress) override;

private:
  std::function<void(const Progress &)> callback;
};

/// Ends a run between two rewrites, with an error and a consistent graph.
class Cancellation final : public Instrumentation {
public:
  /// May be called from any thread, or from a signal handler.
  void cancel() { cancelled = true; }
  bool isCancelled() const { return cancelled; }

  Error poll(const Progress &progress) override;

private:
  std::atomic<bool> cancelled = false;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_PROGRESS_H
