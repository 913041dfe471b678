/// \file
/// TensorFlow's encoding of types, shapes and tensors.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_TENSORS_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_TENSORS_H

#include "Formats/Wire.h"

#include "espalier/IR/Tensor.h"

namespace espalier::tensorflow {

/// Unknown for a DataType that has no ElementType, and for reference types.
ElementType decodeDataType(uint64_t dataType);
uint64_t encodeDataType(ElementType type);

Shape decodeShape(StringRef message);
/// Writes the fields of a TensorShapeProto, without the names of dimensions.
void encodeShape(wire::Writer &out, const Shape &shape);

/// Nothing if the TensorProto says anything that a Tensor cannot.
std::optional<Tensor> decodeTensor(StringRef message);
void encodeTensor(wire::Writer &out, const Tensor &tensor);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_TENSORS_H
