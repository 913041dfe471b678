#include "Formats/TensorFlow/Semantics.h"

#include "Formats/TensorFlow/OpTable.h"

#include "espalier/IR/Graph.h"

#include <gtest/gtest.h>

using namespace espalier;

namespace {

class TensorFlowSemantics : public testing::Test {
protected:
  Node add(StringRef op, ArrayRef<NamedAttribute> attributes = {}) {
    Node node = graph.addNode(op);
    for (const NamedAttribute &attribute : attributes)
      node.setAttr(attribute.name, attribute.value);
    return node;
  }
  std::optional<unsigned> count(Node node) const {
    return graph.semantics().countOutputs(node);
  }
  std::string typeOf(OutDataAnchor value) const {
    return toString(graph.semantics().inferType(value));
  }

  Graph graph{tensorflow::makeOpSet(27)};
};

} // namespace

TEST_F(TensorFlowSemantics, FindsOpsByTheirWholeName) {
  EXPECT_TRUE(tensorflow::findOp("Abort"));
  EXPECT_TRUE(tensorflow::findOp("_Retval"));
  for (StringRef name : {"", "Ab", "abs", "zzz"})
    EXPECT_FALSE(tensorflow::findOp(name));
}

TEST_F(TensorFlowSemantics, OnlyOpsWithoutEffectsArePure) {
  for (StringRef op : {"AddV2", "Const", "NoOp", "Identity", "Switch"})
    EXPECT_TRUE(add(op).is(Trait::Pure)) << op.str();
  for (StringRef op : {"RandomUniform", "Assign", "Enter", "Placeholder",
                       "ReadVariableOp", "Mystery"})
    EXPECT_FALSE(add(op).is(Trait::Pure)) << op.str();
}

TEST_F(TensorFlowSemantics, KnowsTheRolesOfOps) {
  EXPECT_TRUE(add("PlaceholderWithDefault").is(Trait::Input));
  EXPECT_FALSE(
      add("PlaceholderWithDefault").is({Trait::Constant, Trait::Forwarding}));
  EXPECT_TRUE(add("Assign").is(Trait::MutatesInput));
  EXPECT_TRUE(add("VariableV2").is(Trait::ReferenceOutput));
  EXPECT_TRUE(add("Assert").is(Trait::NoOutputs));
  EXPECT_TRUE(add("LookupTableFindV2").is(Trait::Table));
  // It also joins strings.
  EXPECT_FALSE(add("Add").is(Trait::Commutative));
}

TEST_F(TensorFlowSemantics, AttributesSizeAndTypeTheOutputs) {
  Node split = add("Split", {{"num_split", 3}, {"T", ElementType::Int8}});
  EXPECT_EQ(count(split), 3U);
  EXPECT_EQ(typeOf(split.output(2)), "int8");
  Node list =
      add("IdentityN",
          {{"T", AttributeList{ElementType::Bool, ElementType::String}}});
  EXPECT_EQ(count(list), 2U);
  EXPECT_EQ(typeOf(list.output(1)), "string");
  EXPECT_EQ(typeOf(add("Merge").output(1)), "int32");
  EXPECT_EQ(typeOf(add("ArgMax")), "int64");

  for (Node unknown : {add("Mystery"), add("Split"), add("IdentityN"),
                       add("Split", {{"num_split", -1}})})
    EXPECT_EQ(count(unknown), std::nullopt);
}

TEST_F(TensorFlowSemantics, TakesShapesFromAttributes) {
  EXPECT_EQ(
      typeOf(add("Neg", {{"T", ElementType::Float32},
                         {"_output_shapes", AttributeList{Shape({-1, 2})}}})),
      "float32[?,2]");
  Node input = add("Placeholder",
                   {{"dtype", ElementType::Bool}, {"shape", Shape::scalar()}});
  EXPECT_EQ(typeOf(input), "bool[]");
  graph.setOpSet(tensorflow::makeOpSet(21));
  EXPECT_EQ(typeOf(input), "bool");
}

TEST_F(TensorFlowSemantics, FactoriesNeedTypesAndValues) {
  const OpSemantics &semantics = graph.semantics();
  Node constant = semantics.createConstant(graph, Tensor::scalar(1.F), "c");
  EXPECT_EQ(constant.attr("dtype"), Attribute(ElementType::Float32));
  EXPECT_EQ(typeOf(constant), "float32[]");
  EXPECT_EQ(semantics.createIdentity(constant, "i").attr("T"),
            Attribute(ElementType::Float32));

  EXPECT_FALSE(semantics.createConstant(graph, Tensor(TensorType()), "c"));
  EXPECT_FALSE(semantics.createInput(graph, {}, "x"));
  EXPECT_FALSE(semantics.createIdentity(add("Mystery"), "i"));
}
