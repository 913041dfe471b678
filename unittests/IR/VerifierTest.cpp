#include "espalier/IR/Verifier.h"
#include "espalier/Testing/Testing.h"

#include <bit>

using namespace espalier;

static Error verifyText(StringRef text) { return verify(*graphFrom(text)); }

TEST(VerifierTest, AcceptsCyclesAndUnconnectedInputs) {
  EXPECT_TRUE(succeeds(verifyText("a = Add(b, _, ^a) b = Neg(a)")));
}

TEST(VerifierTest, ChecksTheAnchorsThatTraitsCallFor) {
  EXPECT_TRUE(failsWith(verifyText("x = Data() c = Const(x)"),
                        {"'c' (Const) is a constant with a data input"}));
  EXPECT_TRUE(failsWith(verifyText("x = Data() s = Switch(x)"),
                        {"'s' (Switch) needs a value and a predicate"}));
  EXPECT_TRUE(failsWith(verifyText("m = Merge()"), {"needs a data input"}));
  EXPECT_TRUE(failsWith(verifyText("c = _Capture()"), {"stands for no value"}));
}

TEST(VerifierTest, NamesTheGraphAtFault) {
  EXPECT_TRUE(failsWith(verifyText("n = If() body then { c = capture _ }"),
                        {"in body 'then' of 'n' (If): 'c'"}));
  EXPECT_TRUE(failsWith(verifyText("function f { e = Exit() }"),
                        {"in function 'f': 'e'"}));
}

TEST(VerifierTest, ChecksAValueThatWasSet) {
  Graph graph;
  graph.addNode("Const").setAttr(
      "value", Tensor({ElementType::Int32, Shape({1})}, "abc"));
  EXPECT_TRUE(failsWith(verify(graph), {"does not fit its type"}));
}

/// The API cannot break a graph's lists, so this reaches into its arrays.
static Error verifyDamaged(function_ref<void(detail::GraphStorage &)> damage) {
  std::unique_ptr<Graph> graph = graphFrom("a = Data() b = Neg(a, ^a)");
  detail::NodeCursor cursor =
      std::bit_cast<detail::NodeCursor>(graph->nodes().begin());
  damage(*cursor.storage);
  return verify(*graph);
}

TEST(VerifierTest, FindsDamagedStorage) {
  using Storage = detail::GraphStorage;
  EXPECT_TRUE(failsWith(verifyDamaged([](Storage &s) { ++s.numDataEdges; }),
                        {"counts of nodes and edges"}));
  EXPECT_TRUE(failsWith(
      verifyDamaged([](Storage &s) { s.slots.begin()->uses.previous = {}; }),
      {"'a' (Data) has a broken list of uses"}));
  EXPECT_TRUE(failsWith(
      verifyDamaged([](Storage &s) { s.controls.begin()->to = NodeId(0); }),
      {"broken list of control edges"}));
  EXPECT_TRUE(
      failsWith(verifyDamaged([](Storage &s) { s.texts.begin()->name = "z"; }),
                {"cannot be found by its name"}));
}
