/// \file
/// Where the time of a job went.

#ifndef ESPALIER_PASS_TIMING_H
#define ESPALIER_PASS_TIMING_H

#include "espalier/Pass/Instrumentation.h"

namespace espalier {

/// Sums wall time and changes by pass and by analysis.
class Timing : public Instrumentation {
public:
  enum class Kind : uint8_t { Phase, Pass, Analysis };

  struct Row {
    Kind kind;
    std::string name;
    unsigned runs = 0;
    Milliseconds time{};
    MutationCounts changes;
  };

  /// Runs `work`, such as reading the model, and gives it a row.
  template <typename Work>
  auto measure(StringRef name, Work work) {
    auto start = std::chrono::steady_clock::now();
    auto result = work();
    record(Kind::Phase, name, std::chrono::steady_clock::now() - start, {});
    return result;
  }

  /// In the order in which each first finished.
  ArrayRef<Row> rows() const { return allRows; }

  /// A table of time and changes.
  void print(raw_ostream &os) const;
  /// {"steps": [{"name": "prune", "ms": 0.8, ...}, ...]}
  void printJson(raw_ostream &os) const;

  Error afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph) override;
  void afterAnalysis(StringRef name, const Graph &graph,
                     Milliseconds time) override;

private:
  void record(Kind kind, StringRef name, Milliseconds time,
              const MutationCounts &changes);

  std::vector<Row> allRows;
};

} // namespace espalier

#endif // ESPALIER_PASS_TIMING_H
