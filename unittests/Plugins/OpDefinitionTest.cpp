#include "BuiltinPassTest.h"

using namespace espalier;

using OpDefinitionTest = BuiltinPassTest;

TEST_F(OpDefinitionTest, ReachesEveryGraphAndLaterNodes) {
  registry.defineOp("builtin", "Custom", Trait::Pure);
  registry.defineOp("builtin", "Later", Trait::Pure);
  Graph graph;
  Node outer = graph.addNode("Custom");
  Graph &function = *graph.addFunction("f");
  Node inner = function.addNode("Custom");
  ASSERT_FALSE(outer.is(Trait::Pure));

  registry.applyOpDefinitions(graph);
  EXPECT_TRUE(outer.is(Trait::Pure));
  EXPECT_TRUE(inner.is(Trait::Pure));
  EXPECT_TRUE(function.addNode("Later").is(Trait::Pure));
  EXPECT_TRUE(graph.addNode("Add").is(Trait::Commutative));
}

TEST_F(OpDefinitionTest, HoldsForItsOwnOpSetOnly) {
  registry.defineOp("tensorflow", "Custom", Trait::Pure);
  EXPECT_FALSE(parse("y = Custom()")->findNode("y").is(Trait::Pure));
  EXPECT_TRUE(
      parse("opset tensorflow 7 y = Custom()")->findNode("y").is(Trait::Pure));
}

TEST_F(OpDefinitionTest, TheLatestWins) {
  registry.defineOp("builtin", "Add", Trait::Pure);
  registry.defineOp("builtin", "Add", {});
  EXPECT_FALSE(parse("y = Add()")->findNode("y").is(Trait::Pure));
  EXPECT_TRUE(leavesAlone("", "y = Add()"));
}

TEST_F(OpDefinitionTest, OpSetsAreFoundByNameAndVersion) {
  registry.addOpSet(OpSet("npu", 2, std::make_shared<OpSemantics>())
                        .define("Systolic", Trait::Pure));
  EXPECT_TRUE(
      parse("opset npu 2 y = Systolic()")->findNode("y").is(Trait::Pure));
  EXPECT_FALSE(registry.opSets()("npu", 1));
  EXPECT_FALSE(registry.opSets()("tensorflow", 1));
  EXPECT_TRUE(registry.opSets(findOpSet)("tensorflow", 1));
}
