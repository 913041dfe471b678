#include "Formats/TensorFlow/GraphDefTest.h"

#include "espalier/Rewrite/Cut.h"

using namespace espalier;
using namespace espalier::tfproto;

using GraphDefTest = FormatTest;

TEST_F(GraphDefTest, ReadsEdgesDevicesAndTheVersion) {
  Model model =
      load("g.pb", graphDef({nodeDef("y", "AddV2", {"s:1", "s:0", "^x"},
                                     Proto().bytes(4, "/cpu:0")),
                             nodeDef("s", "Mystery", {"x"}), placeholder("x")})
                       .bytes(4, Proto().varint(1, 27)));
  EXPECT_EQ(model.format(), Format::GraphDef);
  EXPECT_TRUE(matches(model.graph(), R"(
    opset tensorflow 27
    y = AddV2(s:1, s, ^x) on "/cpu:0"
    s = Mystery(x)
    x = Placeholder() {dtype = float32}
  )"));
}

TEST_F(GraphDefTest, KeepsUnknownFields) {
  std::string odd = nodeDef("y", "Neg", {"x:0"}, Proto().varint(99, 5));
  std::string rest = Proto().bytes(77, "later").bytes(2, "");
  std::string bytes =
      graphDef({placeholder("x"), odd, placeholder("dead")}).raw(rest);
  Model model = load("g.pb", bytes);
  EXPECT_EQ(save(model, "g.pb"), bytes);

  model.graph().findNode("dead").erase();
  std::string pruned = save(model, "g.pb");
  EXPECT_EQ(fieldsAt(pruned, {1}), (Strings{placeholder("x"), odd}));
  EXPECT_EQ(fieldsAt(pruned, {77}), Strings{"later"});
  EXPECT_EQ(fieldsAt(pruned, {2}), Strings{""});

  model.graph().findNode("x").setName("z");
  EXPECT_EQ(fieldsAt(save(model, "g.pb"), {1}).at(1),
            nodeDef("y", "Neg", {"z"}, Proto().varint(99, 5)).str());
}

TEST_F(GraphDefTest, WritesEdits) {
  Model model = load(
      "g.pb", graphDef({placeholder("x"), nodeDef("y", "Neg", {"x"},
                                                  typeAttr("T")
                                                      .raw(typeAttr("kept"))
                                                      .raw(typeAttr("gone"))
                                                      .bytes(4, "/cpu:0"))}));
  Graph &graph = model.graph();
  Node y = graph.findNode("y");
  y.setOp("Abs");
  y.setDevice("/gpu:0");
  y.setAttr("T", ElementType::Int32);
  y.removeAttr("gone");
  y.inControl().add(graph.semantics().createNoOp(graph, "gate"));
  ASSERT_TRUE(succeeds(run("fixup-source-sink", graph)));
  EXPECT_TRUE(matches(load("g.pb", save(model, "g.pb")).graph(), R"(
    opset tensorflow 0
    x = Placeholder() {dtype = float32}
    y = Abs(x, ^gate) {T = int32, kept = float32} on "/gpu:0"
    gate = NoOp()
  )"));
}

TEST_F(GraphDefTest, ColocationNeverNamesARemovedNode) {
  auto colocated = [](const std::string &name, const Strings &groups) {
    return nodeDef(name, "NoOp", {},
                   attr("_class", Proto().bytes(1, repeated(2, groups))));
  };
  Model model = load("g.pb", graphDef({placeholder("x"), placeholder("dead"),
                                       colocated("a", {"loc:@dead", "loc:@x"}),
                                       colocated("b", {"loc:@dead"})}));
  model.graph().findNode("dead").erase();
  EXPECT_EQ(save(model, "g.pb"),
            graphDef({placeholder("x"), colocated("a", {"loc:@x"}),
                      nodeDef("b", "NoOp")})
                .str());
}

TEST_F(GraphDefTest, AFeedBecomesAPlaceholder) {
  Model model =
      load("g.pb", graphDef({placeholder("x"),
                             nodeDef("h", "Neg", {"x"}, typeAttr("T")),
                             nodeDef("y", "Abs", {"h"})}));
  ASSERT_TRUE(succeeds(applyInterface(model.graph(), {{"h"}, {"y"}, {}})));
  ASSERT_TRUE(succeeds(run("prune{drop-inputs=true}", model.graph())));
  Model cut = load("g.pb", save(model, "g.pb"));
  ASSERT_EQ(cut.graph().numNodes(), 2U);
  Node input = cut.graph().findNode("y").operand(0).node();
  EXPECT_EQ(describe(input), "'h' (Placeholder)");
  EXPECT_EQ(toString(input.output().type()), "float32");
}

TEST_F(GraphDefTest, WritesATextGraph) {
  StringRef text = R"(
    opset tensorflow 30
    x = Placeholder() {dtype = float32}
    y = Neg(x)
  )";
  EXPECT_TRUE(
      matches(load("g.pb", save(modelFrom(text), "g.pb")).graph(), text));
}

TEST_F(GraphDefTest, RefusesWhatTheFormatCannotHold) {
  auto edited = [&](function_ref<void(Node)> edit) {
    Model model = load("g.pb", graphDef({placeholder("x")}));
    edit(model.graph().findNode("x"));
    return saveError(model, "g.pb");
  };
  EXPECT_TRUE(failsWith(edited([](Node x) { x.addInput({}); }),
                        {"input 0 of 'x'", "not connected"}));
  EXPECT_TRUE(failsWith(edited([](Node x) { x.addBody("b"); }), {"a body"}));
  EXPECT_TRUE(
      failsWith(edited([](Node x) { x.setAttr("v", Tensor(TensorType())); }),
                {"'v'", "without values"}));
}

TEST_F(GraphDefTest, RefusesMalformedInput) {
  auto rejects = [&](const std::string &bytes, StringRef fragment) {
    return failsWith(loadError("g.pb", bytes), fragment);
  };
  EXPECT_TRUE(rejects(graphDef({nodeDef("y", "Neg", {"x"})}), "input 'x'"));
  EXPECT_TRUE(rejects(graphDef({placeholder("x"), placeholder("x")}), "two"));
  EXPECT_TRUE(rejects(graphDef({nodeDef("", "Neg")}), "has no name"));
  EXPECT_TRUE(
      rejects(graphDef({nodeDef("x", "Neg", {"x:99999999"})}), "limit"));
  EXPECT_TRUE(rejects(Proto().varint(1, 3), "not a node"));
  EXPECT_TRUE(rejects(graphDef({"\x0f"}), "malformed"));

  std::string whole = graphDef({placeholder("x")});
  for (size_t size = 1; size < whole.size(); ++size)
    EXPECT_TRUE(rejects(whole.substr(0, size), "truncated")) << size;
}
