#include "espalier/IR/Tensor.h"

#include "llvm/Support/Endian.h"

#include <array>
#include <bit>
#include <mutex>

using namespace espalier;

static_assert(std::endian::native == std::endian::little,
              "payloads are read in place");

struct Tensor::Payload {
  std::once_flag decoded;
  std::function<std::string()> decode;
  std::string bytes;
};

Tensor::Tensor(TensorType type, std::string bytes)
    : tensorType(std::move(type)), owned(std::make_shared<Payload>()) {
  owned->bytes = std::move(bytes);
}

Tensor Tensor::view(TensorType type, StringRef bytes) {
  Tensor tensor(std::move(type));
  tensor.borrowed = bytes;
  return tensor;
}

Tensor Tensor::lazy(TensorType type, std::function<std::string()> decode) {
  Tensor tensor(std::move(type), std::string());
  tensor.owned->decode = std::move(decode);
  return tensor;
}

Tensor Tensor::ofStrings(ArrayRef<int64_t> dims, ArrayRef<StringRef> values) {
  std::string bytes;
  for (StringRef value : values) {
    std::array<char, 4> size{};
    llvm::support::endian::write32le(size.data(), uint32_t(value.size()));
    bytes.append(size.data(), size.size()).append(value.data(), value.size());
  }
  return {{ElementType::String, Shape(dims)}, std::move(bytes)};
}

StringRef Tensor::bytes() const {
  if (!owned)
    return borrowed.value_or(StringRef());
  if (owned->decode)
    std::call_once(owned->decoded, [&] { owned->bytes = owned->decode(); });
  return owned->bytes;
}

std::string Tensor::denseBytes() const {
  std::string dense = bytes().str();
  size_t width = byteWidth(elementType());
  size_t size = width * size_t(numElements());
  if (dense.empty() || dense.size() >= size)
    return dense;
  StringRef last = bytes().take_back(width);
  dense.reserve(size);
  while (dense.size() < size)
    dense += last;
  return dense;
}

StringRef Tensor::elementBytes(int64_t index) const {
  StringRef held = bytes();
  size_t width = byteWidth(elementType());
  assert(width != 0 && held.size() >= width && "no such element");
  return held.substr(std::min(size_t(index) * width, held.size() - width),
                     width);
}

/// Takes one string off the front of `bytes`, if a whole one is there.
static std::optional<StringRef> takeString(StringRef &bytes) {
  if (bytes.size() < 4)
    return std::nullopt;
  size_t size = llvm::support::endian::read32le(bytes.data());
  if (size > bytes.size() - 4)
    return std::nullopt;
  StringRef value = bytes.substr(4, size);
  bytes = bytes.drop_front(4 + size);
  return value;
}

std::vector<StringRef> Tensor::strings() const {
  std::vector<StringRef> values;
  StringRef rest = bytes();
  while (std::optional<StringRef> value = takeString(rest))
    values.push_back(*value);
  return values;
}

bool Tensor::isWellFormed() const {
  if (!hasPayload())
    return true;
  std::optional<int64_t> count = shape().numElements();
  if (!count)
    return false;
  StringRef rest = bytes();
  if (elementType() == ElementType::String) {
    while (takeString(rest))
      --*count;
    return *count == 0 && rest.empty();
  }
  size_t width = byteWidth(elementType());
  return width != 0 && rest.size() % width == 0 &&
         rest.size() / width <= uint64_t(*count) &&
         (!rest.empty() || *count == 0);
}

bool Tensor::operator==(const Tensor &other) const {
  if (type() != other.type() || hasPayload() != other.hasPayload())
    return false;
  StringRef shorter = bytes();
  StringRef longer = other.bytes();
  if (shorter.size() > longer.size())
    std::swap(shorter, longer);
  if (!longer.consume_front(shorter))
    return false;
  StringRef repeated = shorter.take_back(byteWidth(elementType()));
  while (!longer.empty())
    if (repeated.empty() || !longer.consume_front(repeated))
      return false;
  return true;
}
