#include "Formats/Onnx/Tensors.h"

#include "Formats/Onnx/Types.h"

#include "llvm/Support/MathExtras.h"

using namespace espalier;
using namespace espalier::onnx;

static Shape decodeDims(StringRef message, Key key) {
  Shape shape = Shape::scalar();
  for (Field field : wire::fields(message))
    if (field.key == key || field.key == bytesField(key >> 3))
      wire::forEachVarint(field, [&](uint64_t size) {
        shape.addDim(std::max(int64_t(size), Shape::dynamic));
      });
  return shape;
}

TensorType onnx::decodeTensorType(StringRef message) {
  return {
      decodeDataType(uint64_t(wire::findInt(message, TensorProto::dataType))),
      decodeDims(message, TensorProto::dims)};
}

std::optional<EncodedTensor> EncodedTensor::inAttribute(StringRef attribute) {
  std::optional<EncodedTensor> found;
  for (Field field : wire::fields(attribute))
    if (field.key == AttributeProto::t ||
        field.key == AttributeProto::sparseTensor)
      found = {field.bytes, field.key == AttributeProto::sparseTensor};
  return found;
}

TensorType EncodedTensor::type() const {
  TensorType type = decodeTensorType(values());
  if (isSparse)
    type.shape = decodeDims(message, SparseTensorProto::dims);
  return type;
}

std::optional<uint64_t> onnx::payloadSize(const TensorType &type) {
  std::optional<int64_t> count = type.shape.numElements();
  if (!count || byteWidth(type.element) == 0)
    return std::nullopt;
  return llvm::SaturatingMultiply<uint64_t>(uint64_t(*count),
                                            byteWidth(type.element));
}

namespace {

/// The repeated field that lists the values of one element type.
struct ValueList {
  uint32_t number;
  /// Otherwise the field holds the payload's own bytes.
  bool varints;
};

} // namespace

static ValueList valueListOf(ElementType type) {
  switch (type) {
  case ElementType::Float32:
  case ElementType::Complex64:
    return {4, false};
  case ElementType::Int64:
    return {7, true};
  case ElementType::Float64:
  case ElementType::Complex128:
    return {10, false};
  case ElementType::UInt32:
  case ElementType::UInt64:
    return {11, true};
  default:
    return {5, true};
  }
}

static Tensor decodeListedNumbers(StringRef message, TensorType type,
                                  uint64_t size) {
  ValueList list = valueListOf(type.element);
  size_t width = byteWidth(type.element);
  std::string bytes;
  for (Field field : wire::fields(message)) {
    if (field.number() != list.number)
      continue;
    if (!list.varints && bytes.empty() && field.bytes.size() == size)
      return Tensor::view(std::move(type), field.bytes);
    if (!list.varints) {
      bytes += field.bytes;
      continue;
    }
    wire::forEachVarint(field, [&](uint64_t number) {
      if (type.element == ElementType::Bool)
        number = number != 0;
      bytes.append(reinterpret_cast<const char *>(&number), width);
    });
  }
  return {std::move(type), std::move(bytes)};
}

static std::optional<Tensor> decodeStrings(StringRef message,
                                           const Shape &shape) {
  std::vector<StringRef> strings;
  for (Field field : wire::fields(message))
    if (field.key == TensorProto::stringData)
      strings.push_back(field.bytes);
  if (shape.numElements() != int64_t(strings.size()))
    return std::nullopt;
  return Tensor::ofStrings(shape.dims(), strings);
}

std::optional<Tensor> onnx::decodeTensor(StringRef message,
                                         const PayloadIndex &external) {
  std::optional<StringRef> raw;
  for (Field field : wire::fields(message)) {
    if (field.key == TensorProto::segment)
      return std::nullopt;
    if (field.key == TensorProto::rawData)
      raw = field.bytes;
  }
  if (const PayloadIndex::Entry *entry = external.firstIn(message))
    raw = entry->payload;

  TensorType type = decodeTensorType(message);
  if (type.element == ElementType::String)
    return decodeStrings(message, type.shape);
  std::optional<uint64_t> size = payloadSize(type);
  if (!size)
    return std::nullopt;
  Tensor tensor = raw ? Tensor::view(std::move(type), *raw)
                      : decodeListedNumbers(message, std::move(type), *size);
  if (tensor.bytes().size() != *size)
    return std::nullopt;
  return tensor;
}

/// The place of value `index` among the elements of `shape`, if it has one.
/// `indices` holds either that place or the coordinates.
static std::optional<int64_t> placeOf(const Tensor &indices, int64_t index,
                                      const Shape &shape) {
  int64_t count = *shape.numElements();
  ArrayRef<int64_t> limits =
      indices.shape().rank() == 1 ? ArrayRef<int64_t>(count) : shape.dims();
  int64_t next = index * int64_t(limits.size());
  int64_t place = 0;
  for (int64_t limit : limits) {
    int64_t coordinate =
        next < indices.numElements() ? indices.at<int64_t>(next++) : -1;
    if (coordinate < 0 || coordinate >= limit || count == 0)
      return std::nullopt;
    place = place * limit + coordinate;
  }
  return place;
}

std::optional<Tensor> onnx::decodeSparseTensor(StringRef message) {
  constexpr uint64_t largestSpelledOut = 1 << 20;
  EncodedTensor sparse{message, true};
  TensorType type = sparse.type();
  std::optional<uint64_t> size = payloadSize(type);
  std::optional<Tensor> values = decodeTensor(sparse.values(), {});
  std::optional<Tensor> indices =
      decodeTensor(wire::findBytes(message, SparseTensorProto::indices), {});
  if (!size || *size > largestSpelledOut || !values || !indices ||
      indices->elementType() != ElementType::Int64)
    return std::nullopt;

  std::string bytes(*size, '\0');
  for (int64_t index = 0; index < values->numElements(); ++index) {
    std::optional<int64_t> place = placeOf(*indices, index, type.shape);
    if (!place)
      return std::nullopt;
    StringRef element = values->elementBytes(index);
    bytes.replace(size_t(*place) * element.size(), element.size(), element);
  }
  return Tensor(std::move(type), std::move(bytes));
}
