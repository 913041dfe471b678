#include "espalier/IR/Type.h"

#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>

using namespace espalier;

namespace {

struct ElementInfo {
  llvm::StringLiteral name;
  unsigned width;
};

} // namespace

/// In the order of ElementType.
static constexpr std::array<ElementInfo, size_t(ElementType::Variant) + 1>
    elements = {{
        {"unknown", 0}, {"bool", 1},    {"int8", 1},      {"int16", 2},
        {"int32", 4},   {"int64", 8},   {"uint8", 1},     {"uint16", 2},
        {"uint32", 4},  {"uint64", 8},  {"float16", 2},   {"bfloat16", 2},
        {"float32", 4}, {"float64", 8}, {"complex64", 8}, {"complex128", 16},
        {"qint8", 1},   {"qint16", 2},  {"qint32", 4},    {"quint8", 1},
        {"quint16", 2}, {"string", 0},  {"resource", 0},  {"variant", 0},
    }};

StringRef espalier::toString(ElementType type) {
  return elements[size_t(type)].name;
}

std::optional<ElementType> espalier::parseElementType(StringRef name) {
  for (size_t index = 0; index < elements.size(); ++index)
    if (elements[index].name == name)
      return ElementType(index);
  return std::nullopt;
}

unsigned espalier::byteWidth(ElementType type) {
  return elements[size_t(type)].width;
}

bool espalier::isFloat(ElementType type) {
  return type >= ElementType::Float16 && type <= ElementType::Float64;
}

bool espalier::isSignedInteger(ElementType type) {
  return type >= ElementType::Int8 && type <= ElementType::Int64;
}

bool espalier::isUnsignedInteger(ElementType type) {
  return type >= ElementType::UInt8 && type <= ElementType::UInt64;
}

void Shape::addDim(int64_t size) {
  sizes.push_back(std::max(size, dynamic));
  ranked = true;
}

void Shape::addSymbolicDim(StringRef symbol) {
  if (!symbol.empty()) {
    symbols.resize(sizes.size());
    symbols.push_back(symbol.str());
  }
  addDim(dynamic);
}

std::optional<int64_t> Shape::numElements() const {
  int64_t count = 1;
  for (int64_t size : sizes)
    if (size < 0 || llvm::MulOverflow(count, size, count))
      return std::nullopt;
  return ranked ? std::optional(count) : std::nullopt;
}

std::string espalier::toString(const Shape &shape) {
  if (!shape.hasRank())
    return "[*]";
  SmallVector<std::string> dims;
  for (size_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.dims()[axis] >= 0)
      dims.push_back(std::to_string(shape.dims()[axis]));
    else
      dims.push_back(shape.symbol(axis).empty() ? "?"
                                                : shape.symbol(axis).str());
  }
  return "[" + llvm::join(dims, ",") + "]";
}

std::string espalier::toString(const TensorType &type) {
  return toString(type.element).str() +
         (type.shape.hasRank() ? toString(type.shape) : "");
}

static Expected<Shape> parseDims(StringRef text) {
  if (text == "*")
    return Shape();
  Shape shape = Shape::scalar();
  SmallVector<StringRef> dims;
  if (!text.empty())
    text.split(dims, ',');
  for (StringRef dim : dims) {
    dim = dim.trim();
    int64_t size = 0;
    if (dim == "?")
      shape.addDim(Shape::dynamic);
    else if (!dim.getAsInteger(10, size) && size >= Shape::dynamic)
      shape.addDim(size);
    else if (!dim.empty() && (llvm::isAlpha(dim[0]) || dim[0] == '_'))
      shape.addSymbolicDim(dim);
    else
      return formatError("{} is not a dimension: write a size, a name or '?'",
                         quote(dim));
  }
  return shape;
}

Expected<TensorType> espalier::parseTensorType(StringRef text) {
  StringRef name = text.take_until([](char c) { return c == '['; });
  StringRef dims = text.drop_front(name.size()).trim();
  name = name.trim();

  std::optional<ElementType> element = parseElementType(name);
  if (!element) {
    NearestName nearest(name);
    for (const ElementInfo &info : elements)
      nearest.consider(info.name);
    return formatError("unknown element type {}{}", quote(name),
                       nearest.suggestion());
  }
  if (dims.empty())
    return TensorType{*element, Shape()};
  if (!dims.consume_front("[") || !dims.consume_back("]"))
    return formatError("the type {} must end with ']'", quote(text));
  Expected<Shape> shape = parseDims(dims.trim());
  if (!shape)
    return shape.takeError();
  return TensorType{*element, std::move(*shape)};
}
