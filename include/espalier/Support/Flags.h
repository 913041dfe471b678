/// \file
/// A set of enumerators.

#ifndef ESPALIER_SUPPORT_FLAGS_H
#define ESPALIER_SUPPORT_FLAGS_H

#include <cstdint>
#include <initializer_list>

namespace espalier {

/// A set of `Enum` values, each of which numbers a bit of `Bits`.
template <typename Enum, typename Bits = uint8_t>
class Flags {
public:
  constexpr Flags() = default;
  constexpr Flags(Enum flag) : bits(Bits(Bits(1) << unsigned(flag))) {}
  constexpr Flags(std::initializer_list<Enum> flags) {
    for (Enum flag : flags)
      add(flag);
  }

  /// Whether any of `other` is in this set.
  constexpr bool has(Flags other) const { return (bits & other.bits) != 0; }
  constexpr bool empty() const { return bits == 0; }

  constexpr void add(Flags other) { bits |= other.bits; }
  constexpr void remove(Flags other) { bits &= Bits(~other.bits); }

  constexpr Flags operator|(Flags other) const {
    other.add(*this);
    return other;
  }
  constexpr bool operator==(const Flags &) const = default;

private:
  Bits bits = 0;
};

} // namespace espalier

#endif // ESPALIER_SUPPORT_FLAGS_H
