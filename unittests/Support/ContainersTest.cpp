#include "espalier/Support/DenseArray.h"
#include "espalier/Support/Flags.h"
#include "espalier/Support/HashIndex.h"

#include <gtest/gtest.h>

using namespace espalier;

using ItemId = Id<struct Item>;

TEST(IdTest, IsNoneByDefaultAndOrderedByIndex) {
  EXPECT_FALSE(ItemId());
  EXPECT_TRUE(ItemId(0));
  EXPECT_EQ(ItemId(2) + 3, ItemId(5));
  EXPECT_EQ(ItemId(5) - ItemId(2), 3U);
  EXPECT_LT(ItemId(2), ItemId(5));
}

TEST(DenseArrayTest, HandsOutConsecutiveIds) {
  DenseArray<ItemId, int> array;
  EXPECT_TRUE(array.empty());
  EXPECT_EQ(array.push(7), ItemId(0));
  EXPECT_EQ(array.append(2, 8), ItemId(1));
  EXPECT_EQ(array.nextId(), ItemId(3));
  EXPECT_EQ(std::vector(array.begin(), array.end()), std::vector({7, 8, 8}));
  EXPECT_EQ(array.pop(), 8);
  EXPECT_FALSE(array.contains(ItemId(2)));
  EXPECT_FALSE(array.contains(ItemId()));
}

TEST(DenseArrayTest, FillsOnDemand) {
  DenseArray<ItemId, int> array;
  EXPECT_EQ(array.lookup(ItemId(9)), 0);
  EXPECT_TRUE(array.empty());
  array.getOrCreate(ItemId(9)) = 4;
  EXPECT_EQ(array.size(), 10U);
  EXPECT_EQ(array.lookup(ItemId(8)), 0);
  EXPECT_EQ(array.lookup(ItemId(9)), 4);
}

TEST(DenseArrayTest, KeepsItsContentsFromTheHeapToAMappingAndBeyond) {
  constexpr uint32_t count = 700'000;
  DenseArray<ItemId, uint64_t> array;
  for (uint32_t index = 0; index < count; ++index)
    array.push(index);
  uint32_t intact = 0;
  for (uint64_t value : array)
    intact += value == intact;
  EXPECT_EQ(intact, count);
}

TEST(DenseArrayTest, CopiesAreIndependent) {
  DenseArray<ItemId, int> original(3, 1);
  DenseArray<ItemId, int> copy = original;
  copy[ItemId(0)] = 2;
  EXPECT_EQ(original[ItemId(0)], 1);
  original = std::move(copy);
  EXPECT_EQ(original[ItemId(0)], 2);
}

TEST(FlagsTest, BehavesAsASet) {
  enum class Wide : uint8_t { Low, Middle = 31, High = 63 };
  using Set = Flags<Wide, uint64_t>;
  Set set = {Wide::Low, Wide::High};
  EXPECT_TRUE(set.has({Wide::Middle, Wide::High}));
  EXPECT_FALSE(set.has(Wide::Middle));
  EXPECT_EQ(set | Wide::Low, set);
  set.remove({Wide::Low, Wide::Middle});
  EXPECT_EQ(set, Set(Wide::High));
  set.remove(Wide::High);
  EXPECT_TRUE(set.empty());
}

static auto isItem(uint32_t index) {
  return [index](ItemId id) { return id.index() == index; };
}

TEST(HashIndexTest, FindsEveryEntryWhateverTheHashes) {
  constexpr uint32_t count = 300;
  // All alike, all wrapping around the table's end, and well spread.
  for (uint32_t factor : {0U, UINT32_MAX, 0x9e3779b1U}) {
    HashIndex<ItemId> index;
    EXPECT_FALSE(index.find(0, isItem(0)));
    for (uint32_t key = 0; key < count; ++key)
      EXPECT_FALSE(index.insert(key * factor, ItemId(key), isItem(key)));
    index.reserve(4 * count);
    for (uint32_t key = 0; key < count; ++key)
      EXPECT_EQ(index.find(key * factor, isItem(key)), ItemId(key));
    EXPECT_FALSE(index.find(count * factor, isItem(count)));
  }
}

TEST(HashIndexTest, InsertKeepsAMatchAndAssignReplacesIt) {
  HashIndex<ItemId> index;
  auto any = [](ItemId) { return true; };
  auto hash = uint32_t(hashBytes("key"));
  index.insert(hash, ItemId(1), any);
  EXPECT_EQ(index.insert(hash, ItemId(2), any), ItemId(1));
  index.assign(hash, ItemId(3), any);
  EXPECT_EQ(index.find(hash, any), ItemId(3));
}
