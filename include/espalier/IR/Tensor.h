/// \file
/// Constant values.

#ifndef ESPALIER_IR_TENSOR_H
#define ESPALIER_IR_TENSOR_H

#include "espalier/IR/Type.h"

#include <cstring>
#include <functional>
#include <memory>

namespace espalier {

/// The element type that the C++ type `T` stands for.
template <typename T>
constexpr ElementType elementTypeOf() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if constexpr (std::is_same_v<T, bool>)
    return ElementType::Bool;
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? ElementType::Float32 : ElementType::Float64;
  else
    return ElementType(
        unsigned(std::is_signed_v<T> ? ElementType::Int8 : ElementType::UInt8) +
        unsigned(__builtin_ctz(sizeof(T))));
}

/// An immutable tensor that is cheap to copy.
///
/// Its payload is little-endian and row-major; a string is a 32-bit length and
/// then its bytes. A payload of fixed-width elements may stop early, and then
/// its last element repeats, so that a huge tensor of one value stays small.
class Tensor {
public:
  /// A tensor whose values are unknown, as in a dump made without weights.
  explicit Tensor(TensorType type) : tensorType(std::move(type)) {}

  /// Owns `bytes`.
  Tensor(TensorType type, std::string bytes);

  /// Borrows `bytes`. A tensor from a loaded graph is such a view of the model
  /// file, and is valid while the graph or a clone of it lives.
  static Tensor view(TensorType type, StringRef bytes);

  /// Calls `decode` once, when the payload is first needed.
  static Tensor lazy(TensorType type, std::function<std::string()> decode);

  template <typename T>
  static Tensor of(ArrayRef<int64_t> dims, ArrayRef<T> values) {
    return {{elementTypeOf<T>(), Shape(dims)},
            std::string(reinterpret_cast<const char *>(values.data()),
                        values.size() * sizeof(T))};
  }
  template <typename T>
  static Tensor scalar(T value) {
    return of<T>({}, value);
  }
  static Tensor ofStrings(ArrayRef<int64_t> dims, ArrayRef<StringRef> values);

  const TensorType &type() const { return tensorType; }
  ElementType elementType() const { return tensorType.element; }
  const Shape &shape() const { return tensorType.shape; }

  /// 0 if the shape is not fully known.
  int64_t numElements() const { return shape().numElements().value_or(0); }

  bool hasPayload() const { return borrowed || owned; }

  bool isView() const { return borrowed.has_value(); }

  /// Shares the payload. `shape` must have as many elements.
  Tensor reshaped(Shape shape) const {
    Tensor tensor = *this;
    tensor.tensorType.shape = std::move(shape);
    return tensor;
  }

  /// The payload as it is held, which may stop early.
  StringRef bytes() const;

  /// The payload with every element spelled out.
  std::string denseBytes() const;

  /// The bytes of one fixed-width element.
  StringRef elementBytes(int64_t index) const;

  /// One element. `T` must have the width of the element type.
  template <typename T>
  T at(int64_t index) const {
    assert(sizeof(T) == byteWidth(elementType()) && "wrong element type");
    T value;
    std::memcpy(&value, elementBytes(index).begin(), sizeof(T));
    return value;
  }

  std::vector<StringRef> strings() const;

  /// Whether the payload, if any, fits the type and shape. A reader hands out
  /// only tensors for which this holds.
  bool isWellFormed() const;

  /// Equality of type, shape and bits: -0 differs from 0, and a NaN equals
  /// itself. Two tensors of one type that both lack a payload are equal.
  bool operator==(const Tensor &other) const;

private:
  struct Payload;

  TensorType tensorType;
  std::optional<StringRef> borrowed;
  std::shared_ptr<Payload> owned;
};

} // namespace espalier

#endif // ESPALIER_IR_TENSOR_H
