#include "espalier/IR/Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

using namespace espalier;

bool espalier::isIntegral(ElementType type) {
  return type == ElementType::Bool || isSignedInteger(type) ||
         isUnsignedInteger(type);
}

template <typename Number, typename Stored, typename Convert = std::identity>
static std::vector<Number> readAs(const Tensor &tensor, Convert convert = {}) {
  StringRef bytes = tensor.bytes();
  std::vector<Number> numbers(size_t(tensor.numElements()));
  size_t held = std::min(bytes.size() / sizeof(Stored), numbers.size());
  for (size_t index = 0; index < held; ++index) {
    Stored stored;
    std::memcpy(&stored, bytes.data() + index * sizeof(Stored), sizeof(Stored));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number.
    numbers[index] = Number(convert(stored));
  }
  if (held != 0)
    std::fill(numbers.begin() + ptrdiff_t(held), numbers.end(),
              numbers[held - 1]);
  return numbers;
}

template <typename Stored, typename Number, typename Convert = std::identity>
static Tensor storeAs(TensorType type, ArrayRef<Number> numbers,
                      Convert convert = {}) {
  std::string bytes(numbers.size() * sizeof(Stored), '\0');
  char *next = bytes.data();
  for (Number number : numbers) {
    auto stored = Stored(convert(number));
    std::memcpy(next, &stored, sizeof(Stored));
    next += sizeof(Stored);
  }
  return {std::move(type), std::move(bytes)};
}

