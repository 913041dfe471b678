/// \file
/// Reads a GraphProto or a FunctionProto, with the bodies in it.

#ifndef ESPALIER_LIB_FORMATS_ONNX_GRAPHREADER_H
#define ESPALIER_LIB_FORMATS_ONNX_GRAPHREADER_H

#include "Formats/Onnx/Attributes.h"

namespace espalier::onnx {

/// What the graphs of one model share while it is read.
struct ReadContext {
  ModelSource &source;
  std::shared_ptr<Decoder> decoder;
  int64_t irVersion = 0;
  /// The values of the main graph that training reads, and that it overwrites.
  std::vector<StringRef> trainingInputs;
  std::vector<StringRef> trained;
};

/// Fills the main graph or a function.
Error readGraph(Graph &graph, StringRef message, ReadContext &context);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_GRAPHREADER_H
