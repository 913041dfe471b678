#include "IR/GraphFixture.h"

#include "espalier/IR/Builder.h"
#include "espalier/IR/NodeSet.h"
#include "espalier/IR/Size.h"

using namespace espalier;

using GraphTest = GraphFixture;

TEST_F(GraphTest, GivesEachNodeAUniqueName) {
  Node x = graph->addNode("Data", {}, "x");
  graph->addNode("Neg", {x}, "x");
  graph->addNode("Neg", {x});
  graph->addNode("Neg", {x});
  graph->addNode("_Private");
  graph->addNode("_");
  EXPECT_EQ(labelsOf(graph->nodes()), "x x_1 Neg Neg_2 Private node");
  EXPECT_EQ(node("x"), x);
  EXPECT_FALSE(node("y"));
  EXPECT_FALSE(node(""));
}

TEST_F(GraphTest, FreesANameOnRenamingAndErasing) {
  load("a = Data() b = Data()");
  Node a = node("a");
  Node b = node("b");
  EXPECT_TRUE(a.setName("c"));
  EXPECT_FALSE(node("a"));
  EXPECT_TRUE(b.setName("a"));
  EXPECT_EQ(node("a"), b);
  EXPECT_TRUE(a.erase());
  Node again = graph->addNode("Data", {}, "c");
  EXPECT_EQ(node("c"), again);
  EXPECT_NE(again.id(), a.id());
}

TEST_F(GraphTest, RefusesBadRenames) {
  load("a = Data() b = Data() pin feed");
  EXPECT_TRUE(
      refuses(Refusal::NameTaken, [&] { return node("a").setName("b"); }));
  EXPECT_TRUE(
      refuses(Refusal::NameTaken, [&] { return node("a").setName(""); }));
  EXPECT_TRUE(refuses(Refusal::Pinned, [&] { return node("b").setName("c"); }));
  EXPECT_TRUE(node("b").setName("b"));
}

TEST_F(GraphTest, LabelsAnonymousNodesByTheirValues) {
  load("opset values 1  %0 = Split() -> (_, right)  %1 = Neg(%0)");
  EXPECT_EQ(labelsOf(graph->nodes()), "right %1");
  Node added = graph->addNode("Neg");
  EXPECT_TRUE(added.name().empty());
  added.output().setName("y");
  EXPECT_EQ(describe(added), "'y' (Neg)");
  EXPECT_EQ(added.output().label(), "y");
}

TEST_F(GraphTest, IterationSkipsErasedAndAddedNodes) {
  load("a = Data() b = Data() c = Data()");
  std::vector<Node> seen;
  for (Node one : graph->nodes()) {
    seen.push_back(one);
    if (one.name() == "a")
      node("b").erase();
    graph->addNode("Const");
  }
  EXPECT_EQ(labelsOf(seen), "a c");
  EXPECT_EQ(graph->numNodes(), 4U);
  EXPECT_EQ(graph->nodeIdLimit(), 5U);
}

TEST_F(GraphTest, FindsNodesByTraitInNodeOrder) {
  load("a = Neg() b = Data() pin root c = Const() out = NetOutput()");
  node("a").setOp("AippData");
  node("a").pin();
  EXPECT_EQ(labelsOf(graph->inputs()), "a b");
  EXPECT_EQ(labelsOf(graph->pinnedNodes()), "a b");
  EXPECT_EQ(labelsOf(graph->nodesWith({Trait::Constant, Trait::NetOutput})),
            "c out");
  EXPECT_FALSE(graph->contains(Trait::Enter));

  node("b").unpin(Pin::Root);
  node("b").setOp("Neg");
  EXPECT_EQ(labelsOf(graph->inputs()), "a");
  EXPECT_EQ(labelsOf(graph->pinnedNodes()), "a");
}

TEST_F(GraphTest, TakesTraitsFromAnExtendedOpSet) {
  load("a = Sensor()");
  EXPECT_TRUE(node("a").traits().empty());
  graph->setOpSet(OpSet::builtin().define("Sensor", Trait::Input));
  EXPECT_EQ(labelsOf(graph->inputs()), "a");
  EXPECT_EQ(graph->revision(), 1U);
  EXPECT_TRUE(graph->opSet().traits("_Argument").has(Trait::Input));
}

TEST_F(GraphTest, KeepsAttributesSorted) {
  load("a = Op() {m = 1}");
  node("a").setAttr("z", 2.5);
  node("a").setAttr("b", "text");
  node("a").removeAttr("m");
  EXPECT_FALSE(node("a").attr("m").exists());
  EXPECT_EQ(toString(*graph), "espalier 1\na = Op() {b = \"text\", z = 2.5}\n");
}

