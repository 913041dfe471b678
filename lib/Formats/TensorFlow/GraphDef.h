/// \file
/// A GraphDef in the wire format, which every TensorFlow format comes down to.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEF_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEF_H

#include "Formats/FormatInfo.h"
#include "Formats/Wire.h"

#include "llvm/ADT/DenseSet.h"

namespace espalier::tensorflow {

/// What a GraphDef holds beside its nodes.
struct GraphDefEnvelope : Envelope {
  void describe(const Graph &graph, ModelMetadata &metadata) const override;

  std::vector<wire::Field> otherFields;
  /// The functions that did not become graphs, and are copied as they are.
  llvm::DenseSet<StringRef> opaqueFunctions;
};

/// Loads `message`, with its functions, into the empty `graph`. `makeOpSet`
/// gets the producer's version. The model's decoder becomes `decoder`, a
/// NodeDefDecoder.
Error readGraphDef(StringRef message, Graph &graph, GraphDefEnvelope &envelope,
                   OpSet (*makeOpSet)(int64_t version),
                   std::shared_ptr<const SourceDecoder> decoder);

/// Writes the fields of a GraphDef. `envelope` is null if none was loaded.
Error writeGraphDef(wire::Writer &out, const Graph &graph,
                    const GraphDefEnvelope *envelope);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEF_H
