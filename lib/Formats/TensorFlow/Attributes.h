/// \file
/// TensorFlow's encoding of attributes.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_ATTRIBUTES_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_ATTRIBUTES_H

#include "Formats/TensorFlow/Schema.h"

#include "espalier/IR/Source.h"

namespace espalier::tensorflow {

/// Decodes an AttrValue. What an Attribute cannot hold exactly is opaque.
Attribute decodeAttribute(StringRef message);

/// Writes one entry of the map of attributes that is the field `map`.
void encodeAttribute(wire::Writer &out, wire::Key map,
                     const NamedAttribute &attribute);

/// The name in an entry of a map of attributes.
inline StringRef attributeName(StringRef entry) {
  return wire::findBytes(entry, MapEntry::key);
}

/// For nodes whose source is a field that holds a NodeDef, and for the
/// arguments and results of functions, whose values' source is an ArgDef.
class NodeDefDecoder : public SourceDecoder {
public:
  Attribute attribute(Node node, StringRef name) const override;
  std::vector<NamedAttribute> attributes(Node node) const override;
  StringRef device(Node node) const override;
  std::optional<TensorType> type(OutDataAnchor value) const override;
  std::optional<StringRef> settings(Node node) const override;
};

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_ATTRIBUTES_H
