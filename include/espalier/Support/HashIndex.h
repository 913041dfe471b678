/// \file
/// A hash table for things whose keys are stored elsewhere.

#ifndef ESPALIER_SUPPORT_HASHINDEX_H
#define ESPALIER_SUPPORT_HASHINDEX_H

#include "espalier/Support/DenseArray.h"
#include "espalier/Support/LLVM.h"

namespace espalier {

/// The same on every run, but not across LLVM versions: never store it.
uint64_t hashBytes(StringRef bytes);

/// Maps hashes to ids in eight bytes an entry. The caller owns the keys and
/// says whether an id matches. Nothing is ever removed: an id whose key has
/// changed or gone simply stops matching.
template <typename IdT>
class HashIndex {
public:
  /// Starts loading the memory that a later lookup of `hash` will need.
  void prefetch(uint32_t hash) const {
    __builtin_prefetch(slots.begin() + home(hash));
  }

  /// The id with this hash that `matches` accepts, or none.
  template <typename Matches>
  IdT find(uint32_t hash, Matches matches) const {
    return slots.empty() ? IdT() : slots.begin()[probe(hash, matches)].id;
  }

  /// Adds `id`, unless an id matches already: then returns that one.
  template <typename Matches>
  IdT insert(uint32_t hash, IdT id, Matches matches) {
    Slot &slot = slotFor(hash, matches);
    IdT existing = slot.id;
    if (!existing)
      slot = {hash, id};
    return existing;
  }

  /// Adds `id`, in place of an id that `matches` accepts if there is one.
  template <typename Matches>
  void assign(uint32_t hash, IdT id, Matches matches) {
    slotFor(hash, matches) = {hash, id};
  }

  void reserve(uint32_t entries) {
    if (entries > capacity())
      rehash(entries * 2);
  }

private:
  struct Slot {
    uint32_t hash = 0;
    IdT id;
  };

  uint32_t capacity() const { return slots.size() / 8 * 5; }

  /// Monotonic in `hash`, so that rehashing moves through memory in order.
  uint32_t home(uint32_t hash) const {
    return uint32_t(uint64_t(hash) * slots.size() >> 32);
  }

  template <typename Matches>
  uint32_t probe(uint32_t hash, Matches matches) const {
    for (uint32_t at = home(hash);; at = at + 1 == slots.size() ? 0 : at + 1) {
      const Slot &slot = slots.begin()[at];
      if (!slot.id || (slot.hash == hash && matches(slot.id)))
        return at;
    }
  }

  template <typename Matches>
  Slot &slotFor(uint32_t hash, Matches matches) {
    if (used == capacity())
      rehash(slots.size() * 2);
    Slot &slot = slots.begin()[probe(hash, matches)];
    used += !slot.id;
    return slot;
  }

  void rehash(uint32_t size) {
    Slots old = std::exchange(slots, Slots(std::max(size, 16U)));
    for (const Slot &slot : old)
      if (slot.id)
        slots.begin()[probe(slot.hash, [](IdT) { return false; })] = slot;
  }

  using Slots = DenseArray<Id<Slot>, Slot>;
  Slots slots;
  uint32_t used = 0;
};

} // namespace espalier

#endif // ESPALIER_SUPPORT_HASHINDEX_H
