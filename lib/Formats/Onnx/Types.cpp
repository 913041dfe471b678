#include "Formats/Onnx/Types.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::onnx;

/// Indexed by DataType. Those that follow have eight bits or fewer.
static constexpr std::array elementTypes = {
    ElementType::Unknown,    ElementType::Float32, ElementType::UInt8,
    ElementType::Int8,       ElementType::UInt16,  ElementType::Int16,
    ElementType::Int32,      ElementType::Int64,   ElementType::String,
    ElementType::Bool,       ElementType::Float16, ElementType::Float64,
    ElementType::UInt32,     ElementType::UInt64,  ElementType::Complex64,
    ElementType::Complex128, ElementType::BFloat16};

ElementType onnx::decodeDataType(uint64_t dataType) {
  return elementTypes[dataType < elementTypes.size() ? dataType : 0];
}

uint64_t onnx::encodeDataType(ElementType type) {
  const auto *found = llvm::find(elementTypes, type);
  return found == elementTypes.end() ? 0
                                     : uint64_t(found - elementTypes.begin());
}

StringRef onnx::valueInfoOf(OutDataAnchor value) {
  Node node = value.node();
  bool isInput = node.is(Trait::Input) && hasSource(node, SourceKind::Input);
  return messageIn(isInput ? node.source() : value.source());
}

static Shape decodeShape(StringRef message) {
  Shape shape = Shape::scalar();
  for (Field dim : wire::fields(message)) {
    if (dim.key != TensorShapeProto::dim)
      continue;
    Field size;
    for (Field field : wire::fields(dim.bytes))
      if (field.key == TensorShapeProto::dimValue ||
          field.key == TensorShapeProto::dimParam)
        size = field;
    if (size.key == TensorShapeProto::dimValue)
      shape.addDim(std::max(size.asInt(), Shape::dynamic));
    else if (size.bytes.empty())
      shape.addDim(Shape::dynamic);
    else
      shape.addSymbolicDim(size.bytes);
  }
  return shape;
}

std::optional<TensorType> onnx::decodeValueInfo(StringRef valueInfo) {
  std::optional<Field> tensor = wire::findField(
      wire::findBytes(valueInfo, ValueInfoProto::type), TypeProto::tensor);
  if (!tensor)
    return std::nullopt;
  std::optional<Field> shape = wire::findField(tensor->bytes, TypeProto::shape);
  return TensorType{decodeDataType(uint64_t(
                        wire::findInt(tensor->bytes, TypeProto::elementType))),
                    shape ? decodeShape(shape->bytes) : Shape()};
}

bool onnx::isCompleteValueInfo(StringRef valueInfo) {
  StringRef type = wire::findBytes(valueInfo, ValueInfoProto::type);
  std::optional<Field> tensor = wire::findField(type, TypeProto::tensor);
  if (!tensor)
    return !type.empty();
  return wire::findInt(tensor->bytes, TypeProto::elementType) != 0 &&
         wire::findField(tensor->bytes, TypeProto::shape);
}

static void encodeShape(wire::Writer &out, const Shape &shape) {
  for (size_t axis = 0; axis < shape.rank(); ++axis)
    out.message(TensorShapeProto::dim, [&] {
      if (int64_t size = shape.dims()[axis]; size >= 0)
        out.varint(TensorShapeProto::dimValue, uint64_t(size));
      else if (!shape.symbol(axis).empty())
        out.bytes(TensorShapeProto::dimParam, shape.symbol(axis));
    });
}

void onnx::writeValueInfo(wire::Writer &out, Key key, StringRef name,
                          StringRef record,
                          const std::optional<TensorType> &type) {
  StringRef message = messageIn(record);
  if (!type && !record.empty() &&
      wire::findBytes(message, ValueInfoProto::name) == name)
    return out.keepAs(key, record);

  // ElementType does not cover all that a file may say.
  StringRef recorded = wire::findBytes(message, ValueInfoProto::type);
  uint64_t dataType = type ? encodeDataType(type->element) : 0;
  if (type && !dataType)
    dataType = uint64_t(wire::findInt(
        wire::findBytes(recorded, TypeProto::tensor), TypeProto::elementType));

  wire::Writer::OpenMessage info = out.open(key);
  out.bytes(ValueInfoProto::name, name);
  if (dataType)
    out.message(ValueInfoProto::type, [&] {
      out.message(TypeProto::tensor, [&] {
        out.varint(TypeProto::elementType, dataType);
        if (type->shape.hasRank())
          out.message(TypeProto::shape, [&] { encodeShape(out, type->shape); });
      });
      if (auto denotation = wire::findField(recorded, TypeProto::denotation))
        out.keep(denotation->record);
    });
  for (Field field : wire::fields(message))
    if (field.key != ValueInfoProto::name &&
        (field.key != ValueInfoProto::type || !dataType))
      out.keep(field.record);
  out.close(info);
}
