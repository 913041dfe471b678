#include "Formats/TensorFlow/Tensors.h"

#include "Formats/TensorFlow/Schema.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

namespace {

/// How a TensorProto lists the values of one DataType.
struct DataTypeInfo {
  ElementType type;
  /// The number of the repeated field.
  uint32_t valueField;
  /// Otherwise the field holds the payload's own bytes.
  bool varints;
};

} // namespace

/// Indexed by DataType.
static constexpr std::array<DataTypeInfo, 24> dataTypes = {{
    {ElementType::Unknown, 0, false},     {ElementType::Float32, 5, false},
    {ElementType::Float64, 6, false},     {ElementType::Int32, 7, true},
    {ElementType::UInt8, 7, true},        {ElementType::Int16, 7, true},
    {ElementType::Int8, 7, true},         {ElementType::String, 8, false},
    {ElementType::Complex64, 9, false},   {ElementType::Int64, 10, true},
    {ElementType::Bool, 11, true},        {ElementType::QInt8, 7, true},
    {ElementType::QUInt8, 7, true},       {ElementType::QInt32, 7, true},
    {ElementType::BFloat16, 13, true},    {ElementType::QInt16, 7, true},
    {ElementType::QUInt16, 7, true},      {ElementType::UInt16, 7, true},
    {ElementType::Complex128, 12, false}, {ElementType::Float16, 13, true},
    {ElementType::Resource, 0, false},    {ElementType::Variant, 0, false},
    {ElementType::UInt32, 16, true},      {ElementType::UInt64, 17, true},
}};

ElementType tensorflow::decodeDataType(uint64_t dataType) {
  return dataTypes[dataType < dataTypes.size() ? dataType : 0].type;
}

uint64_t tensorflow::encodeDataType(ElementType type) {
  const auto *info = llvm::find_if(
      dataTypes, [&](const DataTypeInfo &one) { return one.type == type; });
  return info == dataTypes.end() ? 0 : uint64_t(info - dataTypes.begin());
}

Shape tensorflow::decodeShape(StringRef message) {
  Shape shape = Shape::scalar();
  for (Field field : wire::fields(message)) {
    if (field.key == TensorShapeProto::unknownRank && field.varint)
      return {};
    if (field.key == TensorShapeProto::dim)
      shape.addDim(wire::findInt(field.bytes, TensorShapeProto::dimSize));
  }
  return shape;
}

void tensorflow::encodeShape(wire::Writer &out, const Shape &shape) {
  if (!shape.hasRank())
    out.varint(TensorShapeProto::unknownRank, 1);
  for (int64_t size : shape.dims())
    out.message(TensorShapeProto::dim, [&] {
      if (size != 0)
        out.varint(TensorShapeProto::dimSize, uint64_t(size));
    });
}

static std::optional<Tensor> decodeStrings(const Shape &shape,
                                           ArrayRef<Field> values) {
  // Strings are spelled out, so a short list must not stand for a vast one.
  constexpr int64_t mostRepeats = 1024;
  int64_t count = shape.numElements().value_or(0);
  constexpr int64_t mostRepeatedBytes = 64 << 10;
  int64_t repeats = count - int64_t(values.size());
  auto lastSize = int64_t(values.empty() ? 0 : values.back().bytes.size());
  if (repeats > mostRepeats || repeats * lastSize > mostRepeatedBytes)
    return std::nullopt;
  std::vector<StringRef> strings;
  for (const Field &value : values)
    strings.push_back(value.bytes);
  strings.resize(std::max(strings.size(), size_t(count)),
                 strings.empty() ? StringRef() : strings.back());
  return Tensor::ofStrings(shape.dims(), strings);
}

static Tensor decodeNumbers(TensorType type, const DataTypeInfo &info,
                            ArrayRef<Field> values) {
  if (!info.varints && values.size() == 1 && !values.front().bytes.empty())
    return Tensor::view(std::move(type), values.front().bytes);

  size_t width = byteWidth(info.type);
  std::string bytes;
  for (const Field &value : values) {
    if (!info.varints) {
      bytes += value.bytes;
      continue;
    }
    wire::forEachVarint(value, [&](uint64_t number) {
      if (info.type == ElementType::Bool)
        number = number != 0;
      bytes.append(reinterpret_cast<const char *>(&number), width);
    });
  }
  // A tensor that lists no values is all zeros.
  if (bytes.empty() && type.shape.numElements() != 0)
    bytes.resize(width);
  return {std::move(type), std::move(bytes)};
}

std::optional<Tensor> tensorflow::decodeTensor(StringRef message) {
  auto dataType = uint64_t(wire::findInt(message, TensorProto::dtype));
  TensorType type{decodeDataType(dataType), Shape::scalar()};
  if (type.element == ElementType::Unknown || !dataTypes[dataType].valueField)
    return std::nullopt;
  const DataTypeInfo &info = dataTypes[dataType];

  StringRef content;
  SmallVector<Field, 2> values;
  for (Field field : wire::fields(message)) {
    if (field.key == TensorProto::shape)
      type.shape = decodeShape(field.bytes);
    else if (field.key == TensorProto::content)
      content = field.bytes;
    else if (field.number() == info.valueField)
      values.push_back(field);
    else if (field.key != TensorProto::dtype &&
             field.key != TensorProto::version)
      return std::nullopt;
  }

  std::optional<int64_t> count = type.shape.numElements();
  if (!count)
    return std::nullopt;
  std::optional<Tensor> tensor;
  if (content.empty())
    tensor = type.element == ElementType::String
                 ? decodeStrings(type.shape, values)
                 : decodeNumbers(std::move(type), info, values);
  else if (content.size() == llvm::SaturatingMultiply<uint64_t>(
                                 uint64_t(*count), byteWidth(type.element)))
    tensor = Tensor::view(std::move(type), content);
  return tensor && tensor->isWellFormed() ? std::move(tensor) : std::nullopt;
}

void tensorflow::encodeTensor(wire::Writer &out, const Tensor &tensor) {
  uint64_t dataType = encodeDataType(tensor.elementType());
  out.varint(TensorProto::dtype, dataType);
  out.message(TensorProto::shape, [&] { encodeShape(out, tensor.shape()); });

  StringRef bytes = tensor.bytes();
  size_t width = byteWidth(tensor.elementType());
  if (tensor.elementType() == ElementType::String) {
    for (StringRef value : tensor.strings())
      out.bytes(TensorProto::stringVal, value);
    return;
  }
  if (bytes.empty() || width == 0)
    return;
  if (bytes.size() > width &&
      bytes.size() / width == size_t(tensor.numElements()))
    return out.bytes(TensorProto::content, bytes);

  // Only the lists repeat their last value, and some tools read a scalar from
  // nowhere else.
  const DataTypeInfo &info = dataTypes[dataType];
  if (!info.varints)
    return out.bytes(bytesField(info.valueField), bytes);
  bool isSigned =
      isSignedInteger(info.type) ||
      (info.type >= ElementType::QInt8 && info.type <= ElementType::QInt32);
  for (; !bytes.empty(); bytes = bytes.drop_front(width)) {
    uint64_t number = 0;
    std::memcpy(&number, bytes.data(), width);
    out.varint(varintField(info.valueField),
               isSigned
                   ? uint64_t(llvm::SignExtend64(number, unsigned(8 * width)))
                   : number);
  }
}
