#include "Formats/Tfjs/ProtoJson.h"
#include "Support/Compat.h"
#include "Support/Format.h"

#include "espalier/Support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

#include <bitset>
#include <cmath>

using namespace espalier;
using namespace espalier::tfjs;
using proto::Kind;

namespace {

class JsonPrinter {
public:
  JsonPrinter(const JsonDialect &dialect, StringRef origins, Rope &out)
      : dialect(dialect), origins(origins), out(out) {}

  void printMessage(StringRef message, const proto::Message &type);
  void flush();

private:
  bool copyOrigin(StringRef message);
  void printKey(const proto::Field &field);
  void printMember(StringRef records, const proto::Field &field);
  void printEntry(StringRef entry, const proto::Message &type);
  void printValues(const wire::Field &record, const proto::Field &field);
  void printInteger(uint64_t value, const proto::Field &field);
  template <typename T>
  void printFloats(StringRef packed);

  /// Starts a member or an item.
  void separate() {
    if (!std::exchange(atFirst, false))
      text += ',';
  }
  void open(char bracket) {
    text += bracket;
    atFirst = true;
  }
  void close(char bracket) {
    text += bracket;
    atFirst = false;
  }

  const JsonDialect &dialect;
  StringRef origins;
  Rope &out;
  /// Not yet in `out`.
  std::string text;
  bool atFirst = true;
  /// The text last borrowed, if `out` ends with it.
  StringRef copied;
};

} // namespace

void JsonPrinter::flush() {
  out.copy(text);
  text.clear();
  copied = {};
}

bool JsonPrinter::copyOrigin(StringRef message) {
  // A key of two bytes and a length of one come before it.
  constexpr size_t recordSize = 3 + sizeof(Origin);
  if (message.size() < recordSize)
    return false;
  Origin origin{};
  std::memcpy(&origin, message.end() - sizeof(Origin), sizeof(Origin));
  StringRef original = origins.substr(origin.offset, origin.size);
  if (original.empty() || xxHash(message.drop_back(recordSize)) != origin.hash)
    return false;

  // Neighbours become one range, which can go from file to file.
  StringRef gap;
  if (!copied.empty() && copied.end() < original.begin())
    gap = {copied.end(), size_t(original.begin() - copied.end())};
  if (text == "," && gap.trim() == ",") {
    text.clear();
    out.borrow(gap);
  } else {
    flush();
  }
  out.borrow(original);
  copied = original;
  return true;
}

void JsonPrinter::printInteger(uint64_t value, const proto::Field &field) {
  separate();
  const proto::Enumerator *named =
      field.enumType ? field.enumType->find(int64_t(value)) : nullptr;
  if (named)
    text += jsonString(named->name);
  else if (field.kind == Kind::Bool)
    text += value ? "true" : "false";
  else if (field.kind == Kind::Int64)
    text += formatText("\"{}\"", int64_t(value));
  else if (field.kind == Kind::UInt64)
    text += formatText("\"{}\"", value);
  else
    text += std::to_string(int64_t(value));
}

template <typename T>
void JsonPrinter::printFloats(StringRef packed) {
  for (; packed.size() >= sizeof(T); packed = packed.drop_front(sizeof(T))) {
    T value;
    std::memcpy(&value, packed.begin(), sizeof(T));
    separate();
    if (std::isnan(value))
      text += "\"NaN\"";
    else if (std::isinf(value))
      text += value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
    else // As a double, which is what JavaScript will take it for.
      text += formatText("{}", double(value));
  }
}

/// Prints one value, or those of a packed list.
void JsonPrinter::printValues(const wire::Field &record,
                              const proto::Field &field) {
  if (record.number() != field.number) {
    separate();
    text += record.bytes;
    return;
  }
  switch (field.kind) {
  case Kind::Message:
    separate();
    return field.label == proto::Label::Map
               ? printEntry(record.bytes, *field.messageType)
               : printMessage(record.bytes, *field.messageType);
  case Kind::String:
  case Kind::Bytes:
    separate();
    text += field.kind == Kind::String
                ? jsonString(record.bytes)
                : jsonString(llvm::encodeBase64(record.bytes));
    return;
  case Kind::Float:
    return printFloats<float>(record.bytes);
  case Kind::Double:
    return printFloats<double>(record.bytes);
  default:
    wire::forEachVarint(record,
                        [&](uint64_t value) { printInteger(value, field); });
  }
}

/// The field that `record` gives a value or a blank for, if any.
static const proto::Field *fieldOf(const wire::Field &record,
                                   const proto::Message &type) {
  const auto *found = llvm::find_if(type.fields, [&](const auto &field) {
    return record.number() == field.number ||
           record.key == misfitOf(field.number) ||
           record.key == blankOf(field.number);
  });
  return found == type.fields.end() ? nullptr : found;
}

void JsonPrinter::printEntry(StringRef entry, const proto::Message &type) {
  if (copyOrigin(entry))
    return;
  const proto::Field &keyField = type.fields[0];
  std::string key = keyField.kind == Kind::String ? "\"\"" : "\"0\"";
  std::optional<wire::Field> value;
  for (wire::Field record : wire::fields(entry)) {
    if (record.key == wire::bytesField(keyField.number))
      key = jsonString(record.bytes);
    else if (record.key == wire::varintField(keyField.number))
      key = formatText("\"{}\"", record.varint);
    else if (record.key == misfitOf(keyField.number))
      key = record.bytes;
    else if (fieldOf(record, type))
      value = record;
  }
  text += key;
  open(':');
  if (value)
    return printValues(*value, type.fields[1]);
  separate();
  text += "null";
}

void JsonPrinter::printKey(const proto::Field &field) {
  separate();
  text += '"';
  text += llvm::convertToCamelFromSnakeCase(field.name);
  text += '"';
}

/// `records` runs from the field's first record to the end of its message.
void JsonPrinter::printMember(StringRef records, const proto::Field &field) {
  printKey(field);
  open(':');

  bool isMap = field.label == proto::Label::Map;
  wire::Field last = wire::firstField(records);
  bool opened = false;
  for (wire::Field record : wire::fields(records)) {
    if (record.number() != field.number && record.key != misfitOf(field.number))
      continue;
    last = record;
    if (!field.isRepeated())
      continue;
    if (!std::exchange(opened, true))
      open(isMap ? '{' : '[');
    printValues(record, field);
  }
  if (opened)
    close(isMap ? '}' : ']');
  else
    printValues(last, field);
}

void JsonPrinter::printMessage(StringRef message, const proto::Message &type) {
  if (copyOrigin(message))
    return;
  open('{');
  std::bitset<64> printed;
  for (wire::Field record : wire::fields(message)) {
    if (record.key == unknownMember) {
      separate();
      text += record.bytes;
    } else if (const proto::Field *field = fieldOf(record, type);
               field && !printed[field->number]) {
      printed[field->number] = true;
      printMember(message.substr(size_t(record.record.data() - message.data())),
                  *field);
    }
  }
  for (const RequiredList &list : dialect.required)
    if (list.message == type.name && !printed[list.field]) {
      printKey(*type.find(list.field));
      text += ":[]";
    }
  close('}');
  if (constexpr size_t mostPending = 64 << 10; text.size() > mostPending)
    flush();
}

void tfjs::wireToJson(StringRef message, const JsonDialect &dialect,
                      StringRef origins, Rope &out) {
  JsonPrinter printer(dialect, origins, out);
  printer.printMessage(message, dialect.root);
  printer.flush();
}
