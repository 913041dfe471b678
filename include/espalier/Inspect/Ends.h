/// \file
/// What the ends of a graph are for, if it declares no outputs. These are
/// guesses, from the ops and names that TensorFlow uses.

#ifndef ESPALIER_INSPECT_ENDS_H
#define ESPALIER_INSPECT_ENDS_H

#include "espalier/Analysis/Frames.h"

#include <array>

namespace espalier {

enum class Purpose : uint8_t {
  /// A likely output.
  Prediction,
  /// Needs an input to which no weight is ever applied, such as the labels.
  Loss,
  Training,
  Gradients,
  Summaries,
  Saving,
  Checks,
  /// Initializes, assigns or reads variables.
  State,
  Other,
};

/// Such as "summaries".
StringRef toString(Purpose purpose);

/// The nodes that nothing needs, by purpose.
class Ends {
public:
  static constexpr size_t numPurposes = size_t(Purpose::Other) + 1;

  /// Takes linear time. `frames` may be null; no end in a loop is a prediction.
  Ends(const Graph &graph, const FrameAnalysis *frames);

  /// The likeliest come first. If only a loss reads the prediction, it is
  /// listed although it is no end.
  ArrayRef<Node> operator[](Purpose purpose) const {
    return nodes[size_t(purpose)];
  }

private:
  std::array<std::vector<Node>, numPurposes> nodes;
};

} // namespace espalier

#endif // ESPALIER_INSPECT_ENDS_H
