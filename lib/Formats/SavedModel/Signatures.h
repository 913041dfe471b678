/// \file
/// A SavedModel's signatures, which are the graph's interface.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_SIGNATURES_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_SIGNATURES_H

#include "Formats/SavedModel/Schema.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/DenseSet.h"

namespace espalier::savedmodel {

inline constexpr llvm::StringLiteral defaultSignature = "serving_default";
inline constexpr llvm::StringLiteral initSignature = "__saved_model_init_op";

/// Such an entry names an op for the loader, and is not for callers.
inline bool isInternalSignature(StringRef key) {
  return key == initSignature || key == "__saved_model_train_op";
}

struct BoundTensor {
  StringRef name;
  NodeId node;
  /// For an output: the input of NetOutput that reads it. An output that is an
  /// op has none.
  std::optional<unsigned> position;
};

/// One input or output of a signature.
struct Binding {
  StringRef key;
  /// A TensorInfo.
  StringRef info;
  SmallVector<BoundTensor, 1> tensors;
};

struct Signature {
  StringRef key;
  /// A SignatureDef.
  StringRef message;
  std::vector<Binding> inputs;
  std::vector<Binding> outputs;
};

struct Signatures {
  /// The default one first, then by key.
  std::vector<Signature> kept;
  llvm::DenseSet<StringRef> dropped;
  /// How many inputs NetOutput was given.
  unsigned numResults = 0;
};

/// Makes the signatures of `metaGraph` that are `wanted`, or else all of them,
/// the outputs of `graph`, and their keys its aliases.
Expected<Signatures> readSignatures(StringRef metaGraph,
                                    ArrayRef<std::string> wanted, Graph &graph);

/// Writes the signatures as fields of a MetaGraphDef, following the graph's
/// inputs and outputs. Returns whether they still compute what they did.
Expected<bool> writeSignatures(wire::Writer &out, const Graph &graph,
                               const Signatures &signatures);

/// An input that has no default.
inline bool mustBeFed(Node node) {
  return node.is(Trait::Input) && !node.operand(0);
}

/// Whether `node` is an input that the file did not have.
inline bool isNewInput(Node node) {
  return mustBeFed(node) && node.source().empty();
}

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_SIGNATURES_H
