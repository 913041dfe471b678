#include "Formats/Tfjs/ProtoJson.h"
#include "Support/Compat.h"
#include "Support/Format.h"

#include "espalier/Support/Json.h"

#include "llvm/ADT/StringExtras.h"

#include <protozero/buffer_string.hpp>
#include <simdjson.h>

#include <bitset>
#include <cmath>

using namespace espalier;
using namespace espalier::tfjs;
using proto::Kind;
using simdjson::ondemand::json_type;
using JsonValue = simdjson::ondemand::value;

namespace {

/// A value that has been checked and passed over.
struct Token {
  json_type type;
  /// As it is written.
  StringRef raw;
  /// For a string, its contents; otherwise `raw`.
  StringRef text;
  double number = 0;
};

struct JsonMistake {
  const char *place;
  std::string message;
};

/// Throws a JsonMistake or a simdjson_error.
class JsonConverter {
public:
  JsonConverter(simdjson::ondemand::document &document, StringRef json,
                const JsonDialect &dialect)
      : document(document), json(json), dialect(dialect) {
    out.reserve(json.size());
  }

  std::string convert();

private:
  void convertMembers(simdjson::ondemand::object object,
                      const proto::Message &type);
  void convertMember(JsonValue value, const proto::Field &field);
  void convertEntry(simdjson::ondemand::field &member,
                    const proto::Field &field);
  void convertValue(JsonValue value, const proto::Field &field);
  void convertMessage(JsonValue value, const proto::Field &field);
  bool convertScalar(const Token &token, const proto::Field &field);
  bool convertFloat(const Token &token, const proto::Field &field);
  void checkMisfit(const Token &token, const proto::Field &field,
                   StringRef wanted) const;

  Token pass(JsonValue value);
  void descend(const char *place);
  /// From `start` to the end of the container that has just been read.
  StringRef textSince(const char *start) {
    const char *next = document.current_location();
    return StringRef(start, size_t(next - start)).rtrim();
  }

  void varint(uint64_t value) { protozero::add_varint_to_buffer(&out, value); }
  void bytes(wire::Key key, StringRef value) {
    varint(key);
    varint(value.size());
    out.append(value.data(), value.size());
  }
  size_t open(uint32_t field);
  void close(size_t start);
  void addOrigin(size_t start, StringRef text);

  simdjson::ondemand::document &document;
  StringRef json;
  const JsonDialect &dialect;
  std::string out;
  unsigned depth = 0;
  bool inFreeForm = false;
  size_t numFloats = 0;
};

} // namespace

/// Whether `key` is `name` in camel case.
static bool isKeyOf(StringRef key, StringRef name) {
  const char *next = name.begin();
  for (char letter : key) {
    bool startsWord = next != name.end() && *next == '_';
    next += startsWord;
    if (next == name.end() ||
        letter != (startsWord ? llvm::toUpper(*next) : *next))
      return false;
    ++next;
  }
  return next == name.end();
}

/// Most keys have no escapes, and need no copy.
static StringRef keyOf(simdjson::ondemand::field &member) {
  const char *start = member.key().raw();
  const char *end = start;
  while (*end != '"' && *end != '\\')
    ++end;
  if (*end == '"')
    return {start, size_t(end - start)};
  return std::string_view(member.unescaped_key());
}

static std::optional<std::string> fromBase64(StringRef text) {
  constexpr llvm::StringLiteral digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  unsigned numBits = 0;
  for (char digit : text.rtrim('=')) {
    size_t value = digits.find(digit);
    if (value == StringRef::npos)
      return std::nullopt;
    bits = (bits & 0xff) << 6 | uint32_t(value);
    numBits += 6;
    if (numBits >= 8) {
      numBits -= 8;
      bytes += char(bits >> numBits);
    }
  }
  return bytes;
}

/// Early converters wrote bytes as a list of numbers.
static std::optional<std::string> fromByteList(StringRef list) {
  std::string bytes;
  list = list.drop_front().drop_back().trim();
  for (StringRef item; !list.empty();) {
    std::tie(item, list) = list.split(',');
    uint8_t byte = 0;
    if (item.trim().getAsInteger(10, byte))
      return std::nullopt;
    bytes += char(byte);
  }
  return bytes;
}

static std::optional<uint64_t> integerIn(const Token &token,
                                         const proto::Field &field) {
  if (field.kind == Kind::Bool)
    return token.type == json_type::boolean
               ? std::optional<uint64_t>(token.raw == "true")
               : std::nullopt;
  if (field.kind == Kind::Enum && token.type == json_type::string) {
    const proto::Enumerator *found = field.enumType->find(token.text);
    return found ? std::optional<uint64_t>(found->number) : std::nullopt;
  }
  if (field.kind == Kind::UInt32 || field.kind == Kind::UInt64) {
    uint64_t value = 0;
    return token.text.getAsInteger(10, value) ? std::nullopt
                                              : std::optional(value);
  }
  int64_t value = 0;
  return token.text.getAsInteger(10, value) ? std::nullopt
                                            : std::optional<uint64_t>(value);
}

