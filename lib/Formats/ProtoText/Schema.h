/// \file
/// Protobuf schemas as constant tables, for the encodings that spell out names.
/// They need no libprotobuf and no work at start-up.

#ifndef ESPALIER_LIB_FORMATS_PROTOTEXT_SCHEMA_H
#define ESPALIER_LIB_FORMATS_PROTOTEXT_SCHEMA_H

#include "espalier/Support/LLVM.h"

#include "llvm/ADT/STLExtras.h"

namespace espalier::proto {

enum class Kind : uint8_t {
  Bool,
  Int32,
  Int64,
  UInt32,
  UInt64,
  Fixed64,
  Float,
  Double,
  String,
  Bytes,
  Enum,
  Message,
};

enum class Label : uint8_t {
  /// A scalar at its default is the same as an absent one.
  Single,
  /// Present or absent, whatever its value.
  Optional,
  /// A member of its message's only oneof.
  Oneof,
  /// Numbers are packed.
  Repeated,
  /// Repeated, and its message is an entry: 1 is the key and 2 the value.
  Map,
};

struct Enumerator {
  llvm::StringLiteral name;
  int32_t number;
};

struct Enum {
  /// Null if there is none.
  const Enumerator *find(StringRef wanted) const {
    const auto *found = llvm::find_if(
        values, [&](const Enumerator &value) { return value.name == wanted; });
    return found == values.end() ? nullptr : found;
  }
  const Enumerator *find(int64_t wanted) const {
    const auto *found = llvm::find_if(values, [&](const Enumerator &value) {
      return value.number == wanted;
    });
    return found == values.end() ? nullptr : found;
  }

  llvm::StringLiteral name;
  /// The first is the default, 0.
  ArrayRef<Enumerator> values;
};

struct Message;

struct Field {
  constexpr Field(uint32_t number, llvm::StringLiteral name, Kind kind,
                  Label label = Label::Single)
      : name(name), number(number), kind(kind), label(label) {}
  constexpr Field(uint32_t number, llvm::StringLiteral name, const Enum &type,
                  Label label = Label::Single)
      : name(name), number(number), kind(Kind::Enum), label(label),
        enumType(&type) {}
  constexpr Field(uint32_t number, llvm::StringLiteral name,
                  const Message &type, Label label = Label::Single)
      : name(name), number(number), kind(Kind::Message), label(label),
        messageType(&type) {}

  bool isRepeated() const {
    return label == Label::Repeated || label == Label::Map;
  }

  llvm::StringLiteral name;
  uint32_t number;
  Kind kind;
  Label label;
  const Enum *enumType = nullptr;
  const Message *messageType = nullptr;
};

struct Message {
  /// Null if there is none.
  const Field *find(uint32_t wanted) const {
    const auto *found = llvm::find_if(
        fields, [&](const Field &field) { return field.number == wanted; });
    return found == fields.end() ? nullptr : found;
  }

  /// Unique within its schema.
  llvm::StringLiteral name;
  /// In the order of their numbers.
  ArrayRef<Field> fields;
};

} // namespace espalier::proto

#endif // ESPALIER_LIB_FORMATS_PROTOTEXT_SCHEMA_H
