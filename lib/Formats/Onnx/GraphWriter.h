/// \file
/// Writes a GraphProto or a FunctionProto, with the nodes and bodies in it.

#ifndef ESPALIER_LIB_FORMATS_ONNX_GRAPHWRITER_H
#define ESPALIER_LIB_FORMATS_ONNX_GRAPHWRITER_H

#include "Formats/Onnx/GraphPlan.h"
#include "Formats/Onnx/TensorWriter.h"

namespace espalier::onnx {

/// What is shared while the main graph or a function is written.
struct WriteContext {
  /// Writing goes on, but only the first problem is reported.
  void refuse(const Twine &message) {
    if (problem.empty())
      problem = message.str();
  }

  wire::Writer &out;
  TensorWriter &tensors;
  const GraphPlans &plans;
  int64_t irVersion;
  /// Whether an Identity or a Constant was written that is no node of a graph.
  bool addedNodes = false;
  std::string problem;
};

/// Writes the fields of `graph`. Of a function that is not verbatim, it leaves
/// out the imports, and the name if the function is new.
void writeGraph(const Graph &graph, WriteContext &context);

/// Writes the nodes of `graph`, and those that its plan calls for.
void writeNodes(const Graph &graph, WriteContext &context);

/// Writes the value of `constant` under one of the keys, as it is dense or
/// sparse. Returns whether it is sparse.
bool writeConstantValue(Node constant, StringRef name, Key denseKey,
                        Key sparseKey, WriteContext &context);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_GRAPHWRITER_H