TEST_F(GraphTest, KnowsConstantValuesOnlyWithAPayload) {
  load(R"(known = Const() {value = int32[](7)}
          stripped = Const() {value = int32[2]}
          other = Op() {value = int32[](7)})");
  EXPECT_EQ(node("known").constantValue(), Tensor::scalar(7));
  EXPECT_FALSE(node("stripped").constantValue());
  EXPECT_FALSE(node("other").constantValue());
  EXPECT_EQ(toString(node("stripped").output().type()), "int32[2]");
}

TEST_F(GraphTest, CompletesADeclaredType) {
  load("x = Data() {dtype = float32, shape = shape[2]}");
  OutDataAnchor x = node("x");
  EXPECT_FALSE(x.declaredType());
  x.setType({ElementType::Int8, Shape()});
  EXPECT_EQ(toString(x.type()), "int8[2]");
  x.setType({ElementType::Unknown, Shape({3})});
  EXPECT_EQ(toString(x.type()), "float32[3]");
}

TEST_F(GraphTest, BuildsAGraphInAFewLines) {
  Builder build(*graph);
  Node x = build.input("x", {ElementType::Float32, Shape({2})});
  Node gate = build.op("NoOp").named("x");
  Node split = build.op("Split", {x, build.constant(1.5F)})
                   .named("s")
                   .withOutputs(2)
                   .with("axis", 0)
                   .after({gate})
                   .on("gpu");
  build.outputs({build.identity(split.output(1))});
  EXPECT_TRUE(becomes(R"(
    x = Data() {dtype = float32, shape = shape[2]}
    x_1 = NoOp()
    Const = Const() {value = float32[](1.5)}
    s = Split(x, Const, ^x_1) {axis = 0} on "gpu"
    Identity = Identity(s:1)
    NetOutput = NetOutput(Identity)
  )"));
}

TEST_F(GraphTest, MeasuresWhatAFileWouldHold) {
  load(R"(
    source = _Source()
    x = Data(^source)
    y = If(x) body then {
      c = capture x
      n = Neg(c)
    }
    sink = _Sink(^y, ^source)
  )");
  EXPECT_EQ(measure(*graph).nodes, 3U);
  EXPECT_EQ(measure(*graph).edges, 3U);
}

TEST_F(GraphTest, NodeSetsAndMapsGrowWithTheGraph) {
  NodeSet set(*graph);
  NodeMap<int> map(*graph);
  set.forEach(*graph, [](Node) { FAIL(); });
  for (int index = 0; index < 200; ++index)
    graph->addNode("Op", {}, std::to_string(index));
  for (StringRef name : {"199", "0", "64", "63"})
    EXPECT_TRUE(set.insert(node(name)));
  EXPECT_FALSE(set.insert(node("0")));
  set.erase(node("63"));
  EXPECT_EQ(set.complement(*graph).size(), 197U);

  node("0").erase();
  std::vector<Node> members;
  set.forEach(*graph, [&](Node member) { members.push_back(member); });
  EXPECT_EQ(labelsOf(members), "64 199");

  map[node("64")] = 5;
  EXPECT_EQ(map.lookup(node("64")), 5);
  EXPECT_EQ(map.lookup(node("199")), 0);
}

TEST_F(GraphTest, CloneKeepsIdsAndOutlivesTheOriginal) {
  load(R"(
    name model
    alias key y
    gone = Data()
    x = Data() pin feed
    y = If(x) {n = 1} on "cpu" body then { c = capture x }
    function f exported { a = _Argument() }
  )");
  node("gone").erase();
  NodeId late = graph->addNode("Neg", {node("y")}, "late").id();
  std::string text = toString(*graph);

  std::unique_ptr<Graph> copy = graph->clone();
  node("late").setName("changed");
  node("y").bodies()[0]->addNode("Const");
  graph = std::move(copy);

  EXPECT_TRUE(becomes(text));
  EXPECT_EQ(node("late").id(), late);
  EXPECT_EQ(node("y").bodies()[0]->owner(), node("y"));
  EXPECT_EQ(&graph->findFunction("f")->mainGraph(), graph.get());
}

TEST_F(GraphTest, CopiesANodeWithoutItsEdges) {
  load(R"(
    x = Data()
    y = If(x, ^x) -> (a: int8, b) {n = 1} on "cpu" pin root body then {
      c = capture x
    }
  )");
  Node copy = graph->addCopyOf(node("y"), "z");
  EXPECT_EQ(copy.numCaptures(), 1U);
  EXPECT_TRUE(copy.input(1).connect(node("y")));
  EXPECT_TRUE(becomes(R"(
    x = Data()
    y = If(x, ^x) -> (a: int8, b) {n = 1} on "cpu" pin root body then {
      c = capture x
    }
    z = If(_) -> (a: int8, b) {n = 1} on "cpu" body then { c = capture y }
  )"));
}
