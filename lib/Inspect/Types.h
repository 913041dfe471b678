/// \file
/// The types that are shown to the user.

#ifndef ESPALIER_LIB_INSPECT_TYPES_H
#define ESPALIER_LIB_INSPECT_TYPES_H

#include "espalier/Analysis/Shapes.h"

namespace espalier::inspect {

/// Serves one model, which must not change meanwhile.
class Types {
public:
  /// Inferred, unless the model is so large that the user would wait for it.
  /// Then it is what the model records.
  TensorType of(OutDataAnchor value);

  /// Empty if nothing is known.
  std::string spell(OutDataAnchor value);

private:
  std::optional<bool> infers;
  Shapes shapes;
};

/// "float32[2,3]", or empty if nothing is known.
std::string spell(const TensorType &type);

/// Whether `op` holds one of TensorFlow's or GraphEngine's variables, or an
/// initializer that ONNX training overwrites.
bool isVariable(StringRef op);

std::vector<Node> findVariables(const Graph &graph);

/// The type of what a constant or a variable holds.
TensorType typeOfWeight(Node node);

/// With every element spelled out. 0 if that is unknown.
uint64_t sizeInBytes(const TensorType &type);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_TYPES_H
