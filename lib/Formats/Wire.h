/// \file
/// Protobuf's wire format, field by field, with views and without a schema.
///
/// Reading malformed bytes throws a protozero::exception, which must not leave
/// this library: a reader runs under `guard`, a SourceDecoder under
/// `tryDecode`.

#ifndef ESPALIER_LIB_FORMATS_WIRE_H
#define ESPALIER_LIB_FORMATS_WIRE_H

#include "Formats/Rope.h"

#include "espalier/Support/Cursor.h"
#include "espalier/Support/Diagnostics.h"

#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include <cstring>
#include <optional>

namespace espalier::wire {

/// Protobuf's own parsers refuse anything larger.
inline constexpr uint64_t maxMessageSize = INT32_MAX;

/// A field's number and wire type. Switch on it, so that a field of the wrong
/// type counts as unknown, as it does for protobuf.
using Key = uint32_t;
constexpr Key varintField(uint32_t number) { return number << 3; }
constexpr Key fixed64Field(uint32_t number) { return number << 3 | 1; }
constexpr Key bytesField(uint32_t number) { return number << 3 | 2; }
constexpr Key fixed32Field(uint32_t number) { return number << 3 | 5; }

struct Field {
  uint32_t number() const { return key >> 3; }
  int64_t asInt() const { return int64_t(varint); }
  /// For a fixed-width field.
  template <typename T>
  T as() const {
    T value;
    std::memcpy(&value, bytes.begin(), sizeof(T));
    return value;
  }

  Key key = 0;
  uint64_t varint = 0;
  /// The payload of any field but a varint.
  StringRef bytes;
  /// The whole field, key and length included.
  StringRef record;
};

/// The length of the payload of a fixed-width field or a group at `position`.
uint64_t measurePayload(Key key, const char *position, const char *end);

/// Reads the field at the start of `message`, which is not empty.
inline Field firstField(StringRef message) {
  const char *position = message.begin();
  const char *end = message.end();
  Field field;
  uint64_t key = protozero::decode_varint(&position, end);
  if (key < 8 || key > UINT32_MAX)
    throw protozero::invalid_tag_exception();
  field.key = Key(key);
  if (field.key == varintField(field.number())) {
    field.varint = protozero::decode_varint(&position, end);
  } else {
    uint64_t size = field.key == bytesField(field.number())
                        ? protozero::decode_varint(&position, end)
                        : measurePayload(field.key, position, end);
    if (size > uint64_t(end - position))
      throw protozero::end_of_buffer_exception();
    field.bytes = {position, size};
    position += size;
  }
  field.record = {message.begin(), size_t(position - message.begin())};
  return field;
}

struct FieldCursor {
  using Value = Field;
  Field get() const { return field; }
  void advance() {
    position += field.record.size();
    if (position != end)
      field = firstField({position, size_t(end - position)});
  }

  const char *position = nullptr;
  const char *end = nullptr;
  Field field;
};

inline detail::CursorRange<FieldCursor> fields(StringRef message) {
  FieldCursor first{message.begin(), message.end(), {}};
  first.advance();
  return detail::makeRange(first, {message.end(), message.end(), {}});
}

/// The last field with this key, which is the one that counts for a scalar.
std::optional<Field> findField(StringRef message, Key key);
/// The same, with protobuf's defaults.
inline StringRef findBytes(StringRef message, Key key) {
  StringRef found;
  for (Field field : fields(message))
    if (field.key == key)
      found = field.bytes;
  return found;
}
int64_t findInt(StringRef message, Key key);

/// Calls `visit` on each value of a repeated varint field, packed or not.
void forEachVarint(const Field &field, function_ref<void(uint64_t)> visit);

/// Runs `work`, and turns malformed bytes into an error that calls them `what`.
Error guard(StringRef what, function_ref<Error()> work);

/// Runs `decode`, and gives nothing if it meets malformed bytes.
template <typename Decode>
auto tryDecode(Decode decode) -> std::optional<decltype(decode())> {
  try {
    return decode();
  } catch (const protozero::exception &) {
    return std::nullopt;
  }
}

/// Appends fields to a rope.
class Writer {
public:
  explicit Writer(Rope &rope) : rope(rope) {}

  /// Borrows a field, or several, as they were read.
  void keep(StringRef records) { rope.borrow(records); }
  /// Borrows the payload of `record`, a length-delimited field, under `key`.
  void keepAs(Key key, StringRef record);

  /// Copies fields that are encoded already.
  void raw(StringRef records) { rope.copy(records); }

  void varint(Key key, uint64_t value);
  void fixed32(Key key, float value);
  /// Copies `value`.
  void bytes(Key key, StringRef value);
  /// Borrows `value`.
  void view(Key key, StringRef value);

  /// A nested message, whose fields `writeFields` appends to this writer.
  void message(Key key, function_ref<void()> writeFields);

  /// The same in two steps, for nesting that must not recurse.
  struct OpenMessage {
    Key key;
    Rope::Gap header;
    uint64_t start;
  };
  OpenMessage open(Key key) { return {key, rope.leaveGap(), rope.size()}; }
  void close(OpenMessage message);

private:
  Rope &rope;
};

} // namespace espalier::wire

#endif // ESPALIER_LIB_FORMATS_WIRE_H
