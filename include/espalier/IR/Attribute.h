/// \file
/// The values of node attributes.

#ifndef ESPALIER_IR_ATTRIBUTE_H
#define ESPALIER_IR_ATTRIBUTE_H

#include "espalier/IR/Tensor.h"

#include <concepts>
#include <variant>

namespace espalier {

class Attribute;
struct NamedAttribute;

using AttributeList = std::vector<Attribute>;

/// Names a function of the model, with the attributes that instantiate it.
struct FunctionRef {
  std::string name;
  std::vector<NamedAttribute> attributes;

  bool operator==(const FunctionRef &other) const;
};

/// A value that only its format understands, in that format's encoding.
struct OpaqueValue {
  std::string bytes;

  bool operator==(const OpaqueValue &) const = default;
};

/// A bool, int64_t, float, std::string, ElementType, Shape, Tensor,
/// FunctionRef, AttributeList or OpaqueValue; or nothing, which is what a node
/// returns for an attribute that it lacks.
class Attribute {
public:
  Attribute();
  Attribute(const Attribute &other);
  Attribute(Attribute &&other) noexcept;
  Attribute &operator=(const Attribute &other);
  Attribute &operator=(Attribute &&other) noexcept;
  ~Attribute();

  template <std::integral T>
  Attribute(T number) : Attribute() {
    if constexpr (std::is_same_v<T, bool>)
      setBool(number);
    else
      setInt(int64_t(number));
  }
  Attribute(float number);
  Attribute(double number) : Attribute(float(number)) {}
  Attribute(std::string text);
  Attribute(StringRef text) : Attribute(text.str()) {}
  Attribute(const char *text) : Attribute(std::string(text)) {}
  Attribute(ElementType type);
  Attribute(Shape shape);
  Attribute(Tensor tensor);
  Attribute(FunctionRef function);
  Attribute(AttributeList list);
  Attribute(OpaqueValue opaque);
  static Attribute ints(ArrayRef<int64_t> values);

  bool exists() const { return value.index() != 0; }

  /// The value if it is a `T`, or null.
  template <typename T>
  const T *getIf() const & {
    return std::get_if<T>(&value);
  }
  template <typename T>
  const T *getIf() const && = delete;

  /// A copy of the value if it is a `T`.
  template <typename T>
  std::optional<T> as() const & {
    const T *held = getIf<T>();
    return held ? std::optional<T>(*held) : std::nullopt;
  }
  template <typename T>
  std::optional<T> as() && {
    T *held = std::get_if<T>(&value);
    return held ? std::optional<T>(std::move(*held)) : std::nullopt;
  }

  /// The items of a list that holds only integers.
  std::optional<SmallVector<int64_t>> asInts() const;

  /// Calls `visitor` with the value, or with std::monostate.
  template <typename Visitor>
  decltype(auto) visit(Visitor &&visitor) const {
    return std::visit(std::forward<Visitor>(visitor), value);
  }

  /// Floats are compared by their bits.
  bool operator==(const Attribute &other) const;

private:
  void setBool(bool flag);
  void setInt(int64_t number);

  std::variant<std::monostate, bool, int64_t, float, std::string, ElementType,
               Shape, Tensor, FunctionRef, AttributeList, OpaqueValue>
      value;
};

struct NamedAttribute {
  std::string name;
  Attribute value;

  bool operator==(const NamedAttribute &) const = default;
};

} // namespace espalier

#endif // ESPALIER_IR_ATTRIBUTE_H
