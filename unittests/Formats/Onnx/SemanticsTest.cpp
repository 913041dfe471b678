#include "Formats/Onnx/OnnxTest.h"

#include "espalier/Rewrite/Cut.h"

namespace espalier::onnx_test {

class OnnxSemantics : public OnnxTest {
protected:
  /// The value of a Constant with this attribute, as text.
  std::string constant(const std::string &name, int type, const Proto &value) {
    Model loaded = read(model(
        graph({node("Constant", {}, {"c"}, {attribute(name, type, value)})}, {},
              {})));
    std::optional<Tensor> tensor =
        valueNamed(loaded.graph(), "c").node().constantValue();
    return tensor ? toString(Attribute(*tensor)) : "none";
  }
  std::string dense(const std::string &tensor) {
    return constant("value", 4, Proto().bytes(5, tensor));
  }
  std::string sparse(const std::string &indices, int64_t columns = 2) {
    Proto tensor = Proto().bytes(1, weights("")).bytes(2, indices);
    return constant("sparse_value", 11,
                    Proto().bytes(22, tensor.varint(3, 2).varint(3, columns)));
  }
};

TEST_F(OnnxSemantics, GivesOpsTheirTraits) {
  OpSet ops = *findOpSet("onnx", 17);
  for (StringRef op : {"Abs", "Conv", "Min", "Where", "ai.onnx.ml::ZipMap"})
    EXPECT_EQ(ops.traits(op), Trait::Pure) << op.str();
  for (StringRef op : {"RandomNormalLike", "Bernoulli", "Con", "bs", "Abs Acos",
                       "ZipMap", "ai.onnx.ml::Abs", "v::Add", ""})
    EXPECT_TRUE(ops.traits(op).empty()) << op.str();
  EXPECT_EQ(ops.traits("Dropout"), Trait::Contextual);
  EXPECT_TRUE(ops.traits("Add").has(Trait::Commutative));
  EXPECT_FALSE(findOpSet("onnx", 6)->traits("Add").has(Trait::Commutative));
  EXPECT_TRUE(ops.traits("Scan").has(Trait::Loop));
  EXPECT_TRUE(ops.traits("NonZero").has(Trait::DynamicShape));
}

TEST_F(OnnxSemantics, DecodesEverySpellingOfAConstant) {
  EXPECT_EQ(constant("value_int", 2, Proto().varint(3, -3)), "int64[](-3)");
  EXPECT_EQ(constant("value_int", 2, Proto()), "int64[](0)");
  EXPECT_EQ(constant("value_ints", 7, Proto().varint(8, 1).bytes(8, "\2\3")),
            "int64[3](1, 2, 3)");
  EXPECT_EQ(constant("value_float", 1, Proto().fixed32(2, 0.5)),
            "float32[](0.5)");
  EXPECT_EQ(constant("value_floats", 6, Proto().fixed32(7, 0.5)),
            "float32[1](0.5)");
  EXPECT_EQ(constant("value_floats", 6, Proto()), "float32[0]()");
  EXPECT_EQ(constant("value_string", 3, Proto().bytes(4, "a")),
            R"(string[]("a"))");
  EXPECT_EQ(constant("value_strings", 8, list(9, {"a", "b"})),
            R"(string[2]("a", "b"))");
  EXPECT_EQ(constant("value_int", 2, Proto().bytes(21, "caller's")), "none");
  EXPECT_EQ(constant("value_int", 3, Proto().bytes(4, "1")), "none");
}

TEST_F(OnnxSemantics, DecodesEveryListOfValues) {
  EXPECT_EQ(dense(weights("")), "uint8[2](97, 98)");
  EXPECT_EQ(dense(vectorOf("", 1, 2).fixed32(4, 0.5).fixed32(4, 1.5)),
            "float32[2](0.5, 1.5)");
  EXPECT_EQ(dense(vectorOf("", 3, 2).varint(5, -1).varint(5, 2)),
            "int8[2](-1, 2)");
  EXPECT_EQ(dense(vectorOf("", 9, 1).varint(5, 256)), "bool[1](true)");
  EXPECT_EQ(dense(vectorOf("", 7, 2).bytes(7, "\1\2")), "int64[2](1, 2)");
  EXPECT_EQ(dense(vectorOf("", 12, 1).varint(11, 7)), "uint32[1](7)");
  EXPECT_EQ(dense(vectorOf("", 11, 1).bytes(10, std::string(8, '\0'))),
            toString(Attribute(Tensor::of<double>({1}, {0.0}))));
  EXPECT_EQ(dense(vectorOf("", 8, 1).bytes(6, "a")), R"(string[1]("a"))");
}

TEST_F(OnnxSemantics, GivesNoValueForATensorThatItCannotHold) {
  EXPECT_EQ(dense(vectorOf("", 17, 1).bytes(9, "a")), "none");
  EXPECT_EQ(dense(vectorOf("", 2, 3).bytes(9, "ab")), "none");
  EXPECT_EQ(dense(vectorOf("", 7, INT64_MAX).varint(7, 1)), "none");
  EXPECT_EQ(dense(vectorOf("", 7, -1)), "none");
  EXPECT_EQ(dense(vectorOf("", 7, 1).bytes(7, "\xff")), "none");
  EXPECT_EQ(dense(vectorOf("", 8, 2).bytes(6, "a")), "none");
  EXPECT_EQ(dense(weights("").bytes(3, "")), "none");
}

TEST_F(OnnxSemantics, SpellsOutSmallSparseConstants) {
  EXPECT_EQ(sparse(vectorOf("", 7, 2).bytes(7, "\1\2")),
            "uint8[2,2](0, 97, 98, 0)");
  Proto coordinates = vectorOf("", 7, 2).varint(1, 2);
  EXPECT_EQ(sparse(coordinates.bytes(7, std::string("\0\1\1\0", 4))),
            "uint8[2,2](0, 97, 98, 0)");
  EXPECT_EQ(sparse(vectorOf("", 7, 2).bytes(7, "\1\4")), "none");
  EXPECT_EQ(sparse(vectorOf("", 7, 1).bytes(7, "\1")), "none");
  EXPECT_EQ(sparse(vectorOf("", 7, 2).bytes(7, "\1\2"), 1 << 30), "none");
}

TEST_F(OnnxSemantics, ViewsRawDataInPlace) {
  Model loaded = read(model(graph({}, {}, {}, {weights("w")})));
  Node constant = valueNamed(loaded.graph(), "w").node();
  EXPECT_EQ(constant.constantValue()->bytes().end(), constant.source().end());
  EXPECT_EQ(toString(constant.output().type()), "uint8[2]");
}

TEST_F(OnnxSemantics, FactoriesRefuseWhatOnnxLacks) {
  Proto sequence = Proto().bytes(1, "s").bytes(2, Proto().bytes(4, ""));
  Model loaded = read(model(graph({}, {}, {}).bytes(11, sequence), 7, 13));
  Graph &main = loaded.graph();
  const OpSemantics &semantics = main.semantics();
  EXPECT_FALSE(semantics.createInput(main, {ElementType::Float32, {}}, "x"));
  EXPECT_FALSE(semantics.createConstant(
      main, Tensor({ElementType::QInt8, Shape::scalar()}, "a"), "c"));
  EXPECT_FALSE(semantics.createIdentity(valueNamed(main, "s"), "i"));
  EXPECT_FALSE(semantics.createNoOp(main, "n"));
  EXPECT_FALSE(main.mutations().any());
}

TEST_F(OnnxSemantics, ACutNeedsTypesThatAreRecordedOrGiven) {
  std::string bytes =
      model(graph({node("Novel", {"x"}, {"t"}), node("Cast", {"t"}, {"tiny"}),
                   node("Cast", {"tiny"}, {"y"})},
                  {"x"}, {"y"})
                .bytes(13, info("tiny", 17)));
  Model loaded = read(bytes);
  EXPECT_TRUE(failsWith(applyInterface(loaded.graph(), {{}, {"t"}, {}}),
                        {"the type of 't' is not known"}));
  ASSERT_TRUE(succeeds(
      applyInterface(loaded.graph(), {{"t=int32[2]"}, {"tiny", "t"}, {}})));
  std::string cut = writeGraph(loaded);
  EXPECT_EQ(nodesOf(cut),
            Names({"Novel(x)->t_1", "Cast(t)->tiny", "Cast(tiny)->y"}));
  EXPECT_EQ(fieldsAt(cut, 11), Names({info("x"), info("t", 6)}));
  EXPECT_EQ(fieldsAt(cut, 12), Names({info("tiny", 17), info("t", 6)}));
}

TEST_F(OnnxSemantics, FeedingAnOverridableInputDropsItsDefault) {
  Model loaded = read(
      model(graph({node("Neg", {"w"}, {"y"})}, {"w"}, {"y"}, {weights("w")})));
  ASSERT_TRUE(succeeds(applyInterface(loaded.graph(), {{"w"}, {}, {}})));
  EXPECT_EQ(writeGraph(loaded),
            graph({node("Neg", {"w"}, {"y"})}, {"w"}, {"y"}).str());
}

} // namespace espalier::onnx_test
