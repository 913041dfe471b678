#include "Formats/GraphEngine/DumpTest.h"

using namespace espalier;

using DumpReaderTest = DumpTest;

TEST_F(DumpReaderTest, ReadsEdgesFromTheInputsOnly) {
  Model model = loadOps(op("y", "Vendor", {"a:b:0", "", "a:b:-1"},
                           "src_name: 'stale' src_index: 3") +
                        data("a:b"));
  Node x = model.graph().findNode("a:b");
  Node y = model.graph().findNode("y");
  EXPECT_EQ(model.graph().opSet().name(), "graphengine");
  EXPECT_TRUE(x.is(Trait::Input));
  EXPECT_TRUE(y.traits().empty());
  ASSERT_EQ(y.numInputs(), 2U);
  EXPECT_TRUE(y.operand(0) == x.output());
  EXPECT_FALSE(y.operand(1));
  EXPECT_TRUE(y.inControl().contains(x));
}

TEST_F(DumpReaderTest, TakesTypesFromDescriptors) {
  Model model = loadOps(op("x", "Vendor", {},
                           "output_desc { dtype: DT_BF16 shape { dim: -2 } }"
                           "output_desc { dtype: DT_INT4 shape { dim: -1 } }"));
  Node x = model.graph().findNode("x");
  EXPECT_EQ(toString(x.output(0).type()), "float32[2]");
  EXPECT_EQ(toString(x.output(1).type()), "bfloat16");
  EXPECT_EQ(x.output(2).type().element, ElementType::Unknown);
}

TEST_F(DumpReaderTest, DecodesAttributes) {
  Model model = loadOps(
      op("x", "Const", {},
         attr("s", "s: 'a'") + attr("i", "i: -1") + attr("f", "f: 0.5") +
             attr("b", "b: false") + attr("ss", "list { s: 'a' }") +
             attr("is", "list { i: [1, 2] val_type: VT_LIST_INT }") +
             attr("fs", "list { f: [1, 2] }") + attr("bs", "list { b: true }") +
             attr("dt", "dt: 0") + attr("dts", "list { dt: 0 }") +
             attr("short", "t { desc { dtype: DT_INT32 } data: 'a' }") +
             attr("value", "t { desc { dtype: DT_UINT8 } data: 'a' }")));
  Node x = model.graph().findNode("x");
  EXPECT_TRUE(x.attr("s") == Attribute("a"));
  EXPECT_TRUE(x.attr("i") == Attribute(-1));
  EXPECT_TRUE(x.attr("f") == Attribute(0.5));
  EXPECT_TRUE(x.attr("b") == Attribute(false));
  EXPECT_TRUE(x.attr("ss") == Attribute(AttributeList{"a"}));
  EXPECT_TRUE(x.attr("is") == Attribute::ints({1, 2}));
  EXPECT_TRUE(x.attr("fs") == Attribute(AttributeList{1.0, 2.0}));
  EXPECT_TRUE(x.attr("bs") == Attribute(AttributeList{true}));
  for (StringRef name : {"dt", "dts", "short"})
    EXPECT_TRUE(x.attr(name).as<OpaqueValue>()) << name.str();
  EXPECT_TRUE(x.constantValue() == Tensor::scalar<uint8_t>('a'));
}

TEST_F(DumpReaderTest, AttributesShowAllThatDecidesMeaning) {
  Model model = loadOps(
      data("x") + op("a", "Relu", {"x:0"}, "id: 1 dst_name: 'z'") +
      op("same", "Relu", {"x:0"}, "id: 2") +
      op("stream", "Relu", {"x:0"}, "stream_id: 1") +
      op("layout", "Relu", {}, "input: 'x:0' input_desc { layout: 'NHWC' }") +
      op("k1", "Const") + op("k2", "Const"));
  auto attrs = [&](StringRef name) {
    return model.graph().findNode(name).attrs();
  };
  EXPECT_TRUE(attrs("a") == attrs("same"));
  EXPECT_FALSE(attrs("a") == attrs("stream"));
  EXPECT_FALSE(attrs("a") == attrs("layout"));
  // Without their weights, two constants cannot be told to be equal.
  EXPECT_FALSE(model.graph().findNode("k1").constantValue());
  EXPECT_FALSE(attrs("k1") == attrs("k2"));
}

TEST_F(DumpReaderTest, SubgraphsAreBodies) {
  Model model = loadDump(
      graph("main", op("if", "If", {}, "subgraph_name: ['then', '']")) +
      graph("inner", data("x")) +
      graph("then",
            op("call", "PartitionedCall", {}, "subgraph_name: 'inner'")));
  auto bodies = model.graph().findNode("if").bodies();
  ASSERT_EQ(bodies.size(), 1U);
  EXPECT_EQ(bodies[0]->findNode("call").bodies()[0]->name(), "inner");
}

TEST_F(DumpReaderTest, NamesWhatDoesNotResolve) {
  auto rejects = [&](const std::string &text, StringRef fragment) {
    return failsWith(loadError("m.txt", text), fragment);
  };
  auto owner = [](const std::string &name, const std::string &subgraph) {
    return op(name, "If", {}, "subgraph_name: '" + subgraph + "'");
  };
  std::string x = data("x");
  EXPECT_TRUE(rejects("name: 'm'", "no graph"));
  EXPECT_TRUE(rejects(graph("g", op("y", "Abs", {"lost:0"})), "'lost'"));
  EXPECT_TRUE(rejects(graph("g", op("y", "Abs", {"x:1"}) + x), "output 1 of"));
  EXPECT_TRUE(rejects(graph("g", x + op("y", "Abs", {"x"})), "'node:port'"));
  EXPECT_TRUE(rejects(graph("g", x + op("y", "Abs", {"x:-2"})), "'x:-2'"));
  EXPECT_TRUE(rejects(graph("g", x + "input: 'z:0'"), "input 'z:0'"));
  EXPECT_TRUE(rejects(graph("g", x + "output: 'x:-1'"), "output 'x:-1'"));
  EXPECT_TRUE(rejects(graph("g", owner("a", "g")), "the subgraph 'g'"));
  EXPECT_TRUE(rejects(graph("g", owner("a", "s")) + graph("s", owner("b", "s")),
                      "in subgraph 's': the subgraph 's' belongs to both"));
  EXPECT_TRUE(rejects(graph("g", "") + graph("s", "") + graph("s", ""),
                      "two subgraphs are named 's'"));
}
