/// \file
/// Decodes TensorProtos, dense and sparse.

#ifndef ESPALIER_LIB_FORMATS_ONNX_TENSORS_H
#define ESPALIER_LIB_FORMATS_ONNX_TENSORS_H

#include "Formats/Onnx/ExternalData.h"

namespace espalier::onnx {

/// A tensor as a file holds it.
struct EncodedTensor {
  /// The tensor in the fields of an AttributeProto, if they have one.
  static std::optional<EncodedTensor> inAttribute(StringRef attribute);

  /// The TensorProto with the name and the element type.
  StringRef values() const {
    return isSparse ? wire::findBytes(message, SparseTensorProto::values)
                    : message;
  }
  StringRef name() const {
    return wire::findBytes(values(), TensorProto::name);
  }
  TensorType type() const;

  StringRef message;
  bool isSparse = false;
};

/// Does not look at the payload.
TensorType decodeTensorType(StringRef message);

/// The size of the raw data, if the type fixes it.
std::optional<uint64_t> payloadSize(const TensorType &type);

inline bool isExternal(StringRef message) {
  return wire::findInt(message, TensorProto::dataLocation) ==
         TensorProto::externalLocation;
}

/// Nothing if a Tensor cannot hold it, or its payload does not fit its type.
/// Raw, external and packed floating-point data are viewed in place.
std::optional<Tensor> decodeTensor(StringRef message,
                                   const PayloadIndex &external);

/// Spells out a sparse tensor without external data, unless it is vast.
std::optional<Tensor> decodeSparseTensor(StringRef message);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_TENSORS_H