std::optional<std::vector<int64_t>>
espalier::readIntegers(const Tensor &tensor) {
  switch (tensor.elementType()) {
  case ElementType::Bool:
    return readAs<int64_t, uint8_t>(tensor, [](uint8_t n) { return n != 0; });
  case ElementType::Int8:
    return readAs<int64_t, int8_t>(tensor);
  case ElementType::Int16:
    return readAs<int64_t, int16_t>(tensor);
  case ElementType::Int32:
    return readAs<int64_t, int32_t>(tensor);
  case ElementType::Int64:
    return readAs<int64_t, int64_t>(tensor);
  case ElementType::UInt8:
    return readAs<int64_t, uint8_t>(tensor);
  case ElementType::UInt16:
    return readAs<int64_t, uint16_t>(tensor);
  case ElementType::UInt32:
    return readAs<int64_t, uint32_t>(tensor);
  case ElementType::UInt64:
    if (std::vector<int64_t> numbers = readAs<int64_t, int64_t>(tensor);
        llvm::all_of(numbers, [](int64_t n) { return n >= 0; }))
      return numbers;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

// A half is a float with 13 bits less, once its exponent has been rebased.
static constexpr float halfToFloatScale = 0x1p112F;
static constexpr uint32_t halfSign = 0x8000;
static constexpr uint32_t halfInfinity = 0x7c00;

static float decodeHalf(uint16_t bits) {
  uint32_t magnitude = bits & (halfSign - 1);
  float value = std::bit_cast<float>(magnitude << 13) * halfToFloatScale;
  if (magnitude >= halfInfinity)
    value = magnitude == halfInfinity ? INFINITY : NAN;
  return bits & halfSign ? -value : value;
}

static uint32_t encodeHalf(double number) {
  auto value = float(roundTo(ElementType::Float16, number));
  uint32_t magnitude =
      std::bit_cast<uint32_t>(std::abs(value) / halfToFloatScale) >> 13;
  if (!std::isfinite(value))
    magnitude = halfInfinity | (std::isnan(value) ? 0x200 : 0);
  return magnitude | (std::signbit(value) ? halfSign : 0);
}

static float decodeBFloat(uint16_t bits) {
  return std::bit_cast<float>(uint32_t(bits) << 16);
}

static uint32_t encodeBFloat(double number) {
  return std::bit_cast<uint32_t>(
             float(roundTo(ElementType::BFloat16, number))) >>
         16;
}

std::optional<std::vector<double>> espalier::readFloats(const Tensor &tensor) {
  switch (tensor.elementType()) {
  case ElementType::Float16:
    return readAs<double, uint16_t>(tensor, decodeHalf);
  case ElementType::BFloat16:
    return readAs<double, uint16_t>(tensor, decodeBFloat);
  case ElementType::Float32:
    return readAs<double, float>(tensor);
  case ElementType::Float64:
    return readAs<double, double>(tensor);
  default:
    std::optional<std::vector<int64_t>> integers = readIntegers(tensor);
    if (!integers || !llvm::all_of(*integers, llvm::isInt<54>))
      return std::nullopt;
    return std::vector<double>(integers->begin(), integers->end());
  }
}

bool espalier::fitsIn(ElementType integral, int64_t number) {
  unsigned bits = integral == ElementType::Bool ? 1 : 8 * byteWidth(integral);
  if (isSignedInteger(integral))
    return llvm::isIntN(bits, number);
  return number >= 0 && llvm::isUIntN(bits, uint64_t(number));
}

/// For a format with `digits` significant bits, whose normal numbers have
/// exponents from `1 - maxExponent` to `maxExponent`.
static double roundToFormat(double number, int digits, int maxExponent) {
  if (number == 0 || !std::isfinite(number))
    return number;
  int exponent = std::max(std::ilogb(number), 1 - maxExponent);
  double unit = std::ldexp(1.0, exponent + 1 - digits);
  double rounded = std::nearbyint(number / unit) * unit;
  return std::ilogb(rounded) > maxExponent ? number * INFINITY : rounded;
}

double espalier::roundTo(ElementType floating, double number) {
  switch (floating) {
  case ElementType::Float16:
    return roundToFormat(number, 11, 15);
  case ElementType::BFloat16:
    return roundToFormat(number, 8, 127);
  case ElementType::Float32:
    return float(number);
  default:
    return number;
  }
}

Tensor espalier::makeIntegers(TensorType type, ArrayRef<int64_t> numbers) {
  if (type.element == ElementType::Bool)
    return storeAs<bool>(std::move(type), numbers);
  switch (byteWidth(type.element)) {
  case 1:
    return storeAs<uint8_t>(std::move(type), numbers);
  case 2:
    return storeAs<uint16_t>(std::move(type), numbers);
  case 4:
    return storeAs<uint32_t>(std::move(type), numbers);
  default:
    return storeAs<uint64_t>(std::move(type), numbers);
  }
}

Tensor espalier::makeFloats(TensorType type, ArrayRef<double> numbers) {
  switch (type.element) {
  case ElementType::Float16:
    return storeAs<uint16_t>(std::move(type), numbers, encodeHalf);
  case ElementType::BFloat16:
    return storeAs<uint16_t>(std::move(type), numbers, encodeBFloat);
  case ElementType::Float32:
    return storeAs<float>(std::move(type), numbers);
  default:
    return storeAs<double>(std::move(type), numbers);
  }
}

std::optional<Tensor> espalier::toTensor(const Attribute &attribute) {
  if (const auto *flag = attribute.getIf<bool>())
    return Tensor::scalar(*flag);
  if (const auto *integer = attribute.getIf<int64_t>())
    return Tensor::scalar(*integer);
  if (const auto *number = attribute.getIf<float>())
    return Tensor::scalar(*number);
  if (auto integers = attribute.asInts())
    return Tensor::of<int64_t>(int64_t(integers->size()), *integers);
  const auto *list = attribute.getIf<AttributeList>();
  if (!list)
    return attribute.as<Tensor>();
  SmallVector<float> numbers;
  for (const Attribute &item : *list) {
    if (!item.getIf<float>())
      return std::nullopt;
    numbers.push_back(*item.getIf<float>());
  }
  return Tensor::of<float>(int64_t(numbers.size()), numbers);
}
