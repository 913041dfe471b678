#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/GraphDefTest.h"
#include "Formats/TensorFlow/Tensors.h"

using namespace espalier;
using namespace espalier::tfproto;
using tensorflow::decodeAttribute;
using tensorflow::decodeTensor;

static Attribute reencoded(const Attribute &value) {
  Rope rope;
  wire::Writer out(rope);
  tensorflow::encodeAttribute(out, wire::bytesField(5), {"a", value});
  std::string message = mapAt(rope.str(), {5}).at("a");
  Attribute decoded = decodeAttribute(message);
  // A tensor is a view of the message.
  if (const auto *tensor = decoded.getIf<Tensor>())
    return Tensor(tensor->type(), tensor->bytes().str());
  return decoded;
}

static Proto tensorProto(int type, const std::vector<int64_t> &dims) {
  return Proto().varint(1, type).bytes(2, shapeOf(dims));
}

TEST(TensorFlowAttributes, DecodesEachKind) {
  EXPECT_EQ(decodeAttribute(Proto().bytes(2, "s").str()), Attribute("s"));
  EXPECT_EQ(decodeAttribute(Proto().varint(3, -4).str()), Attribute(-4));
  EXPECT_EQ(decodeAttribute(Proto().fixed32(4, 0.5F).str()), Attribute(0.5));
  EXPECT_EQ(decodeAttribute(Proto().varint(5, 0).str()), Attribute(false));
  EXPECT_EQ(decodeAttribute(Proto().varint(6, int64Type).str()),
            Attribute(ElementType::Int64));
  EXPECT_EQ(decodeAttribute(Proto().bytes(7, shapeOf({-1, 3})).str()),
            Attribute(Shape({-1, 3})));
  EXPECT_EQ(decodeAttribute(Proto().bytes(7, Proto().varint(3, 1)).str()),
            Attribute(Shape()));
}

TEST(TensorFlowAttributes, DecodesListsPackedOrNot) {
  auto list = [](const std::string &items) {
    return decodeAttribute(Proto().bytes(1, items).str());
  };
  EXPECT_EQ(list(Proto().bytes(3, "\x01\x02").varint(3, 3)),
            Attribute::ints({1, 2, 3}));
  EXPECT_EQ(list(Proto().bytes(4, std::string(8, '\0')).fixed32(4, 2)),
            Attribute(AttributeList{0.0, 0.0, 2.0}));
  EXPECT_EQ(list(""), Attribute(AttributeList()));
}

TEST(TensorFlowAttributes, WhatIsNotUnderstoodIsOpaque) {
  for (const std::string &message :
       Strings{"", "\x0f", Proto().bytes(9, "T"), Proto().varint(6, 101),
               Proto().varint(3, 1).varint(5, 1),
               Proto().bytes(1, Proto().varint(6, 101)),
               Proto().bytes(1, Proto().bytes(4, "odd")),
               Proto().bytes(8, tensorProto(20, {}))})
    EXPECT_EQ(decodeAttribute(message), Attribute(OpaqueValue{message}));
}

TEST(TensorFlowAttributes, NestingEndsInAnOpaqueValue) {
  std::string message = Proto().varint(3, 1);
  for (int depth = 0; depth < 1000; ++depth)
    message = Proto().bytes(10, entry("f", entry("a", message)));
  Attribute value = decodeAttribute(message);
  const Attribute *inner = &value;
  while (const auto *function = inner->getIf<FunctionRef>())
    inner = &function->attributes.at(0).value;
  EXPECT_TRUE(inner->getIf<OpaqueValue>());
  EXPECT_EQ(reencoded(value), value);
}

TEST(TensorFlowAttributes, EncodingIsLossless) {
  FunctionRef function{"f", {{"N", 2}, {"T", ElementType::Bool}}};
  for (const Attribute &value :
       AttributeList{true,
                     -7,
                     -0.0,
                     "text",
                     ElementType::BFloat16,
                     Shape(),
                     Shape::scalar(),
                     Shape({0, -1}),
                     function,
                     AttributeList{function, function},
                     Attribute::ints({1, -1}),
                     AttributeList(),
                     OpaqueValue{Proto().bytes(9, "T")},
                     Tensor::scalar<int8_t>(-3),
                     Tensor::scalar<uint64_t>(UINT64_MAX),
                     Tensor::scalar(1.5),
                     Tensor::scalar(true),
                     Tensor::of<float>({2}, {1, 2}),
                     Tensor::of<float>({0}, {}),
                     Tensor::of<int32_t>({1000000}, {1, -2}),
                     Tensor::ofStrings({2}, {"a", ""})})
    EXPECT_EQ(reencoded(value), value);
}

TEST(TensorFlowTensors, ShortListsRepeatTheirLastValue) {
  std::string ints = tensorProto(int32Type, {3}).varint(7, 1).varint(7, -2);
  EXPECT_EQ(decodeTensor(ints), Tensor::of<int32_t>({3}, {1, -2, -2}));
  std::string floats = tensorProto(floatType, {2}).fixed32(5, 1).fixed32(5, 2);
  EXPECT_EQ(decodeTensor(floats), Tensor::of<float>({2}, {1, 2}));
  std::string strings = tensorProto(stringType, {2}).bytes(8, "a");
  EXPECT_EQ(decodeTensor(strings), Tensor::ofStrings({2}, {"a", "a"}));

  std::string zeros = tensorProto(floatType, {1 << 20, 1 << 20});
  EXPECT_EQ(decodeTensor(zeros).value_or(Tensor(TensorType())).bytes(),
            std::string(4, '\0'));
}

TEST(TensorFlowTensors, RefusesValuesThatDoNotFit) {
  for (const std::string &message :
       Strings{tensorProto(floatType, {2}).bytes(4, "four"),
               tensorProto(floatType, {-1}), tensorProto(99, {}),
               tensorProto(floatType, {INT64_MAX, 2}),
               tensorProto(int32Type, {1}).varint(7, 1).varint(7, 2),
               tensorProto(int32Type, {}).fixed32(5, 1),
               tensorProto(stringType, {1000}).bytes(8, std::string(100, 'a')),
               tensorProto(stringType, {1 << 30})})
    EXPECT_FALSE(decodeTensor(message));
}
