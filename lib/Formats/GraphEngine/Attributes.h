/// \file
/// GraphEngine's encoding of attributes.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_ATTRIBUTES_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_ATTRIBUTES_H

#include "Formats/GraphEngine/Schema.h"

#include "espalier/IR/Source.h"

namespace espalier::ge {

/// An opaque attribute that is not in the file. It holds the other fields of an
/// OpDef that decide what the op does: its descriptors, stream and memory plan.
/// So two nodes with equal attributes mean the same.
inline constexpr llvm::StringLiteral otherFieldsAttribute = "ge.fields";

/// The bytes of that attribute.
std::string otherFieldsOf(Node node);

/// The attributes that name an op's inputs: the names, and the index of each.
inline constexpr llvm::StringLiteral inputNames = "_input_name_key";
inline constexpr llvm::StringLiteral inputIndices = "_input_name_value";
inline constexpr llvm::StringLiteral outputNames = "_output_name_key";
inline constexpr llvm::StringLiteral outputIndices = "_output_name_value";

/// Ties an input or a result of a subgraph to a port of its owner.
inline constexpr llvm::StringLiteral parentIndex = "_parent_node_index";

/// The AttrDef for `attribute`, or nothing if GraphEngine has no such value.
std::optional<std::string> encodeAttribute(const NamedAttribute &attribute);

/// For nodes whose source is an OpDef, and values whose source is the field
/// with their descriptor. Those bytes come from text, so they are well formed.
class OpDefDecoder final : public SourceDecoder {
public:
  Attribute attribute(Node node, StringRef name) const override;
  std::vector<NamedAttribute> attributes(Node node) const override;
  std::optional<TensorType> type(OutDataAnchor value) const override;
};

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_ATTRIBUTES_H
