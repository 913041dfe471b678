#include "Formats/Wire.h"

#include "Formats/FormatTest.h"

using namespace espalier;
using namespace espalier::wire;

static Error walkFields(StringRef message) {
  return guard("thing", [&] {
    findField(message, varintField(1));
    return Error::success();
  });
}

TEST(Rope, JoinsNeighbouringRanges) {
  StringRef text = "abcdef";
  Rope rope;
  rope.borrow(text.take_front(2));
  rope.borrow(text.substr(2, 2));
  rope.borrow(text.take_back(1));
  EXPECT_EQ(rope.ranges().size(), 2U);
  EXPECT_EQ(rope.ranges()[0].data(), text.data());
  EXPECT_EQ(rope.str(), "abcdf");
}

TEST(Rope, KeepsCopiesAndFillsGaps) {
  Rope rope;
  rope.adopt("<");
  Rope::Gap gap = rope.leaveGap();
  std::string expected = "<gap";
  for (size_t size = 0; size < 200; ++size) {
    std::string piece(size, char('a' + size % 26));
    rope.copy(piece);
    expected += piece;
  }
  rope.fill(gap, "gap");
  EXPECT_EQ(rope.size(), expected.size());
  EXPECT_EQ(rope.str(), expected);
}

TEST(Wire, TheLastFieldOfTheRightTypeCounts) {
  std::string message =
      Proto().varint(1, 5).varint(1, -6).bytes(1, "text").fixed32(300, 1.5F);
  EXPECT_EQ(findInt(message, varintField(1)), -6);
  EXPECT_EQ(findBytes(message, bytesField(1)), "text");
  EXPECT_EQ(findField(message, fixed32Field(300)).value_or(Field()).as<float>(),
            1.5F);
  EXPECT_FALSE(findField(message, fixed64Field(1)));
}

TEST(Wire, SkipsGroupsOfAnyDepth) {
  std::string message = std::string(100000, '\x0b') + "\x11payload." +
                        std::string(100000, '\x0c') + "\x10\x07";
  EXPECT_EQ(findInt(message, varintField(2)), 7);
}

TEST(Wire, MalformedBytesBecomeErrors) {
  for (StringRef cutShort : {"\x08", "\x0a\x05xyz", "\x0dxyz", "\x0b\x08\x01",
                             "\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"})
    EXPECT_TRUE(failsWith(walkFields(cutShort), {"thing is truncated"}));
  for (StringRef bad : {"\x01", "\x0c", "\x0f", "\xf8\xff\xff\xff\x7f"})
    EXPECT_TRUE(failsWith(walkFields(bad), {"not a valid thing"}));
  EXPECT_FALSE(tryDecode([] { return firstField("\x08"); }));
}

TEST(Wire, VisitsVarintsPackedOrNot) {
  std::string message = Proto().varint(1, 1).bytes(1, "\x02\x80\x01");
  std::vector<uint64_t> values;
  for (Field field : fields(message))
    forEachVarint(field, [&](uint64_t value) { values.push_back(value); });
  EXPECT_EQ(values, (std::vector<uint64_t>{1, 2, 128}));
}

TEST(Wire, WritesNestedMessages) {
  std::string large(300, 'x');
  std::string record = Proto().bytes(1, "kept");
  Rope rope;
  Writer out(rope);
  out.message(bytesField(20), [&] {
    out.varint(varintField(1), UINT64_MAX);
    out.message(bytesField(2), [&] { out.view(bytesField(3), large); });
    out.fixed32(fixed32Field(4), 2);
  });
  out.keepAs(bytesField(1), record);
  out.keepAs(bytesField(3), record);
  EXPECT_EQ(rope.str(), Proto()
                            .bytes(20, Proto()
                                           .varint(1, -1)
                                           .bytes(2, Proto().bytes(3, large))
                                           .fixed32(4, 2))
                            .raw(record)
                            .bytes(3, "kept")
                            .str());
}
