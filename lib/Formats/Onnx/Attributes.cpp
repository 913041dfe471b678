#include "Formats/Onnx/Attributes.h"

#include "Formats/Onnx/Types.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

bool onnx::holdsGraphs(StringRef attribute) {
  return llvm::any_of(wire::fields(attribute), isGraphField);
}

static bool isLoadedInitializer(Node node) {
  return hasSource(node, SourceKind::Tensor) ||
         hasSource(node, SourceKind::SparseTensor);
}

static EncodedTensor loadedInitializer(Node node) {
  return {messageIn(node.source()), hasSource(node, SourceKind::SparseTensor)};
}

/// Calls `visit` with the name and the bytes of each attribute in the source.
template <typename Visit>
static void forEachAttribute(Node node, Visit visit) {
  if (hasSource(node, SourceKind::Node))
    for (Field field : wire::fields(messageIn(node.source())))
      if (field.key == NodeProto::attribute)
        visit(attributeName(field.bytes), field.bytes);
}

std::optional<EncodedTensor> onnx::encodedValueOf(Node constant) {
  auto isValue = [](StringRef name) {
    return name == denseValue || name == sparseValue;
  };
  bool isEdited = false;
  for (const NamedAttribute &edit : constant.editedAttrs()) {
    isEdited |= isValue(edit.name);
    if (const auto *opaque = edit.value.getIf<OpaqueValue>();
        opaque && isValue(edit.name))
      return EncodedTensor::inAttribute(opaque->bytes);
  }
  if (isEdited)
    return std::nullopt;
  if (isLoadedInitializer(constant))
    return loadedInitializer(constant);
  std::optional<EncodedTensor> found;
  forEachAttribute(constant, [&](StringRef name, StringRef attribute) {
    if (isValue(name))
      found = EncodedTensor::inAttribute(attribute);
  });
  return found;
}

static bool isList(AttributeType type) {
  return type >= AttributeType::Floats && type <= AttributeType::Tensors;
}

/// Appends the values in `field` and returns the type that it is for, or
/// Undefined if no Attribute can hold them.
static AttributeType decodeValues(const Field &field, AttributeList &values,
                                  const PayloadIndex &external) {
  switch (field.key) {
  case AttributeProto::f:
    values.emplace_back(field.as<float>());
    return AttributeType::Float;
  case AttributeProto::floats:
  case AttributeProto::packedFloats:
    for (Field rest = field; rest.bytes.size() >= sizeof(float);
         rest.bytes = rest.bytes.drop_front(sizeof(float)))
      values.emplace_back(rest.as<float>());
    return AttributeType::Floats;
  case AttributeProto::i:
    values.emplace_back(field.asInt());
    return AttributeType::Int;
  case AttributeProto::ints:
  case AttributeProto::packedInts:
    wire::forEachVarint(field,
                        [&](uint64_t number) { values.emplace_back(number); });
    return AttributeType::Ints;
  case AttributeProto::s:
  case AttributeProto::strings:
    values.emplace_back(field.bytes);
    return field.key == AttributeProto::s ? AttributeType::String
                                          : AttributeType::Strings;
  case AttributeProto::t:
  case AttributeProto::tensors:
    if (std::optional<Tensor> tensor = decodeTensor(field.bytes, external)) {
      values.emplace_back(std::move(*tensor));
      return field.key == AttributeProto::t ? AttributeType::Tensor
                                            : AttributeType::Tensors;
    }
    return AttributeType::Undefined;
  default:
    return AttributeType::Undefined;
  }
}

Attribute onnx::decodeExactly(StringRef attribute,
                              const PayloadIndex &external) {
  auto declared = uint64_t(wire::findInt(attribute, AttributeProto::type));
  if (declared > uint64_t(AttributeType::Tensors))
    return {};
  auto type = AttributeType(declared);
  AttributeList values;
  for (Field field : wire::fields(attribute)) {
    if (field.key == AttributeProto::name ||
        field.key == AttributeProto::type ||
        field.key == AttributeProto::docString)
      continue;
    AttributeType held = decodeValues(field, values, external);
    // The first IR version did not declare types.
    type = type == AttributeType::Undefined ? held : type;
    if (held != type || held == AttributeType::Undefined)
      return {};
  }
  if (isList(type))
    return values;
  if (!values.empty())
    return std::move(values.back());
  // A writer that follows proto3 leaves out a zero.
  return type == AttributeType::Int      ? Attribute(0)
         : type == AttributeType::Float  ? Attribute(0.0F)
         : type == AttributeType::String ? Attribute("")
                                         : Attribute();
}

Attribute Decoder::decode(StringRef attribute) const {
  Attribute exact = wire::tryDecode([&] {
                      return decodeExactly(attribute, external);
                    }).value_or(Attribute());
  if (exact.exists())
    return exact;
  Rope opaque;
  TensorWriter tensors(opaque, external);
  for (Field field : wire::fields(attribute))
    if (field.key != AttributeProto::name)
      tensors.keep(field.record);
  return OpaqueValue{opaque.str()};
}

