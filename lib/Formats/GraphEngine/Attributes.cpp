#include "Formats/GraphEngine/Attributes.h"

#include "Formats/GraphEngine/Descriptors.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::ge;

static std::optional<Tensor> decodeTensor(StringRef message) {
  TensorType type = decodeDescriptor(wire::findBytes(message, TensorDef::desc));
  StringRef data = wire::findBytes(message, TensorDef::data);
  std::optional<int64_t> count = type.shape.numElements();
  unsigned width = byteWidth(type.element);
  if (!count || width == 0)
    return std::nullopt;
  if (data.size() % width == 0 && data.size() / width == uint64_t(*count))
    return Tensor::view(std::move(type), data);
  return std::nullopt;
}

/// Gives nothing for a list that an Attribute cannot hold exactly.
static Attribute decodeList(StringRef message) {
  AttributeList list;
  for (wire::Field field : wire::fields(message)) {
    switch (field.key) {
    case AttrDef::s:
      list.emplace_back(field.bytes);
      break;
    case ListValue::packedInts:
      wire::forEachVarint(
          field, [&](uint64_t value) { list.emplace_back(int64_t(value)); });
      break;
    case ListValue::packedBools:
      wire::forEachVarint(
          field, [&](uint64_t value) { list.emplace_back(value != 0); });
      break;
    case ListValue::packedFloats:
      for (; !field.bytes.empty(); field.bytes = field.bytes.substr(4))
        list.emplace_back(field.as<float>());
      break;
    case ListValue::type:
      break;
    default:
      return {};
    }
  }
  return list;
}

static Attribute decodeMember(const wire::Field &member) {
  switch (member.key) {
  case AttrDef::s:
    return member.bytes;
  case AttrDef::i:
    return member.asInt();
  case AttrDef::f:
    return member.as<float>();
  case AttrDef::b:
    return member.varint != 0;
  case AttrDef::list:
    return decodeList(member.bytes);
  case AttrDef::t: {
    std::optional<Tensor> tensor = decodeTensor(member.bytes);
    return tensor ? std::move(*tensor) : Attribute();
  }
  default:
    return {};
  }
}

static Attribute decodeAttribute(StringRef message) {
  Attribute value =
      message.empty() ? Attribute() : decodeMember(wire::firstField(message));
  return value.exists() ? std::move(value) : OpaqueValue{message.str()};
}

namespace {

/// Writes one value as the member of an AttrDef. Returns false if there is none
/// for it.
struct MemberEncoder {
  template <typename Other>
  bool operator()(const Other &) const {
    return false;
  }
  bool operator()(bool value) const {
    out.varint(AttrDef::b, value);
    return true;
  }
  bool operator()(int64_t value) const {
    out.varint(AttrDef::i, uint64_t(value));
    return true;
  }
  bool operator()(float value) const {
    out.fixed32(AttrDef::f, value);
    return true;
  }
  bool operator()(const std::string &value) const {
    out.bytes(AttrDef::s, value);
    return true;
  }
  bool operator()(const OpaqueValue &value) const {
    out.raw(value.bytes);
    return true;
  }
  bool operator()(const Shape &value) const {
    return value.hasRank() && Attribute::ints(value.dims()).visit(*this);
  }
  bool operator()(const Tensor &value) const;
  bool operator()(const AttributeList &items) const;

  wire::Writer &out;
  /// The lists that name ports record no type.
  bool typesLists;
};

} // namespace

bool MemberEncoder::operator()(const Tensor &value) const {
  uint64_t width = byteWidth(value.elementType());
  if (width == 0 ||
      uint64_t(value.numElements()) > wire::maxMessageSize / width)
    return false;
  out.message(AttrDef::t, [&] {
    out.bytes(TensorDef::desc, makeDescriptor(value.type()));
    out.bytes(TensorDef::data, value.denseBytes());
  });
  return true;
}

static ListValue::Type listTypeOf(const Attribute &item) {
  if (item.getIf<std::string>())
    return ListValue::Strings;
  if (item.getIf<int64_t>())
    return ListValue::Ints;
  if (item.getIf<float>())
    return ListValue::Floats;
  return item.getIf<bool>() ? ListValue::Bools : ListValue::None;
}

bool MemberEncoder::operator()(const AttributeList &items) const {
  ListValue::Type type = items.empty() ? ListValue::Ints : listTypeOf(items[0]);
  if (type == ListValue::None || llvm::any_of(items, [&](const auto &item) {
        return listTypeOf(item) != type;
      }))
    return false;
  out.message(AttrDef::list, [&] {
    for (const Attribute &item : items)
      item.visit(*this);
    if (typesLists)
      out.varint(ListValue::type, type);
  });
  return true;
}

std::optional<std::string>
ge::encodeAttribute(const NamedAttribute &attribute) {
  StringRef name = attribute.name;
  bool namesPorts = name == inputNames || name == inputIndices ||
                    name == outputNames || name == outputIndices ||
                    name == "_opt_input";
  bool encoded = false;
  std::string message = encodeFields([&](wire::Writer &out) {
    encoded = attribute.value.visit(MemberEncoder{out, !namesPorts});
  });
  return encoded ? std::optional(std::move(message)) : std::nullopt;
}

/// Whether `node` is a constant whose values the dump leaves out.
static bool isWeightless(Node node) {
  if (!node.is(Trait::Constant))
    return false;
  StringRef value = findAttr(node.source(), OpDef::attr, "value").value_or("");
  return wire::findBytes(wire::findBytes(value, AttrDef::t), TensorDef::data)
      .empty();
}

static OpaqueValue gatherOtherFields(Node node) {
  OpaqueValue gathered;
  for (wire::Field field : wire::fields(node.source())) {
    // Only its name tells such a constant from another.
    bool isIdentity = field.key == OpDef::name && isWeightless(node);
    bool isNameList =
        field.key >= OpDef::firstNameList && field.key <= OpDef::lastNameList;
    if (isIdentity || (field.key > OpDef::attr && field.key != OpDef::id &&
                       field.key != OpDef::subgraphName && !isNameList))
      gathered.bytes += field.record;
  }
  return gathered;
}

std::string ge::otherFieldsOf(Node node) {
  return node.attr(otherFieldsAttribute)
      .as<OpaqueValue>()
      .value_or(OpaqueValue())
      .bytes;
}

Attribute OpDefDecoder::attribute(Node node, StringRef name) const {
  if (name == otherFieldsAttribute)
    return gatherOtherFields(node);
  std::optional<StringRef> value = findAttr(node.source(), OpDef::attr, name);
  return value ? decodeAttribute(*value) : Attribute();
}

std::vector<NamedAttribute> OpDefDecoder::attributes(Node node) const {
  std::vector<NamedAttribute> all;
  for (StringRef entry : findAll(node.source(), OpDef::attr))
    all.push_back({wire::findBytes(entry, AttrEntry::key).str(),
                   decodeAttribute(wire::findBytes(entry, AttrEntry::value))});
  all.push_back({otherFieldsAttribute.str(), gatherOtherFields(node)});
  return all;
}

std::optional<TensorType> OpDefDecoder::type(OutDataAnchor value) const {
  std::optional<std::string> descriptor = recordedDescriptor(value);
  if (!descriptor)
    return std::nullopt;
  return decodeDescriptor(*descriptor);
}