size_t JsonConverter::open(uint32_t field) {
  varint(wire::bytesField(field));
  out += '\0';
  return out.size();
}

void JsonConverter::close(size_t start) {
  size_t size = out.size() - start;
  if (size_t extra = size_t(protozero::length_of_varint(size)) - 1)
    out.insert(start, extra, '\0');
  protozero::add_varint_to_buffer(&out[start - 1], size);
}

void JsonConverter::addOrigin(size_t start, StringRef text) {
  Origin origin{uint32_t(text.data() - json.data()), uint32_t(text.size()),
                xxHash(StringRef(out).substr(start))};
  bytes(Origin::key, {reinterpret_cast<const char *>(&origin), sizeof(origin)});
}

void JsonConverter::descend(const char *place) {
  if (++depth > maxJsonDepth)
    throw JsonMistake{place, formatText("the JSON is nested more than {} deep",
                                        maxJsonDepth)};
}

Token JsonConverter::pass(JsonValue value) {
  // A blank that JSON lacks, such as a form feed, is a token of its own.
  StringRef raw = value.raw_json_token();
  while (raw.size() > 1 && llvm::isSpace(raw.back()))
    raw = raw.drop_back();
  Token token{value.type(), raw, raw};
  switch (token.type) {
  case json_type::string:
    // It must be consumed: simdjson would skip a string and a colon as a key.
    if (raw.contains('\\'))
      token.text = std::string_view(value.get_string());
    else
      token.text = {value.get_raw_json_string().value().raw(), raw.size() - 2};
    return token;
  case json_type::number:
    token.number = value.get_double();
    return token;
  case json_type::boolean:
  case json_type::null:
    if (raw != "true" && raw != "false" && raw != "null")
      throw JsonMistake{raw.begin(), "not valid JSON: unknown word"};
    return token;
  default:
    break;
  }

  descend(raw.begin());
  if (token.type == json_type::array) {
    for (JsonValue item : value.get_array())
      pass(item);
  } else {
    for (simdjson::ondemand::field member : value.get_object()) {
      keyOf(member);
      pass(member.value());
    }
  }
  --depth;
  token.text = token.raw = textSince(raw.begin());
  return token;
}

bool JsonConverter::convertFloat(const Token &token,
                                 const proto::Field &field) {
  double number = token.number;
  if (token.text == "NaN")
    number = std::numeric_limits<double>::quiet_NaN();
  else if (token.text == "Infinity" || token.text == "-Infinity")
    number = token.text == "Infinity" ? HUGE_VAL : -HUGE_VAL;
  else if (token.type != json_type::number)
    return false;

  auto append = [&](wire::Key key, auto value) {
    varint(key);
    out.append(reinterpret_cast<const char *>(&value), sizeof(value));
  };
  if (field.kind == Kind::Double) {
    append(wire::fixed64Field(field.number), number);
  } else {
    append(wire::fixed32Field(field.number), float(number));
    ++numFloats;
  }
  return true;
}

/// Returns whether the value fits the field.
bool JsonConverter::convertScalar(const Token &token,
                                  const proto::Field &field) {
  switch (field.kind) {
  case Kind::Message:
  case Kind::Fixed64: // Only in debug information, which nothing here reads.
    return false;
  case Kind::Float:
  case Kind::Double:
    return convertFloat(token, field);
  case Kind::String:
    if (token.type == json_type::string)
      bytes(wire::bytesField(field.number), token.text);
    return token.type == json_type::string;
  case Kind::Bytes: {
    std::optional<std::string> decoded;
    if (token.type == json_type::string)
      decoded = fromBase64(token.text);
    else if (token.type == json_type::array)
      decoded = fromByteList(token.raw);
    if (decoded)
      bytes(wire::bytesField(field.number), *decoded);
    return decoded.has_value();
  }
  default: {
    std::optional<uint64_t> value = integerIn(token, field);
    if (value) {
      varint(wire::varintField(field.number));
      varint(*value);
    }
    return value.has_value();
  }
  }
}

void JsonConverter::checkMisfit(const Token &token, const proto::Field &field,
                                StringRef wanted) const {
  if (!inFreeForm && field.messageType != dialect.freeForm)
    throw JsonMistake{token.raw.begin(), formatText("expected {} for {}",
                                                    wanted, quote(field.name))};
}

void JsonConverter::convertMessage(JsonValue value, const proto::Field &field) {
  const proto::Message &type = *field.messageType;
  const char *text = value.raw_json_token().data();
  bool wasInFreeForm = inFreeForm;
  inFreeForm |= &type == dialect.freeForm;
  descend(text);
  size_t start = open(field.number);
  convertMembers(value.get_object(), type);
  if (llvm::is_contained(dialect.copied, &type))
    addOrigin(start, textSince(text));
  close(start);
  --depth;
  inFreeForm = wasInFreeForm;
}

