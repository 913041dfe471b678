/// \file
/// Element types, shapes, and the type of a tensor.

#ifndef ESPALIER_IR_TYPE_H
#define ESPALIER_IR_TYPE_H

#include "espalier/Support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace espalier {

/// `Unknown` also stands for a format's types that are not listed here.
enum class ElementType : uint8_t {
  Unknown,
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,
  Complex128,
  QInt8,
  QInt16,
  QInt32,
  QUInt8,
  QUInt16,
  String,
  Resource,
  Variant,
};

/// The NumPy-style name, such as "float32".
StringRef toString(ElementType type);
std::optional<ElementType> parseElementType(StringRef name);

/// Bytes per element, or 0 if the type has no fixed size.
unsigned byteWidth(ElementType type);
bool isFloat(ElementType type);
bool isSignedInteger(ElementType type);
bool isUnsignedInteger(ElementType type);

/// The dimensions of a tensor, as far as they are known.
class Shape {
public:
  static constexpr int64_t dynamic = -1;

  /// A shape of unknown rank.
  Shape() = default;
  explicit Shape(ArrayRef<int64_t> dims)
      : sizes(dims.begin(), dims.end()), ranked(true) {}
  /// Without this, GCC finds `Shape({3})` ambiguous.
  explicit Shape(std::initializer_list<int64_t> dims)
      : Shape(ArrayRef<int64_t>(dims)) {}
  static Shape scalar() { return Shape(ArrayRef<int64_t>()); }

  bool hasRank() const { return ranked; }
  size_t rank() const { return sizes.size(); }
  ArrayRef<int64_t> dims() const { return sizes; }

  /// The name of a dynamic dimension, such as "batch"; empty if it has none.
  StringRef symbol(size_t axis) const {
    return axis < symbols.size() ? symbols[axis] : StringRef();
  }

  /// Appends a dimension; the shape has a rank from then on.
  void addDim(int64_t size);
  void addSymbolicDim(StringRef symbol);

  /// Nothing if the shape is not fully known, or the product overflows.
  std::optional<int64_t> numElements() const;

  bool operator==(const Shape &) const = default;

private:
  SmallVector<int64_t, 4> sizes;
  std::vector<std::string> symbols;
  bool ranked = false;
};

/// "[batch,?,3]", or "[*]" for an unknown rank.
std::string toString(const Shape &shape);

struct TensorType {
  ElementType element = ElementType::Unknown;
  Shape shape;

  bool operator==(const TensorType &) const = default;
};

/// "float32[batch,128]", or just "float32" for an unknown rank.
std::string toString(const TensorType &type);

/// The inverse of toString. -1 is accepted for "?".
Expected<TensorType> parseTensorType(StringRef text);

} // namespace espalier

#endif // ESPALIER_IR_TYPE_H
