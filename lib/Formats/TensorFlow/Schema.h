/// \file
/// The field numbers of TensorFlow's messages.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_SCHEMA_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_SCHEMA_H

#include "Formats/Wire.h"

namespace espalier::tensorflow {

using wire::bytesField;
using wire::fixed32Field;
using wire::Key;
using wire::varintField;

/// An entry of any map field.
struct MapEntry {
  static constexpr Key key = bytesField(1);
  static constexpr Key value = bytesField(2);
};

struct GraphDef {
  static constexpr Key node = bytesField(1);
  static constexpr Key library = bytesField(2);
  static constexpr Key versions = bytesField(4);
};

struct VersionDef {
  static constexpr Key producer = varintField(1);
};

struct FunctionDefLibrary {
  static constexpr Key function = bytesField(1);
  static constexpr Key gradient = bytesField(2);
  static constexpr Key registeredGradient = bytesField(3);
};

struct GradientDef {
  static constexpr Key function = bytesField(1);
  static constexpr Key gradient = bytesField(2);
};

struct RegisteredGradient {
  static constexpr Key gradient = bytesField(1);
};

struct FunctionDef {
  static constexpr Key signature = bytesField(1);
  static constexpr Key node = bytesField(3);
  static constexpr Key ret = bytesField(4);
  static constexpr Key attr = bytesField(5);
  static constexpr Key controlRet = bytesField(6);
  static constexpr Key argAttr = bytesField(7);
  static constexpr Key resourceArgUniqueId = bytesField(8);
  /// The key in the two maps that go by an argument's position.
  static constexpr Key argIndex = varintField(1);
  /// The map within a value of `argAttr`.
  static constexpr Key attrOfArg = bytesField(1);
};

struct OpDef {
  static constexpr Key name = bytesField(1);
  static constexpr Key inputArg = bytesField(2);
  static constexpr Key outputArg = bytesField(3);
  static constexpr Key isStateful = varintField(17);
  static constexpr Key controlOutput = bytesField(20);
};

struct ArgDef {
  static constexpr Key name = bytesField(1);
  static constexpr Key type = varintField(3);
  static constexpr Key numberAttr = bytesField(5);
  static constexpr Key typeListAttr = bytesField(6);
  static constexpr Key isRef = varintField(16);
};

struct NodeDef {
  static constexpr Key name = bytesField(1);
  static constexpr Key op = bytesField(2);
  static constexpr Key input = bytesField(3);
  static constexpr Key device = bytesField(4);
  static constexpr Key attr = bytesField(5);
};

/// A ListValue has the same numbers, except for `func`.
struct AttrValue {
  static constexpr Key list = bytesField(1);
  static constexpr Key s = bytesField(2);
  static constexpr Key i = varintField(3);
  static constexpr Key f = fixed32Field(4);
  static constexpr Key b = varintField(5);
  static constexpr Key type = varintField(6);
  static constexpr Key shape = bytesField(7);
  static constexpr Key tensor = bytesField(8);
  static constexpr Key func = bytesField(10);
  static constexpr Key funcInList = bytesField(9);
};

struct NameAttrList {
  static constexpr Key name = bytesField(1);
  static constexpr Key attr = bytesField(2);
};

struct TensorShapeProto {
  static constexpr Key dim = bytesField(2);
  static constexpr Key unknownRank = varintField(3);
  static constexpr Key dimSize = varintField(1);
  static constexpr Key dimName = bytesField(2);
};

struct TensorProto {
  static constexpr Key dtype = varintField(1);
  static constexpr Key shape = bytesField(2);
  static constexpr Key version = varintField(3);
  static constexpr Key content = bytesField(4);
  static constexpr Key stringVal = bytesField(8);
};

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_SCHEMA_H
