/// \file
/// ONNX's element types, and the ValueInfoProto that gives a value its type.

#ifndef ESPALIER_LIB_FORMATS_ONNX_TYPES_H
#define ESPALIER_LIB_FORMATS_ONNX_TYPES_H

#include "Formats/Onnx/Messages.h"

namespace espalier::onnx {

ElementType decodeDataType(uint64_t dataType);
/// 0 if ONNX has no such type.
uint64_t encodeDataType(ElementType type);

/// The ValueInfoProto that the file has for `value`, or nothing.
StringRef valueInfoOf(OutDataAnchor value);

/// Nothing unless `valueInfo` describes a tensor.
std::optional<TensorType> decodeValueInfo(StringRef valueInfo);

/// Whether `valueInfo` says enough for an input or output of the main graph.
bool isCompleteValueInfo(StringRef valueInfo);

/// Writes `record`, a field with a ValueInfoProto or empty, under this key and
/// name. What is known of `type` replaces what it says.
void writeValueInfo(wire::Writer &out, Key key, StringRef name,
                    StringRef record, const std::optional<TensorType> &type);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_TYPES_H
