/// \file
/// ONNX's encoding of attributes.
///
/// An OpaqueValue holds the fields of an AttributeProto other than its name,
/// with any external data taken in. An attribute that holds graphs is not among
/// a node's attributes: its graphs are the node's bodies.

#ifndef ESPALIER_LIB_FORMATS_ONNX_ATTRIBUTES_H
#define ESPALIER_LIB_FORMATS_ONNX_ATTRIBUTES_H

#include "Formats/Onnx/TensorWriter.h"

namespace espalier::onnx {

/// The attributes that hold the tensor of an initializer or a Constant.
inline constexpr llvm::StringLiteral denseValue = "value";
inline constexpr llvm::StringLiteral sparseValue = "sparse_value";

inline StringRef attributeName(StringRef attribute) {
  return wire::findBytes(attribute, AttributeProto::name);
}

inline bool isGraphField(const Field &field) {
  return field.key == AttributeProto::g || field.key == AttributeProto::graphs;
}
bool holdsGraphs(StringRef attribute);

/// The tensor of an initializer or a Constant, if the node holds it encoded.
std::optional<EncodedTensor> encodedValueOf(Node constant);

/// The result does not exist() if it would not be exact.
Attribute decodeExactly(StringRef attribute, const PayloadIndex &external);

/// Writes an attribute of a node. Returns false, having written part of it, if
/// ONNX cannot express the value. The comments in `replaced`, the attribute as
/// it was loaded, carry over.
bool encodeAttribute(wire::Writer &out, TensorWriter &tensors,
                     const NamedAttribute &attribute, Lifetime lifetime,
                     StringRef replaced);

class Decoder final : public SourceDecoder {
public:
  Attribute attribute(Node node, StringRef name) const override;
  std::vector<NamedAttribute> attributes(Node node) const override;
  std::optional<TensorType> type(OutDataAnchor value) const override;

  /// Filled while the model is read.
  PayloadIndex external;

private:
  Attribute decode(StringRef attribute) const;
  NamedAttribute decodeInitializer(Node node) const;
};

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_ATTRIBUTES_H
