/// \file
/// Types, tensors and attributes.

#include "espalier/IR/Attribute.h"
#include "espalier/Testing/Testing.h"

#include <cmath>

using namespace espalier;

static std::string respelled(StringRef text) {
  Expected<TensorType> type = parseTensorType(text);
  return type ? toString(*type) : llvm::toString(type.takeError());
}

TEST(TypeTest, EveryElementTypeIsKnownByItsName) {
  for (unsigned index = 0; index <= unsigned(ElementType::Variant); ++index)
    EXPECT_EQ(parseElementType(toString(ElementType(index))),
              ElementType(index));
  EXPECT_FALSE(parseElementType("float"));
}

TEST(TypeTest, ClassifiesElementTypes) {
  EXPECT_EQ(elementTypeOf<uint16_t>(), ElementType::UInt16);
  EXPECT_EQ(elementTypeOf<int64_t>(), ElementType::Int64);
  EXPECT_EQ(elementTypeOf<double>(), ElementType::Float64);
  EXPECT_EQ(byteWidth(ElementType::Complex128), 16U);
  EXPECT_EQ(byteWidth(ElementType::String), 0U);
  EXPECT_TRUE(isFloat(ElementType::BFloat16));
  EXPECT_FALSE(isFloat(ElementType::Complex64));
  EXPECT_FALSE(isSignedInteger(ElementType::QInt8));
  EXPECT_FALSE(isUnsignedInteger(ElementType::Bool));
}

TEST(TypeTest, ParsesWhatPeopleType) {
  for (StringRef text : {"bool", "int8[]", "float32[batch,?,128]"})
    EXPECT_EQ(respelled(text), text);
  EXPECT_EQ(respelled(" float32 [ -1 , n ] "), "float32[?,n]");
  EXPECT_EQ(respelled("float32[*]"), "float32");
}

TEST(TypeTest, ExplainsABadType) {
  EXPECT_EQ(respelled("flaot32[1]"),
            "unknown element type 'flaot32'; did you mean 'float32'?");
  EXPECT_EQ(respelled("int8[1"), "the type 'int8[1' must end with ']'");
  for (StringRef text :
       {"int8[-2]", "int8[1,]", "int8[1.5]", "int8[99999999999999999999]"})
    EXPECT_TRUE(
        failsWith(parseTensorType(text).takeError(), {"is not a dimension"}));
}

TEST(TypeTest, CountsElementsOnlyWhenItCan) {
  EXPECT_EQ(Shape::scalar().numElements(), 1);
  EXPECT_EQ(Shape({2, 3}).numElements(), 6);
  EXPECT_EQ(Shape({2, 0}).numElements(), 0);
  EXPECT_FALSE(Shape().numElements());
  EXPECT_FALSE(Shape({2, Shape::dynamic}).numElements());
  EXPECT_FALSE(Shape({INT64_MAX, 2}).numElements());
  EXPECT_NE(Shape(), Shape::scalar());
}

TEST(TensorTest, RepeatsTheLastElementOfAShortPayload) {
  Tensor tail = Tensor::of<int16_t>({4}, {1, 2});
  Tensor dense = Tensor::of<int16_t>({4}, {1, 2, 2, 2});
  EXPECT_TRUE(tail.isWellFormed());
  EXPECT_EQ(tail.at<int16_t>(3), 2);
  EXPECT_EQ(tail.denseBytes(), dense.bytes());
  EXPECT_EQ(tail, dense);
  EXPECT_NE(tail, Tensor::of<int16_t>({4}, {1, 2, 2, 3}));
}

TEST(TensorTest, ComparesTypeShapeAndBits) {
  EXPECT_NE(Tensor::scalar(0.0F), Tensor::scalar(-0.0F));
  EXPECT_EQ(Tensor::scalar(NAN), Tensor::scalar(NAN));
  EXPECT_NE(Tensor::scalar(0), Tensor::scalar(0U));
  EXPECT_NE(Tensor::scalar(0), Tensor::of<int>({1}, {0}));
  EXPECT_NE(Tensor::scalar(0), Tensor(Tensor::scalar(0).type()));
  EXPECT_NE(Tensor::ofStrings({1}, {"a"}), Tensor::ofStrings({1}, {"b"}));
}

TEST(TensorTest, BorrowsOrDecodesOnce) {
  TensorType type{ElementType::UInt8, Shape({2})};
  StringRef bytes = "ab";
  EXPECT_EQ(Tensor::view(type, bytes).bytes().data(), bytes.data());

  int calls = 0;
  Tensor lazy = Tensor::lazy(type, [&] {
    ++calls;
    return bytes.str();
  });
  EXPECT_TRUE(lazy.hasPayload());
  EXPECT_EQ(calls, 0);
  EXPECT_EQ(Tensor(lazy).bytes(), lazy.bytes());
  EXPECT_EQ(calls, 1);
}

TEST(TensorTest, KnowsAPayloadThatDoesNotFit) {
  auto fits = [](StringRef type, StringRef bytes) {
    return Tensor::view(llvm::cantFail(parseTensorType(type)), bytes)
        .isWellFormed();
  };
  EXPECT_TRUE(fits("int16[0]", ""));
  EXPECT_FALSE(fits("int16[1]", ""));
  EXPECT_FALSE(fits("int16[2]", "abc"));
  EXPECT_FALSE(fits("int16[1]", "abcd"));
  EXPECT_FALSE(fits("int16[?]", "ab"));
  EXPECT_FALSE(fits("resource[]", "ab"));
  EXPECT_FALSE(fits("string[]", "\xff\xff\xff\xff!"));
  EXPECT_FALSE(Tensor::ofStrings({2}, {"a"}).isWellFormed());
  EXPECT_EQ(Tensor::ofStrings({2}, {"", "b"}).strings(),
            (std::vector<StringRef>{"", "b"}));
}

TEST(AttributeTest, HoldsExactlyOneKind) {
  EXPECT_FALSE(Attribute().exists());
  EXPECT_EQ(Attribute(uint8_t(3)).as<int64_t>(), 3);
  EXPECT_EQ(Attribute(0.5).as<float>(), 0.5F);
  EXPECT_EQ(Attribute("text").as<std::string>(), "text");
  EXPECT_FALSE(Attribute(true).as<int64_t>());
  EXPECT_NE(Attribute(1), Attribute(1.0));
  EXPECT_NE(Attribute("a"), Attribute(OpaqueValue{"a"}));
}

TEST(AttributeTest, ComparesFloatsByTheirBitsAtAnyDepth) {
  auto nested = [](float value) {
    return Attribute(FunctionRef{"f", {{"k", AttributeList{value}}}});
  };
  EXPECT_EQ(nested(NAN), nested(NAN));
  EXPECT_NE(nested(0.0F), nested(-0.0F));
}

TEST(AttributeTest, ReadsAListOfIntegers) {
  EXPECT_EQ(Attribute::ints({1, -2}).asInts(), (SmallVector<int64_t>{1, -2}));
  EXPECT_FALSE(Attribute(AttributeList{1, "two"}).asInts());
  EXPECT_FALSE(Attribute(1).asInts());
}
