/// \file
/// model.json, described as if all of it were a protobuf message. The numbers
/// are our own, and the keys that nothing here reads are left out.

#ifndef ESPALIER_LIB_FORMATS_TFJS_MODELSCHEMA_H
#define ESPALIER_LIB_FORMATS_TFJS_MODELSCHEMA_H

#include "Formats/Tfjs/ProtoJson.h"

namespace espalier::tfjs {

using wire::bytesField;
using wire::Key;

struct ModelJson {
  static constexpr Key format = bytesField(1);
  static constexpr Key topology = bytesField(2);
  static constexpr Key signature = bytesField(3);
  static constexpr Key metadata = bytesField(4);
  static constexpr Key initializer = bytesField(5);
  static constexpr Key initializerSignature = bytesField(6);
  static constexpr Key manifest = bytesField(7);
};

struct Metadata {
  static constexpr Key signature = bytesField(1);
  static constexpr Key outputKeys = bytesField(2);
};

struct SignatureDef {
  static constexpr Key inputs = bytesField(1);
  static constexpr Key outputs = bytesField(2);
};

struct TensorInfo {
  static constexpr Key name = bytesField(1);
  static constexpr Key dtype = wire::varintField(2);
  static constexpr Key shape = bytesField(3);
  static constexpr Key resourceId = wire::varintField(4);
};

struct WeightGroup {
  static constexpr Key paths = bytesField(1);
  static constexpr Key weights = bytesField(2);
};

struct WeightEntry {
  static constexpr Key name = bytesField(1);
  static constexpr Key shape = wire::varintField(2);
  static constexpr Key dtype = bytesField(3);
  static constexpr Key quantization = bytesField(4);
};

struct Quantization {
  static constexpr Key dtype = bytesField(1);
  static constexpr Key min = wire::fixed64Field(2);
  static constexpr Key scale = wire::fixed64Field(3);
};

constexpr uint32_t numberOf(Key key) { return key >> 3; }

const JsonDialect &modelDialect();

/// Borrows the fields of `message`, with what `write` appends in place of those
/// in `replaced`, or else at the end.
void replaceFields(wire::Writer &out, StringRef message, ArrayRef<Key> replaced,
                   function_ref<void(Key)> write);

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_MODELSCHEMA_H
