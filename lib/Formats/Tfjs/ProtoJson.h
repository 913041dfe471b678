/// \file
/// Protobuf's JSON encoding, to wire bytes and back, losing nothing.
///
/// What the schema has no place for travels in fields of our own, numbered past
/// all of the schema's, which readers skip and writers keep like any unknown
/// field.

#ifndef ESPALIER_LIB_FORMATS_TFJS_PROTOJSON_H
#define ESPALIER_LIB_FORMATS_TFJS_PROTOJSON_H

#include "Formats/ProtoText/Schema.h"
#include "Formats/Wire.h"

namespace espalier::tfjs {

/// The text of one value of `field` that does not fit its type, such as an
/// unknown enumerator.
constexpr wire::Key misfitOf(uint32_t field) {
  return wire::bytesField(100 + field);
}
/// The text that stands for `field` as long as it has no value: null, [] or {}.
constexpr wire::Key blankOf(uint32_t field) {
  return wire::bytesField(200 + field);
}
/// The text of a member with an unknown key.
inline constexpr wire::Key unknownMember = wire::bytesField(300);

/// Ends a message with the place of its text, which is copied for as long as
/// the bytes before this record have that hash.
struct Origin {
  static constexpr wire::Key key = wire::bytesField(301);

  uint32_t offset;
  uint32_t size;
  uint64_t hash;
};

/// A list that is printed even if it is empty.
struct RequiredList {
  llvm::StringLiteral message;
  uint32_t field;
};

struct JsonDialect {
  const proto::Message &root;
  /// The messages that get an Origin. So does a map entry that holds a float,
  /// since JavaScript reads more of its digits than a float keeps.
  ArrayRef<const proto::Message *> copied;
  /// Elsewhere, a misfit in place of a string, list or message is an error.
  const proto::Message *freeForm;
  ArrayRef<RequiredList> required;
};

/// How deeply JSON may nest.
inline constexpr unsigned maxJsonDepth = 200;

/// `slack` bytes after `json` may be read, which can save a copy. The error
/// gives the line and column.
Expected<std::string> jsonToWire(StringRef json, size_t slack,
                                 const JsonDialect &dialect);

/// `origins` is the JSON that parts of `message` were made from; `out` borrows
/// from it.
void wireToJson(StringRef message, const JsonDialect &dialect,
                StringRef origins, Rope &out);

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_PROTOJSON_H
