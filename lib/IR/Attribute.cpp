#include "espalier/IR/Attribute.h"

#include "llvm/ADT/bit.h"

using namespace espalier;

bool FunctionRef::operator==(const FunctionRef &other) const {
  return name == other.name && attributes == other.attributes;
}

// Out of line, so that the variant is instantiated once.
Attribute::Attribute() = default;
Attribute::Attribute(const Attribute &other) = default;
Attribute::Attribute(Attribute &&other) noexcept
    : value(std::move(other.value)) {}
Attribute &Attribute::operator=(const Attribute &other) = default;
Attribute &Attribute::operator=(Attribute &&other) noexcept {
  value = std::move(other.value);
  return *this;
}
Attribute::~Attribute() = default;

Attribute::Attribute(float number) : value(number) {}
Attribute::Attribute(std::string text) : value(std::move(text)) {}
Attribute::Attribute(ElementType type) : value(type) {}
Attribute::Attribute(Shape shape) : value(std::move(shape)) {}
Attribute::Attribute(Tensor tensor) : value(std::move(tensor)) {}
Attribute::Attribute(FunctionRef function) : value(std::move(function)) {}
Attribute::Attribute(AttributeList list) : value(std::move(list)) {}
Attribute::Attribute(OpaqueValue opaque) : value(std::move(opaque)) {}

void Attribute::setBool(bool flag) { value = flag; }
void Attribute::setInt(int64_t number) { value = number; }

Attribute Attribute::ints(ArrayRef<int64_t> values) {
  return AttributeList(values.begin(), values.end());
}

std::optional<SmallVector<int64_t>> Attribute::asInts() const {
  const auto *list = getIf<AttributeList>();
  if (!list)
    return std::nullopt;
  SmallVector<int64_t> values;
  for (const Attribute &item : *list) {
    const auto *number = item.getIf<int64_t>();
    if (!number)
      return std::nullopt;
    values.push_back(*number);
  }
  return values;
}

bool Attribute::operator==(const Attribute &other) const {
  const auto *left = getIf<float>();
  const auto *right = other.getIf<float>();
  if (left && right)
    return llvm::bit_cast<uint32_t>(*left) == llvm::bit_cast<uint32_t>(*right);
  return value == other.value;
}
