#include "IR/GraphFixture.h"

using namespace espalier;

using AnchorTest = GraphFixture;

static std::string readersOf(OutDataAnchor value) {
  std::string readers;
  for (InDataAnchor use : value.uses())
    readers += use.node().label() + std::to_string(use.index());
  return readers;
}

TEST_F(AnchorTest, ShowsAnEdgeFromBothEnds) {
  load("s = Split() -> 3  a = Add(s:1, s:1)  b = Add(_, s, ^a)");
  Node split = node("s");
  EXPECT_EQ(labelsOf(split.outputs()), "s s:1 s:2");
  EXPECT_EQ(readersOf(split.output(1)), "a0a1");
  EXPECT_TRUE(split.output(0).hasOneUse());
  EXPECT_FALSE(split.output(1).hasOneUse());
  EXPECT_FALSE(split.output(2).hasUses());
  EXPECT_EQ(node("a").operand(1), split.output(1));
  EXPECT_FALSE(node("b").operand(0));
  EXPECT_FALSE(node("b").operand(2));

  std::vector<Node> neighbours;
  node("b").forEachPredecessor([&](Node one) { neighbours.push_back(one); });
  split.forEachSuccessor([&](Node one) { neighbours.push_back(one); });
  EXPECT_EQ(labelsOf(neighbours), "s a b a a");
}

TEST_F(AnchorTest, AddsAndRemovesInputs) {
  load("a = Data() b = Data() n = Op(a) later = Op(b)");
  Node n = node("n");
  n.addInput(node("b"));
  n.addInput({});
  EXPECT_EQ(n.addInput(node("a")).index(), 3U);
  n.removeInput(0);
  EXPECT_TRUE(becomes("a = Data() b = Data() n = Op(b, _, a) later = Op(b)"));
  EXPECT_EQ(graph->numDataEdges(), 3U);
}

TEST_F(AnchorTest, KeepsEdgesAndNamesWhileOutputsGrow) {
  load("s = Split() -> (first: int8, second: bool)  n = Neg(s)");
  for (unsigned count : {9U, 1U, 2U})
    EXPECT_TRUE(node("s").setNumOutputs(count));
  EXPECT_TRUE(becomes("s = Split() -> (first: int8, _)  n = Neg(s)"));
  EXPECT_TRUE(
      refuses(Refusal::StillRead, [&] { return node("s").setNumOutputs(0); }));
}

TEST_F(AnchorTest, ControlEdgesAreAnOrderedSet) {
  load("a = NoOp() b = NoOp() c = NoOp()");
  InControlAnchor waits = node("c").inControl();
  EXPECT_TRUE(waits.add(node("b")));
  EXPECT_TRUE(node("a").outControl().add(node("c")));
  EXPECT_TRUE(waits.add(node("b")));
  EXPECT_EQ(labelsOf(waits), "b a");
  EXPECT_TRUE(node("a").outControl().contains(node("c")));
  EXPECT_TRUE(waits.remove(node("b")));
  EXPECT_FALSE(waits.remove(node("b")));
  node("a").outControl().clear();
  EXPECT_TRUE(waits.empty());
}

TEST_F(AnchorTest, TheCurrentEdgeMayGoDuringIteration) {
  load("x = Data() a = Neg(x, ^x) b = Add(x, x, ^x)");
  for (InDataAnchor use : node("x").output().uses())
    use.disconnect();
  for (Node successor : node("x").outControl())
    successor.inControl().remove(node("x"));
  EXPECT_TRUE(becomes("x = Data() a = Neg(_) b = Add(_, _)"));
}

TEST_F(AnchorTest, FindsControlEdgesBetweenHubs) {
  std::vector<Node> hubs(40);
  for (Node &hub : hubs)
    hub = graph->addNode("NoOp");
  for (int repeat = 0; repeat < 2; ++repeat)
    for (Node from : hubs)
      for (Node to : hubs)
        to.inControl().add(from);
  EXPECT_EQ(graph->numControlEdges(), 1600U);

  EXPECT_TRUE(hubs[39].inControl().remove(hubs[38]));
  EXPECT_FALSE(hubs[39].inControl().contains(hubs[38]));
  EXPECT_TRUE(hubs[38].inControl().contains(hubs[39]));
  EXPECT_TRUE(hubs[30].erase());
  EXPECT_EQ(graph->numControlEdges(), 39U * 39U - 1);
}

TEST_F(AnchorTest, NoEdgeCrossesGraphs) {
  load("x = Data() y = Neg(x)");
  Graph other;
  Node stranger = other.addNode("Data");
  Node y = node("y");
  auto isRefused = [&](function_ref<EditResult()> edit) {
    return refuses(Refusal::OtherGraph, edit);
  };
  EXPECT_TRUE(isRefused([&] { return y.input(0).connect(stranger); }));
  EXPECT_TRUE(isRefused([&] { return y.inControl().add(stranger); }));
  EXPECT_TRUE(isRefused([&] { return y.output().replaceUses(stranger); }));
  EXPECT_TRUE(isRefused([&] { return y.takeIdentityOf(stranger); }));
  EXPECT_FALSE(y.inControl().contains(stranger));
  EXPECT_FALSE(y.inControl().remove(stranger));
}

TEST_F(AnchorTest, RefusesAControlInputThatTheOpCannotTake) {
  load("x = Data() y = Touchy(x)");
  graph->setOpSet(OpSet::builtin().define("Touchy", Trait::NoControlInputs));
  EXPECT_TRUE(refuses(Refusal::NoControlInputs,
                      [&] { return node("y").inControl().add(node("x")); }));
}