void JsonConverter::convertValue(JsonValue value, const proto::Field &field) {
  if (field.kind == Kind::Message && value.type() == json_type::object)
    return convertMessage(value, field);
  Token token = pass(value);
  if (convertScalar(token, field))
    return;
  bool isAbsent = token.type == json_type::null && !field.isRepeated();
  if (!isAbsent && (field.kind == Kind::Message || field.kind == Kind::String))
    checkMisfit(token, field,
                field.kind == Kind::String ? "a string" : "an object");
  bytes(isAbsent ? blankOf(field.number) : misfitOf(field.number), token.raw);
}

void JsonConverter::convertEntry(simdjson::ondemand::field &member,
                                 const proto::Field &field) {
  ArrayRef<proto::Field> parts = field.messageType->fields;
  const char *place = member.key().raw() - 1;
  StringRef key = keyOf(member);
  size_t start = open(field.number);
  if (!convertScalar({json_type::string, key, key}, parts[0]))
    bytes(misfitOf(parts[0].number), jsonString(key));
  size_t floatsBefore = numFloats;
  JsonValue value = member.value();
  bool isObject = value.type() == json_type::object;
  convertValue(value, parts[1]);
  if (isObject && numFloats != floatsBefore)
    addOrigin(start, textSince(place));
  close(start);
}

void JsonConverter::convertMember(JsonValue value, const proto::Field &field) {
  if (!field.isRepeated())
    return convertValue(value, field);

  bool isMap = field.label == proto::Label::Map;
  if (value.type() != (isMap ? json_type::object : json_type::array)) {
    Token token = pass(value);
    if (token.type != json_type::null)
      checkMisfit(token, field, isMap ? "an object" : "a list");
    return bytes(blankOf(field.number), token.raw);
  }
  size_t before = out.size();
  if (isMap)
    for (simdjson::ondemand::field member : value.get_object())
      convertEntry(member, field);
  else
    for (JsonValue item : value.get_array())
      convertValue(item, field);
  if (out.size() == before)
    bytes(blankOf(field.number), isMap ? "{}" : "[]");
}

void JsonConverter::convertMembers(simdjson::ondemand::object object,
                                   const proto::Message &type) {
  std::bitset<64> seen;
  for (simdjson::ondemand::field member : object) {
    const char *place = member.key().raw() - 1;
    StringRef key = keyOf(member);
    const auto *field = llvm::find_if(
        type.fields, [&](const auto &one) { return isKeyOf(key, one.name); });
    if (field == type.fields.end()) {
      const char *end = pass(member.value()).raw.end();
      bytes(unknownMember, {place, size_t(end - place)});
      continue;
    }
    if (seen[field->number])
      throw JsonMistake{place, "the key " + quote(key) + " occurs twice"};
    seen[field->number] = true;
    convertMember(member.value(), *field);
  }
}

std::string JsonConverter::convert() {
  if (document.type() != json_type::object)
    throw JsonMistake{json.begin(), "expected a JSON object"};
  convertMembers(document.get_object(), dialect.root);
  if (const char *rest = nullptr; !document.current_location().get(rest))
    throw JsonMistake{rest, "not valid JSON: more text follows the object"};
  return std::move(out);
}

static Error errorAt(StringRef json, const char *place, StringRef message) {
  StringRef before = json.take_front(size_t(place - json.data()));
  return formatError("line {}, column {}: {}", before.count('\n') + 1,
                     before.size() - before.rfind('\n'), message);
}

Expected<std::string> tfjs::jsonToWire(StringRef json, size_t slack,
                                       const JsonDialect &dialect) {
  // simdjson reads a little past the end.
  std::string copy;
  if (slack < simdjson::SIMDJSON_PADDING) {
    copy.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    copy.append(json.data(), json.size())
        .append(simdjson::SIMDJSON_PADDING, ' ');
    json = StringRef(copy).take_front(json.size());
  }
  simdjson::padded_string_view padded(json.data(), json.size(),
                                      json.size() + simdjson::SIMDJSON_PADDING);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document;
  auto invalid = [](simdjson::error_code cause) {
    return formatText("not valid JSON: {}", simdjson::error_message(cause));
  };
  if (simdjson::error_code cause = parser.iterate(padded).get(document))
    return makeError(invalid(cause));
  try {
    return JsonConverter(document, json, dialect).convert();
  } catch (const JsonMistake &mistake) {
    return errorAt(json, mistake.place, mistake.message);
  } catch (const simdjson::simdjson_error &error) {
    const char *place = nullptr;
    if (error.error() == simdjson::INCOMPLETE_ARRAY_OR_OBJECT ||
        document.current_location().get(place))
      place = json.end();
    return errorAt(json, place, invalid(error.error()));
  }
}
