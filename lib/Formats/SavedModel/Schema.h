/// \file
/// The field numbers of the messages in saved_model.pb.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_SCHEMA_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_SCHEMA_H

#include "Formats/TensorFlow/Schema.h"

namespace espalier::savedmodel {

using tensorflow::MapEntry;
using wire::bytesField;
using wire::Key;
using wire::varintField;

struct SavedModel {
  static constexpr Key schemaVersion = varintField(1);
  static constexpr Key metaGraph = bytesField(2);
};

struct MetaGraphDef {
  static constexpr Key info = bytesField(1);
  static constexpr Key graph = bytesField(2);
  static constexpr Key saver = bytesField(3);
  static constexpr Key collection = bytesField(4);
  static constexpr Key signature = bytesField(5);
  static constexpr Key asset = bytesField(6);
  static constexpr Key objectGraph = bytesField(7);
};

struct MetaInfoDef {
  static constexpr Key tag = bytesField(4);
  static constexpr Key functionAlias = bytesField(8);
};

struct SaverDef {
  static constexpr Key filenameTensor = bytesField(1);
  static constexpr Key saveTensor = bytesField(2);
  static constexpr Key restoreOp = bytesField(3);
};

struct CollectionDef {
  static constexpr Key nodeList = bytesField(1);
  static constexpr Key bytesList = bytesField(2);
  static constexpr Key anyList = bytesField(5);
  /// In each of those lists.
  static constexpr Key item = bytesField(1);
};

struct Any {
  static constexpr Key value = bytesField(2);
};

struct AssetFileDef {
  static constexpr Key tensor = bytesField(1);
  static constexpr Key filename = bytesField(2);
};

struct SignatureDef {
  static constexpr Key input = bytesField(1);
  static constexpr Key output = bytesField(2);
  static constexpr Key method = bytesField(3);
  static constexpr Key defaults = bytesField(4);
};

struct TensorInfo {
  static constexpr Key name = bytesField(1);
  static constexpr Key dtype = varintField(2);
  static constexpr Key shape = bytesField(3);
  static constexpr Key sparse = bytesField(4);
  static constexpr Key composite = bytesField(5);
};

struct CooSparse {
  static constexpr Key values = bytesField(1);
  static constexpr Key indices = bytesField(2);
  static constexpr Key denseShape = bytesField(3);
};

struct CompositeTensor {
  static constexpr Key component = bytesField(2);
};

struct SavedObjectGraph {
  static constexpr Key object = bytesField(1);
  static constexpr Key concreteFunction = bytesField(2);
};

struct SavedObject {
  static constexpr Key child = bytesField(1);
  static constexpr Key function = bytesField(6);
  static constexpr Key bareFunction = bytesField(8);
  static constexpr Key constant = bytesField(9);
  static constexpr Key capturedTensor = bytesField(12);
  /// In each of those kinds: the function, node or tensor that it names.
  static constexpr Key nameInKind = bytesField(1);
  static constexpr Key functionOfCapture = bytesField(2);
};

struct ObjectReference {
  static constexpr Key object = varintField(1);
  static constexpr Key localName = bytesField(2);
};

/// Calls `visit` on the payload of each field `key`.
inline void forEachField(StringRef message, Key key,
                         function_ref<void(StringRef)> visit) {
  for (wire::Field field : wire::fields(message))
    if (field.key == key)
      visit(field.bytes);
}

inline StringRef keyOf(StringRef entry) {
  return wire::findBytes(entry, MapEntry::key);
}

inline StringRef valueOf(StringRef entry) {
  return wire::findBytes(entry, MapEntry::value);
}

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_SCHEMA_H
