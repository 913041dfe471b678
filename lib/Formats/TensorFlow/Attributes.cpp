#include "Formats/TensorFlow/Attributes.h"

#include "Formats/TensorFlow/Schema.h"
#include "Formats/TensorFlow/Tensors.h"

#include "espalier/IR/Node.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

static Attribute decodeValue(StringRef message, unsigned depth);

static NamedAttribute decodeEntry(StringRef entry, unsigned depth) {
  return {attributeName(entry).str(),
          decodeValue(wire::findBytes(entry, MapEntry::value), depth)};
}

static Attribute decodeFunction(StringRef message, unsigned depth) {
  FunctionRef function{wire::findBytes(message, NameAttrList::name).str(), {}};
  for (Field field : wire::fields(message))
    if (field.key == NameAttrList::attr)
      function.attributes.push_back(decodeEntry(field.bytes, depth + 1));
  llvm::sort(function.attributes,
             [](const auto &a, const auto &b) { return a.name < b.name; });
  return function;
}

/// Decodes a field that AttrValue and ListValue share. Gives nothing on
/// failure.
static Attribute decodeItem(const Field &field) {
  switch (field.key) {
  case AttrValue::s:
    return field.bytes;
  case AttrValue::i:
    return field.asInt();
  case AttrValue::f:
    return field.as<float>();
  case AttrValue::b:
    return field.varint != 0;
  case AttrValue::type: {
    ElementType type = decodeDataType(field.varint);
    return type == ElementType::Unknown ? Attribute() : type;
  }
  case AttrValue::shape:
    return decodeShape(field.bytes);
  case AttrValue::tensor: {
    std::optional<Tensor> tensor = decodeTensor(field.bytes);
    return tensor ? std::move(*tensor) : Attribute();
  }
  default:
    return {};
  }
}

static Attribute decodeList(StringRef message, unsigned depth) {
  AttributeList list;
  for (Field field : wire::fields(message)) {
    Key asVarint = varintField(field.number());
    if (field.key == AttrValue::funcInList) {
      list.push_back(decodeFunction(field.bytes, depth));
    } else if (asVarint == AttrValue::i || asVarint == AttrValue::b ||
               asVarint == AttrValue::type) {
      wire::forEachVarint(field, [&](uint64_t value) {
        list.push_back(decodeItem({asVarint, value, {}, {}}));
      });
    } else if (fixed32Field(field.number()) == AttrValue::f &&
               field.key != asVarint && field.bytes.size() % 4 == 0) {
      for (size_t at = 0; at < field.bytes.size(); at += 4)
        list.push_back(
            decodeItem({AttrValue::f, 0, field.bytes.substr(at), {}}));
    } else {
      list.push_back(decodeItem(field));
    }
  }
  bool whole = llvm::all_of(list, std::mem_fn(&Attribute::exists));
  return whole ? Attribute(std::move(list)) : Attribute();
}

static Attribute decodeMember(StringRef message, unsigned depth) {
  constexpr unsigned deepest = 16;
  if (message.empty() || depth > deepest)
    return {};
  Field field = wire::firstField(message);
  if (field.record.size() != message.size())
    return {};
  if (field.key == AttrValue::list)
    return decodeList(field.bytes, depth);
  if (field.key == AttrValue::func)
    return decodeFunction(field.bytes, depth);
  return decodeItem(field);
}

static Attribute decodeValue(StringRef message, unsigned depth) {
  std::optional<Attribute> value =
      wire::tryDecode([&] { return decodeMember(message, depth); });
  if (value && value->exists())
    return std::move(*value);
  return OpaqueValue{message.str()};
}

Attribute tensorflow::decodeAttribute(StringRef message) {
  return decodeValue(message, 0);
}

namespace {

/// Writes one value as the member of an AttrValue, or as an item of its list.
struct ValueEncoder {
  void operator()(std::monostate) const {}
  void operator()(bool value) const { out.varint(AttrValue::b, value); }
  void operator()(int64_t value) const {
    out.varint(AttrValue::i, uint64_t(value));
  }
  void operator()(float value) const { out.fixed32(AttrValue::f, value); }
  void operator()(const std::string &value) const {
    out.bytes(AttrValue::s, value);
  }
  void operator()(ElementType value) const {
    out.varint(AttrValue::type, encodeDataType(value));
  }
  void operator()(const Shape &value) const {
    out.message(AttrValue::shape, [&] { encodeShape(out, value); });
  }
  void operator()(const Tensor &value) const {
    out.message(AttrValue::tensor, [&] { encodeTensor(out, value); });
  }
  void operator()(const FunctionRef &value) const {
    out.message(inList ? AttrValue::funcInList : AttrValue::func, [&] {
      out.bytes(NameAttrList::name, value.name);
      for (const NamedAttribute &attribute : value.attributes)
        encodeAttribute(out, NameAttrList::attr, attribute);
    });
  }
  void operator()(const AttributeList &items) const {
    out.message(AttrValue::list, [&] {
      for (const Attribute &item : items)
        item.visit(ValueEncoder{out, true});
    });
  }
  void operator()(const OpaqueValue &value) const { out.raw(value.bytes); }

  wire::Writer &out;
  bool inList;
};

} // namespace

void tensorflow::encodeAttribute(wire::Writer &out, Key map,
                                 const NamedAttribute &attribute) {
  out.message(map, [&] {
    out.bytes(MapEntry::key, attribute.name);
    out.message(MapEntry::value,
                [&] { attribute.value.visit(ValueEncoder{out, false}); });
  });
}

// The reader has walked each NodeDef and its entries, so these cannot throw.

static StringRef nodeDefOf(Node node) {
  return wire::firstField(node.source()).bytes;
}

Attribute NodeDefDecoder::attribute(Node node, StringRef name) const {
  std::optional<StringRef> entry;
  for (Field field : wire::fields(nodeDefOf(node)))
    if (field.key == NodeDef::attr && attributeName(field.bytes) == name)
      entry = field.bytes;
  return entry ? decodeAttribute(wire::findBytes(*entry, MapEntry::value))
               : Attribute();
}

std::vector<NamedAttribute> NodeDefDecoder::attributes(Node node) const {
  std::vector<NamedAttribute> all;
  for (Field field : wire::fields(nodeDefOf(node)))
    if (field.key == NodeDef::attr)
      all.push_back(decodeEntry(field.bytes, 0));
  return all;
}

StringRef NodeDefDecoder::device(Node node) const {
  return wire::findBytes(nodeDefOf(node), NodeDef::device);
}

std::optional<TensorType> NodeDefDecoder::type(OutDataAnchor value) const {
  if (value.source().empty() || !value.node().is(Trait::Implicit))
    return std::nullopt;
  // The shapes that a function records are those it was traced with, which do
  // not bind its callers.
  return TensorType{
      decodeDataType(uint64_t(wire::findInt(value.source(), ArgDef::type))),
      {}};
}

std::optional<StringRef> NodeDefDecoder::settings(Node node) const {
  StringRef message = nodeDefOf(node);
  for (Field field : wire::fields(message))
    if (field.key == NodeDef::device || field.key == NodeDef::attr)
      return message.drop_front(size_t(field.record.data() - message.data()));
  return StringRef();
}
