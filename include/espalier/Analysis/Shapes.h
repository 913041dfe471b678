/// \file
/// The types, symbolic shapes and small values of a model's tensors, described
/// in docs/shapes.md.

#ifndef ESPALIER_ANALYSIS_SHAPES_H
#define ESPALIER_ANALYSIS_SHAPES_H

#include "espalier/Analysis/Invocation.h"

namespace espalier {

/// Works out the facts about a value when they are first asked for, from those
/// of the values before it. They stay true, and stay here, through any edit
/// that keeps what the remaining values are; after another, make a new Shapes.
///
/// It serves all graphs of one model, and a body's facts depend on the graphs
/// around it. So a pass that uses it is not local.
class Shapes {
public:
  Shapes();
  Shapes(const Shapes &) = delete;
  Shapes &operator=(const Shapes &) = delete;
  ~Shapes();

  /// `value` may be null, or an output that the file does not mention.
  const ValueFacts &of(OutDataAnchor value);

  /// The type that the model declares, completed by the facts. A size that is
  /// an expression is dynamic.
  TensorType typeOf(OutDataAnchor value);
  /// The facts alone.
  TensorType toType(const ValueFacts &facts) const;

  /// Nothing unless describeOperation gives something.
  std::optional<Invocation> describe(Node node);

  /// Makes `value` an input of this type. Comes before any question.
  void assumeFed(OutDataAnchor value, const TensorType &type);

  DimAlgebra &algebra();

private:
  class Solver;
  std::unique_ptr<Solver> solver;
};

/// Lists the facts about each value of `graph` and the graphs within it.
void printShapes(const Graph &graph, raw_ostream &os);
void printShapesAsJson(const Graph &graph, raw_ostream &os);

} // namespace espalier

#endif // ESPALIER_ANALYSIS_SHAPES_H
