/// \file
/// Lazy, cached facts about graphs.

#ifndef ESPALIER_PASS_ANALYSISMANAGER_H
#define ESPALIER_PASS_ANALYSISMANAGER_H

#include "espalier/Support/Diagnostics.h"

#include <memory>

namespace espalier {

class Graph;
class Instrumentation;

/// Caches analyses of the graphs of one model. An analysis is a type like this:
///
/// \code
///   struct Depths {
///     static constexpr llvm::StringLiteral name = "depths";
///     static Expected<Depths> compute(Graph &, AnalysisManager &);
///   };
/// \endcode
///
/// It is known by its name, which must be unique, so that a plugin and its host
/// agree on it. Any mutation of a graph outdates that graph's results.
class AnalysisManager {
public:
  AnalysisManager();
  AnalysisManager(const AnalysisManager &) = delete;
  AnalysisManager &operator=(const AnalysisManager &) = delete;
  ~AnalysisManager();

  /// The result for `graph` as it is now. The reference stays valid, though the
  /// result may be outdated, until the same analysis of `graph` is next asked
  /// for.
  template <typename Analysis>
  Expected<const Analysis &> get(Graph &graph) {
    Expected<const void *> result =
        getErased(Analysis::name, graph, [&]() -> Expected<Result> {
          Expected<Analysis> computed = Analysis::compute(graph, *this);
          if (!computed)
            return computed.takeError();
          return std::make_shared<const Analysis>(std::move(*computed));
        });
    if (!result)
      return result.takeError();
    return *static_cast<const Analysis *>(*result);
  }

  /// The result if it is up to date, or null.
  template <typename Analysis>
  const Analysis *getCached(const Graph &graph) const {
    return static_cast<const Analysis *>(findErased(Analysis::name, graph));
  }

  /// Runs an analysis that depends on more than the graph, and so cannot be
  /// cached, in sight of the instrumentations.
  Error runUncached(StringRef name, const Graph &graph,
                    function_ref<Error()> compute) const;

  /// Tells these of each analysis that is computed, from now on.
  void setInstrumentations(ArrayRef<Instrumentation *> instrumentations);

private:
  using Result = std::shared_ptr<const void>;

  Expected<const void *> getErased(StringRef name, Graph &graph,
                                   function_ref<Expected<Result>()> compute);
  const void *findErased(StringRef name, const Graph &graph) const;

  struct State;
  std::unique_ptr<State> state;
};

} // namespace espalier

#endif // ESPALIER_PASS_ANALYSISMANAGER_H
