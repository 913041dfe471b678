/// \file
/// GraphEngine's messages, and the numbers of the fields that have a meaning
/// here.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_SCHEMA_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_SCHEMA_H

#include "Formats/ProtoText/Schema.h"
#include "Formats/Wire.h"

namespace espalier::ge {

using wire::bytesField;
using wire::fixed32Field;
using wire::Key;
using wire::varintField;

namespace schema {
extern const proto::Message modelDef;
} // namespace schema

struct ModelDef {
  static constexpr Key version = varintField(2);
  static constexpr Key customVersion = bytesField(3);
  static constexpr Key graph = bytesField(7);
};

struct GraphDef {
  static constexpr Key name = bytesField(1);
  static constexpr Key input = bytesField(4);
  static constexpr Key output = bytesField(5);
  static constexpr Key op = bytesField(6);
};

/// Lists of numbers are packed, since the bytes come from text.
struct OpDef {
  static constexpr Key name = bytesField(1);
  static constexpr Key type = bytesField(2);
  static constexpr Key input = bytesField(5);
  static constexpr Key attr = bytesField(10);
  static constexpr Key hasOutAttr = varintField(20);
  static constexpr Key id = varintField(21);
  static constexpr Key firstNameList = bytesField(23);
  static constexpr Key lastNameList = bytesField(27);
  static constexpr Key inputOffsets = bytesField(28);
  static constexpr Key outputOffsets = bytesField(29);
  static constexpr Key isInputConst = bytesField(32);
  static constexpr Key inputDesc = bytesField(33);
  static constexpr Key outputDesc = bytesField(34);
  static constexpr Key subgraphName = bytesField(35);
};

struct TensorDescriptor {
  static constexpr Key dtype = varintField(2);
  static constexpr Key shape = bytesField(3);
  static constexpr Key layout = bytesField(4);
  static constexpr Key attr = bytesField(5);
  static constexpr Key hasOutAttr = varintField(9);
  static constexpr Key size = varintField(10);
  static constexpr Key deviceType = bytesField(14);
};

struct ShapeDef {
  static constexpr Key dim = varintField(1);
};

struct TensorDef {
  static constexpr Key desc = bytesField(1);
  static constexpr Key data = bytesField(2);
};

struct AttrEntry {
  static constexpr Key key = bytesField(1);
  static constexpr Key value = bytesField(2);
};

struct AttrDef {
  static constexpr Key list = bytesField(1);
  static constexpr Key s = bytesField(2);
  static constexpr Key i = varintField(3);
  static constexpr Key f = fixed32Field(4);
  static constexpr Key b = varintField(5);
  static constexpr Key t = bytesField(12);
};

/// Its `s`, `i`, `f` and `b` have the numbers that they have in an AttrDef.
struct ListValue {
  static constexpr Key packedInts = bytesField(3);
  static constexpr Key packedFloats = bytesField(4);
  static constexpr Key packedBools = bytesField(5);
  static constexpr Key type = varintField(20);

  enum Type : uint8_t { None, Strings, Ints, Floats, Bools };
};

/// The payloads of the fields `key` of `message`.
inline SmallVector<StringRef> findAll(StringRef message, Key key) {
  SmallVector<StringRef> found;
  for (wire::Field field : wire::fields(message))
    if (field.key == key)
      found.push_back(field.bytes);
  return found;
}

/// The fields that `write` produces.
inline std::string encodeFields(function_ref<void(wire::Writer &)> write) {
  Rope rope;
  wire::Writer out(rope);
  write(out);
  return rope.str();
}

/// The value of the entry `name` in the map of attributes that is field `map`.
inline std::optional<StringRef> findAttr(StringRef message, Key map,
                                         StringRef name) {
  std::optional<StringRef> found;
  for (wire::Field field : wire::fields(message))
    if (field.key == map &&
        wire::findBytes(field.bytes, AttrEntry::key) == name)
      found = wire::findBytes(field.bytes, AttrEntry::value);
  return found;
}

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_SCHEMA_H
