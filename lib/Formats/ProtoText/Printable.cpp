/// \file
/// Finds what text cannot carry, which libprotobuf would drop without a word.

#include "Formats/ProtoText/ProtoText.h"
#include "Formats/Wire.h"
#include "Support/Format.h"

#include <bit>
#include <cmath>

using namespace espalier;
using namespace espalier::proto;

namespace {

class PrintableCheck {
public:
  /// Returns false at the first problem. Recurses at most maxNesting deep.
  bool accepts(StringRef message, const Message &schema, unsigned depth);

  std::string problem;
  uint64_t lostPayloads = 0;

private:
  void noteContext(StringRef message, const Message &schema);
};

} // namespace

/// The key of a field that holds one value.
static wire::Key keyOf(const Field &field) {
  switch (field.kind) {
  case Kind::String:
  case Kind::Bytes:
  case Kind::Message:
    return wire::bytesField(field.number);
  case Kind::Fixed64:
  case Kind::Double:
    return wire::fixed64Field(field.number);
  case Kind::Float:
    return wire::fixed32Field(field.number);
  default:
    return wire::varintField(field.number);
  }
}

static bool fitsKey(const Field &field, wire::Key key) {
  return key == keyOf(field) ||
         (field.isRepeated() && key == wire::bytesField(field.number));
}

/// Text has "nan" and "-nan" only.
template <typename Float, typename Bits>
static uint64_t countNanPayloads(StringRef values) {
  uint64_t count = 0;
  for (; values.size() >= sizeof(Float);
       values = values.substr(sizeof(Float))) {
    Float value;
    std::memcpy(&value, values.begin(), sizeof(Float));
    count += std::isnan(value) &&
             std::bit_cast<Bits>(std::fabs(value)) !=
                 std::bit_cast<Bits>(std::numeric_limits<Float>::quiet_NaN());
  }
  return count;
}

void PrintableCheck::noteContext(StringRef message, const Message &schema) {
  const Field &first = schema.fields.front();
  if (first.name == "name" && problem.size() < 200)
    problem += formatText(", in {} {}", schema.name,
                          quote(wire::findBytes(message, keyOf(first))));
}

bool PrintableCheck::accepts(StringRef message, const Message &schema,
                             unsigned depth) {
  if (depth > maxNesting) {
    problem = formatText("messages nested more than {} deep", maxNesting);
    return false;
  }
  for (wire::Field value : wire::fields(message)) {
    const Field *field = schema.find(value.number());
    if (!field || !fitsKey(*field, value.key))
      problem =
          formatText("the unknown field {} of {}", value.number(), schema.name);
    else if (field->kind == Kind::Float)
      lostPayloads += countNanPayloads<float, uint32_t>(value.bytes);
    else if (field->kind == Kind::Double)
      lostPayloads += countNanPayloads<double, uint64_t>(value.bytes);
    if (!problem.empty() ||
        (field->messageType &&
         !accepts(value.bytes, *field->messageType, depth + 1))) {
      noteContext(message, schema);
      return false;
    }
  }
  return true;
}

Error proto::checkPrintable(StringRef message, const Message &schema,
                            const WarningHandler &warn) {
  if (message.size() > wire::maxMessageSize)
    return formatError("the {} would be larger than 2 GB", schema.name);
  PrintableCheck check;
  if (!check.accepts(message, schema, 0))
    return makeError("protobuf text cannot carry " + check.problem);
  if (check.lostPayloads != 0)
    warn("protobuf text keeps only the sign, not the payload, of " +
         counted(check.lostPayloads, "NaN"));
  return Error::success();
}