NamedAttribute Decoder::decodeInitializer(Node node) const {
  EncodedTensor encoded = loadedInitializer(node);
  std::string name = (encoded.isSparse ? sparseValue : denseValue).str();
  if (!encoded.isSparse)
    if (auto tensor = wire::tryDecode(
            [&] { return decodeTensor(encoded.message, external); });
        tensor && *tensor)
      return {name, std::move(**tensor)};

  Rope opaque;
  TensorWriter(opaque, external)
      .keepNamed(encoded.isSparse ? AttributeProto::sparseTensor
                                  : AttributeProto::t,
                 encoded, {});
  wire::Writer(opaque).varint(AttributeProto::type,
                              uint64_t(encoded.isSparse
                                           ? AttributeType::SparseTensor
                                           : AttributeType::Tensor));
  return {name, OpaqueValue{opaque.str()}};
}

// The reader has been through the fields of every attribute and tensor, so only
// what lies deeper can be malformed.

Attribute Decoder::attribute(Node node, StringRef name) const {
  if (isLoadedInitializer(node))
    return name == (loadedInitializer(node).isSparse ? sparseValue : denseValue)
               ? decodeInitializer(node).value
               : Attribute();
  StringRef found;
  forEachAttribute(node, [&](StringRef other, StringRef attribute) {
    found = other == name ? attribute : found;
  });
  return found.empty() || holdsGraphs(found) ? Attribute() : decode(found);
}

std::vector<NamedAttribute> Decoder::attributes(Node node) const {
  if (isLoadedInitializer(node))
    return {decodeInitializer(node)};
  std::vector<NamedAttribute> all;
  forEachAttribute(node, [&](StringRef name, StringRef attribute) {
    if (!holdsGraphs(attribute))
      all.push_back({name.str(), decode(attribute)});
  });
  return all;
}

std::optional<TensorType> Decoder::type(OutDataAnchor value) const {
  return wire::tryDecode([&] { return decodeValueInfo(valueInfoOf(value)); })
      .value_or(std::nullopt);
}

/// ONNX spells a flag and an element type as integers.
static std::optional<int64_t> asInteger(const Attribute &value) {
  if (const auto *flag = value.getIf<bool>())
    return *flag;
  if (const auto *type = value.getIf<ElementType>();
      type && encodeDataType(*type))
    return int64_t(encodeDataType(*type));
  return value.as<int64_t>();
}

namespace {

struct ValueEncoder {
  /// These return the type that was written, or Undefined if there is none.
  AttributeType encode(const Attribute &value) const;
  AttributeType encodeItem(const Attribute &value, bool inList) const;

  wire::Writer &out;
  TensorWriter &tensors;
  Lifetime lifetime;
  StringRef replacedTensor;
};

} // namespace

AttributeType ValueEncoder::encodeItem(const Attribute &value,
                                       bool inList) const {
  if (std::optional<int64_t> number = asInteger(value)) {
    out.varint(inList ? AttributeProto::ints : AttributeProto::i,
               uint64_t(*number));
    return inList ? AttributeType::Ints : AttributeType::Int;
  }
  if (const auto *number = value.getIf<float>()) {
    out.fixed32(inList ? AttributeProto::floats : AttributeProto::f, *number);
    return inList ? AttributeType::Floats : AttributeType::Float;
  }
  if (const auto *text = value.getIf<std::string>()) {
    out.bytes(inList ? AttributeProto::strings : AttributeProto::s, *text);
    return inList ? AttributeType::Strings : AttributeType::String;
  }
  const auto *tensor = value.getIf<Tensor>();
  if (!tensor || !TensorWriter::canWrite(*tensor))
    return AttributeType::Undefined;
  tensors.write(inList ? AttributeProto::tensors : AttributeProto::t, *tensor,
                lifetime, replacedTensor);
  return inList ? AttributeType::Tensors : AttributeType::Tensor;
}

AttributeType ValueEncoder::encode(const Attribute &value) const {
  if (const auto *shape = value.getIf<Shape>(); shape && shape->hasRank()) {
    for (int64_t size : shape->dims())
      out.varint(AttributeProto::ints, uint64_t(size));
    return AttributeType::Ints;
  }
  const auto *list = value.getIf<AttributeList>();
  if (!list)
    return encodeItem(value, /*inList=*/false);
  std::optional<AttributeType> type;
  for (const Attribute &item : *list) {
    AttributeType held = encodeItem(item, /*inList=*/true);
    if (type && held != *type)
      return AttributeType::Undefined;
    type = held;
  }
  return type.value_or(AttributeType::Ints);
}

bool onnx::encodeAttribute(wire::Writer &out, TensorWriter &tensors,
                           const NamedAttribute &attribute, Lifetime lifetime,
                           StringRef replaced) {
  bool encoded = true;
  out.message(NodeProto::attribute, [&] {
    out.bytes(AttributeProto::name, attribute.name);
    if (const auto *opaque = attribute.value.getIf<OpaqueValue>()) {
      encoded = wire::tryDecode([&] {
                  return attributeName(opaque->bytes).empty();
                }).value_or(false);
      return out.raw(opaque->bytes);
    }
    ValueEncoder encoder{out, tensors, lifetime,
                         wire::findBytes(replaced, AttributeProto::t)};
    AttributeType type = encoder.encode(attribute.value);
    if (auto comment = wire::findField(replaced, AttributeProto::docString))
      out.keep(comment->record);
    out.varint(AttributeProto::type, uint64_t(type));
    encoded = type != AttributeType::Undefined;
  });
  return encoded;
}
