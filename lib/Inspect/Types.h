/// \file
/// The types that are shown to the user.

#ifndef ESPALIER_LIB_INSPECT_TYPES_H
#define ESPALIER_LIB_INSPECT_TYPES_H

#include "espalier/IR/Graph.h"

namespace espalier::inspect {

class Types {
public:
  TensorType of(OutDataAnchor value);

  /// Empty if nothing is known.
  std::string spell(OutDataAnchor value);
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
