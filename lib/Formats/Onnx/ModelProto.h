/// \file
/// What the reader of a whole model hands to the writer.

#ifndef ESPALIER_LIB_FORMATS_ONNX_MODELPROTO_H
#define ESPALIER_LIB_FORMATS_ONNX_MODELPROTO_H

#include "Formats/FormatInfo.h"
#include "Formats/Onnx/Attributes.h"

namespace espalier::onnx {

struct ModelEnvelope : Envelope {
  void describe(const Graph &graph, ModelMetadata &metadata) const override;

  StringRef message;
  int64_t irVersion = 0;
  Imports imports;
  /// The version of each domain that the model or any function imports.
  Imports allImports;
  std::shared_ptr<const Decoder> decoder;
};

Error writeModel(const WriteRequest &request);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_MODELPROTO_H
