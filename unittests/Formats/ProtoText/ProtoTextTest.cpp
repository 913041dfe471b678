#include "Formats/FormatTest.h"

#include <bit>

using namespace espalier;

namespace {

class ProtoTextTest : public FormatTest {
protected:
  std::string toBinary(const std::string &text) {
    return save(load("m.pbtxt", text), "m.pb");
  }
  std::string toText(const std::string &binary) {
    return save(load("m.pb", binary), "m.pbtxt");
  }
  Error textError(const std::string &binary) {
    return saveError(load("m.pb", binary), "m.pbtxt");
  }

  static Proto node() { return Proto().bytes(1, "x").bytes(2, "NoOp"); }
  /// A GraphDef with one node that has one attribute.
  static std::string withAttribute(const Proto &value) {
    return Proto().bytes(
        1, node().bytes(5, Proto().bytes(1, "a").bytes(2, value)));
  }
  static std::string withFloatBits(uint32_t bits) {
    return withAttribute(Proto().fixed32(4, std::bit_cast<float>(bits)));
  }
};

} // namespace

TEST_F(ProtoTextTest, ReadsTextAsPeopleWriteIt) {
  EXPECT_EQ(toBinary("\xef\xbb\xbf# A comment\r\n"
                     "node: < op: 'No' \"Op\", name: '\\170';\r\n"
                     "attr [{key: 'a' value {i: 0x10}}] >\r\n"),
            withAttribute(Proto().varint(3, 16)));
  EXPECT_EQ(toBinary("# A comment\rnode { name: 'x' op: 'NoOp' }\r"),
            Proto().bytes(1, node()).str());
}

TEST_F(ProtoTextTest, KeepsOrderDefaultsAndEveryPartOfAGraphDef) {
  std::string text = R"(node {
  name: "\345\261\202"
  op: "NoOp"
  attr {
    key: "z"
    value {
      i: 0
    }
  }
  attr {
    key: "a"
    value {
      type: DT_UINT4_REF
    }
  }
  experimental_type {
    type_id: TFT_PRODUCT
  }
}
library {
  function {
    signature {
      name: "f"
    }
    resource_arg_unique_id {
      key: 0
      value: 0
    }
  }
}
versions {
  producer: 27
}
debug_info {
  frames_by_id {
    key: 18446744073709551615
    value {
      line: 0
    }
  }
}
)";
  EXPECT_EQ(toText(toBinary(text)), text);
}

TEST_F(ProtoTextTest, MergesASingleFieldThatOccursTwice) {
  std::string text = toText(Proto()
                                .bytes(4, Proto().varint(1, 7))
                                .bytes(1, node())
                                .bytes(4, Proto().varint(2, 3)));
  EXPECT_EQ(toBinary(text), Proto()
                                .bytes(1, node())
                                .bytes(4, Proto().varint(1, 7).varint(2, 3))
                                .str());
}

TEST_F(ProtoTextTest, FloatsKeepTheirBits) {
  for (uint32_t bits : {0x80000000U, 0x00000001U, 0x7f7fffffU, 0xff800000U,
                        0x7fc00000U, 0xffc00000U, 0x15ae43fdU, 0x3dcccccdU})
    EXPECT_EQ(toBinary(toText(withFloatBits(bits))), withFloatBits(bits));
  std::string doubles = toBinary("node { name: 'x' attr { value { tensor { "
                                 "double_val: [-nan, 5e-324] }}}}");
  EXPECT_EQ(toBinary(toText(doubles)), doubles);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(ProtoTextTest, WarnsOfALostNanPayload) {
  toText(withFloatBits(0x7fc00001));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(StringRef(warnings[0]).contains("1 NaN"));
}

TEST_F(ProtoTextTest, AnUnknownEnumeratorTravelsAsANumber) {
  std::string binary = withAttribute(Proto().varint(6, 77));
  EXPECT_TRUE(StringRef(toText(binary)).contains("type: 77"));
  EXPECT_EQ(toBinary(toText(binary)), binary);
}

TEST_F(ProtoTextTest, NamesWhatTheSchemaLacksAndLogsNothing) {
  ::testing::internal::CaptureStderr();
  EXPECT_TRUE(failsWith(loadError("m.pbtxt", "node {\n  colour: 1\n}"),
                        {"line 2, column 9", "colour"}));
  EXPECT_TRUE(failsWith(
      loadError("m.pbtxt", "node { attr { value { type: DT_NEW } } }"),
      {"DT_NEW"}));
  EXPECT_TRUE(failsWith(loadError("m.pbtxt", "node { name: 'x"), {"line 1"}));
  EXPECT_EQ(toBinary("node { name: '\\377' }"),
            Proto().bytes(1, Proto().bytes(1, "\xff")).str());
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_F(ProtoTextTest, RefusesBinaryThatTextCannotCarry) {
  EXPECT_TRUE(failsWith(textError(withAttribute(Proto().varint(99, 1))),
                        {"field 99 of AttrValue", "NodeDef 'x'"}));
  EXPECT_TRUE(failsWith(textError(Proto().bytes(1, node().varint(4, 1))),
                        {"field 4 of NodeDef"}));
  EXPECT_TRUE(failsWith(
      textError(withAttribute(Proto().bytes(1, Proto().bytes(4, "odd")))),
      {"malformed"}));
}

TEST_F(ProtoTextTest, LimitsNesting) {
  std::string text = "node { experimental_type {";
  Proto type;
  for (int depth = 0; depth < 200; ++depth) {
    text += " args {";
    type = Proto().bytes(2, type);
  }
  EXPECT_TRUE(failsWith(loadError("m.pbtxt", text), {"too deep"}));
  EXPECT_TRUE(failsWith(textError(Proto().bytes(1, node().bytes(7, type))),
                        {"more than 100 deep"}));
}
