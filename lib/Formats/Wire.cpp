#include "Formats/Wire.h"

#include "Support/Format.h"

#include <array>

using namespace espalier;
using namespace espalier::wire;

namespace {

enum WireType : uint8_t {
  Varint,
  Fixed64,
  Delimited,
  StartGroup,
  EndGroup,
  Fixed32,
};

/// A key and the varint after it.
class Header {
public:
  Header(Key key, uint64_t value) {
    size = protozero::add_varint_to_buffer(buffer.data(), key);
    keySize = size;
    size += protozero::add_varint_to_buffer(buffer.data() + size, value);
  }

  StringRef whole() const { return {buffer.data(), size_t(size)}; }
  StringRef key() const { return {buffer.data(), size_t(keySize)}; }

private:
  std::array<char, size_t(2) * protozero::max_varint_length> buffer{};
  int size;
  int keySize;
};

} // namespace

/// The length of the payload of a fixed-width field or a group at `position`.
static uint64_t measurePayload(Key key, const char *position, const char *end) {
  if ((key & 7) == Fixed64 || (key & 7) == Fixed32)
    return (key & 7) == Fixed64 ? 8 : 4;
  if ((key & 7) != StartGroup)
    throw protozero::unknown_pbf_wire_type_exception();

  const char *start = position;
  for (size_t depth = 1; depth > 0;) {
    const char *afterKey = position;
    uint64_t type = protozero::decode_varint(&afterKey, end) & 7;
    if (type == StartGroup || type == EndGroup) {
      depth = type == StartGroup ? depth + 1 : depth - 1;
      position = afterKey;
    } else {
      position = firstField({position, size_t(end - position)}).record.end();
    }
  }
  return uint64_t(position - start);
}

Field wire::firstField(StringRef message) {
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

std::optional<Field> wire::findField(StringRef message, Key key) {
  std::optional<Field> found;
  for (Field field : fields(message))
    if (field.key == key)
      found = field;
  return found;
}

int64_t wire::findInt(StringRef message, Key key) {
  return findField(message, key).value_or(Field()).asInt();
}

void wire::forEachVarint(const Field &field,
                         function_ref<void(uint64_t)> visit) {
  if ((field.key & 7) == Varint)
    return visit(field.varint);
  if ((field.key & 7) != Delimited)
    throw protozero::unknown_pbf_wire_type_exception();
  for (const char *at = field.bytes.begin(); at != field.bytes.end();)
    visit(protozero::decode_varint(&at, field.bytes.end()));
}

Error wire::guard(StringRef what, function_ref<Error()> work) {
  try {
    return work();
  } catch (const protozero::end_of_buffer_exception &) {
    return formatError("the {} is truncated or corrupt: a field runs past the "
                       "end of its message",
                       what);
  } catch (const protozero::exception &) {
    return formatError("not a valid {}: the protobuf encoding is malformed",
                       what);
  }
}

void Writer::keepAs(Key key, StringRef record) {
  if (key < 0x80 && *record.bytes_begin() == key)
    keep(record);
  else
    view(key, firstField(record).bytes);
}

void Writer::varint(Key key, uint64_t value) {
  rope.copy(Header(key, value).whole());
}

void Writer::fixed32(Key key, float value) {
  rope.copy(Header(key, 0).key());
  rope.copy({reinterpret_cast<const char *>(&value), sizeof(value)});
}

void Writer::bytes(Key key, StringRef value) {
  varint(key, value.size());
  rope.copy(value);
}

void Writer::view(Key key, StringRef value) {
  varint(key, value.size());
  rope.borrow(value);
}

void Writer::message(Key key, function_ref<void()> writeFields) {
  OpenMessage nested = open(key);
  writeFields();
  close(nested);
}

void Writer::close(OpenMessage message) {
  rope.fill(message.header,
            Header(message.key, rope.size() - message.start).whole());
}
