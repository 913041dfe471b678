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

/// Reads the field at the start of `message`, which is not empty.
Field firstField(StringRef message);

struct FieldCursor {
  using Value = Field;
  Field get() const { return field; }
  /// Most fields have a key and a number or length of a byte each. Reading
  /// these inline keeps `field` in registers.
  [[gnu::always_inline]] void advance() {
    position += field.record.size();
    auto left = size_t(end - position);
    if (left >= 2) {
      Key key = uint8_t(position[0]);
      size_t value = uint8_t(position[1]);
      bool isShort = key >= 8 && (key | value) < 0x80;
      if (isShort && key == bytesField(key >> 3) && value <= left - 2) {
        field = {key, 0, {position + 2, value}, {position, value + 2}};
        return;
      }
      if (isShort && key == varintField(key >> 3)) {
        field = {key, value, {}, {position, 2}};
        return;
      }
    }
    if (left > 0) {
      // Part by part: a wider copy would wait for the stores that wrote it.
      auto [key, varint, bytes, record] = firstField({position, left});
      field = {key, varint, bytes, record};
    }
  }

  const char *position = nullptr;
  const char *end = nullptr;
  Field field;
};

[[gnu::always_inline]] inline detail::CursorRange<FieldCursor>
fields(StringRef message) {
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
