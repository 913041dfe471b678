/// \file
/// Pipelines of passes.

#ifndef ESPALIER_PASS_PASSMANAGER_H
#define ESPALIER_PASS_PASSMANAGER_H

#include "espalier/Pass/Pass.h"

namespace espalier {

class Instrumentation;
class PassRegistry;

namespace detail {
struct PipelineElement;
} // namespace detail

struct RunOptions {
  WarningHandler warn;
  /// Not owned. Hooks are called in this order.
  std::vector<Instrumentation *> instrumentations;
  /// For local passes on bodies and functions; 0 is one per core. The result
  /// does not depend on it.
  unsigned threads = 1;
  /// Threads are used only if they can take over this many nodes of a step.
  /// Less is done sooner than they start.
  uint64_t minNodesForThreads = 8192;
  /// If false, each node pass walks alone, and so is a step of its own.
  bool shareWalks = true;
};

/// Owns a pipeline and runs it. Two managers share nothing.
class PassManager {
public:
  static constexpr unsigned defaultMaxRounds = 100;

  PassManager();
  PassManager(PassManager &&other) noexcept;
  PassManager &operator=(PassManager &&other) noexcept;
  ~PassManager();

  /// Parses "pass,pass{option=value option=value},fixpoint(pass,pass)". An
  /// error shows the pipeline with a caret under the mistake.
  static Expected<PassManager> parse(StringRef pipeline,
                                     const PassRegistry &registry);

  /// The string that parses to this pipeline.
  std::string toString() const;

  /// The same with named pipelines and aliases spelled out, and with only the
  /// passes that `include` accepts, if it is given.
  std::string
  toExpandedString(function_ref<bool(const Pass &)> include = {}) const;

  /// `spelling` is what toString shows, if the pass goes by an alias.
  void add(StringRef name, std::unique_ptr<Pass> pass, StringRef spelling = {});

  template <typename PassT, typename... Args>
  PassT &add(StringRef name, Args &&...args) {
    auto pass = std::make_unique<PassT>(std::forward<Args>(args)...);
    PassT &added = *pass;
    add(name, std::unique_ptr<Pass>(std::move(pass)));
    return added;
  }

  /// Repeats `body` until it changes nothing. Not getting there is an error.
  void addFixpoint(PassManager body,
                   std::optional<unsigned> maxRounds = std::nullopt);

  /// Adds a pipeline that toString shows by its name.
  void addNamed(StringRef name, PassManager body);

  /// Every pass, in the order in which it first runs.
  std::vector<const Pass *> passes() const;
  std::vector<Pass *> passes();

  /// The passes called `name`, and those within a named pipeline called so.
  std::vector<const Pass *> passesNamed(StringRef name) const;

  /// An error names the pass, the node and the cause. The graph is then
  /// consistent, with the rewrites that were made so far. An exception that
  /// leaves a pass becomes such an error.
  Error run(Graph &graph, const RunOptions &options = {});
  Error run(Graph &graph, AnalysisManager &analyses,
            const RunOptions &options = {});

private:
  friend class PipelineRunner;

  std::vector<detail::PipelineElement> elements;
};

} // namespace espalier

#endif // ESPALIER_PASS_PASSMANAGER_H
