/// \file
/// Typed 32-bit ids, and the arrays that they index.

#ifndef ESPALIER_SUPPORT_DENSEARRAY_H
#define ESPALIER_SUPPORT_DENSEARRAY_H

#include <algorithm>
#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace espalier {

/// A position in a DenseArray. The default value means "none".
template <typename Tag>
class Id {
public:
  constexpr Id() = default;
  constexpr explicit Id(uint32_t index) : value(index) {}

  constexpr uint32_t index() const { return value; }
  constexpr explicit operator bool() const { return value != none; }
  constexpr Id operator+(uint32_t offset) const { return Id(value + offset); }
  constexpr uint32_t operator-(Id other) const { return value - other.value; }
  constexpr auto operator<=>(const Id &) const = default;

private:
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t value = none;
};

namespace detail {

/// Memory that grows without being copied, on huge pages once it is large.
class GrowableBlock {
public:
  GrowableBlock() = default;
  GrowableBlock(const GrowableBlock &) = delete;
  GrowableBlock &operator=(const GrowableBlock &) = delete;
  ~GrowableBlock();

  void *data() const { return start; }
  size_t size() const { return bytes; }

  /// Keeps the contents, and at least doubles the size.
  void grow(size_t minimum);

  void swap(GrowableBlock &other) noexcept {
    std::swap(start, other.start);
    std::swap(bytes, other.bytes);
  }

private:
  void *start = nullptr;
  size_t bytes = 0;
};

} // namespace detail

/// A vector of plain records under typed ids, made for millions of them.
template <typename IdT, typename T>
class DenseArray {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  DenseArray() = default;
  explicit DenseArray(uint32_t size, T value = T()) { append(size, value); }
  DenseArray(const DenseArray &other) {
    std::uninitialized_copy_n(other.begin(), other.count, extend(other.count));
  }
  DenseArray(DenseArray &&other) noexcept { swap(other); }
  DenseArray &operator=(DenseArray other) noexcept {
    swap(other);
    return *this;
  }
  ~DenseArray() = default;

  uint32_t size() const { return count; }
  bool empty() const { return count == 0; }
  bool contains(IdT id) const { return id.index() < count; }

  /// The id that the next appended record gets.
  IdT nextId() const { return IdT(count); }

  T &operator[](IdT id) {
    assert(contains(id) && "id out of range");
    return begin()[id.index()];
  }
  const T &operator[](IdT id) const {
    assert(contains(id) && "id out of range");
    return begin()[id.index()];
  }

  /// For arrays that are filled on demand: the default record past the end.
  T lookup(IdT id) const { return contains(id) ? (*this)[id] : T(); }
  T &getOrCreate(IdT id) {
    if (!contains(id))
      append(id.index() + 1 - count, T());
    return (*this)[id];
  }

  IdT push(T value) {
    IdT id = nextId();
    ::new (extend(1)) T(value);
    return id;
  }

  /// Appends `number` copies of `value` and returns the id of the first.
  IdT append(uint32_t number, T value = T()) {
    IdT id = nextId();
    std::uninitialized_fill_n(extend(number), number, value);
    return id;
  }

  T pop() {
    assert(!empty() && "nothing to pop");
    return begin()[--count];
  }

  T *begin() { return static_cast<T *>(block.data()); }
  T *end() { return begin() + count; }
  const T *begin() const { return static_cast<const T *>(block.data()); }
  const T *end() const { return begin() + count; }

private:
  T *extend(uint32_t number) {
    size_t needed = (size_t(count) + number) * sizeof(T);
    if (needed > block.size())
      block.grow(needed);
    return begin() + std::exchange(count, count + number);
  }

  void swap(DenseArray &other) noexcept {
    block.swap(other.block);
    std::swap(count, other.count);
  }

  detail::GrowableBlock block;
  uint32_t count = 0;
};

} // namespace espalier

#endif // ESPALIER_SUPPORT_DENSEARRAY_H
