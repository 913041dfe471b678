#include "Formats/GraphEngine/DumpTest.h"

#include "espalier/Rewrite/Cut.h"

using namespace espalier;

namespace {

class DumpWriterTest : public DumpTest {
protected:
  /// Two inputs, and a result that depends on each.
  static std::string twoChains() {
    return "input: ['p:0', 'q:0'] " + data("p", 0) + data("q", 1) +
           op("a", "Abs", {"p:0"}) + op("b", "Neg", {"a:0"}) +
           op("c", "Add", {"b:0", "q:0"}, "id: 7");
  }

  Model cut(const std::string &ops, const Interface &interface) {
    Model model = loadOps(ops);
    EXPECT_TRUE(succeeds(applyInterface(model.graph(), interface)));
    EXPECT_TRUE(succeeds(run("prune{drop-inputs=true}", model.graph())));
    return model;
  }

  Model withBody() {
    return loadDump(
        graph("main", data("x") + op("call", "PartitionedCall", {"x:0"},
                                     "subgraph_name: 'f'")) +
        graph("f", data("in") + op("out", "NetOutput", {"in:0"})));
  }
};

} // namespace

TEST_F(DumpWriterTest, PruningChangesNothingElse) {
  auto dump = [](const std::string &deadOps, const std::string &deadGraphs) {
    return "name: 'm' version: 1 " + attr("size", "i: 0") +
           graph(
               "main",
               "output: 'kept:0' " + attr("flag", "b: false") + data("x") +
                   deadOps + op("kept", "Abs", {"x:0"}, "input_i: 4") +
                   op("if", "If", {"x:0", "", "x:-1"},
                      attr("z", "dt: 0") + attr("a", "list {}") +
                          "id: 9 dst_name: 'old' subgraph_name: ['', 'live']") +
                   op("out", "NetOutput", {"if:0"})) +
           graph("stray", data("s")) + deadGraphs +
           graph("live",
                 "output: 'k:0' " + op("k", "Const") + op("out", "NetOutput"));
  };
  Model model = loadDump(dump(op("dead", "While", {}, "subgraph_name: 'gone'"),
                              graph("gone", op("out", "NetOutput"))));
  ASSERT_TRUE(succeeds(run("fixup-source-sink,prune", model.graph())));
  EXPECT_EQ(print(model), reprint(dump("", "")));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(DumpWriterTest, AFetchReusesNetOutput) {
  Model model =
      cut(twoChains() + "output: 'c:0' " +
              op("out", "NetOutput", {"c:0"},
                 "input_i: 8 " + attr("_input_name_key", "list { s: 'x' }") +
                     attr("_input_name_value", "list { i: 0 }")),
          {{}, {"a=int8[3]", "b"}, {}});
  EXPECT_TRUE(prints(model, "input: 'p:0' output: 'a:0' output: 'b:0' op"));
  EXPECT_TRUE(prints(
      model, "name: 'out' type: 'NetOutput' input: 'a:0' input: 'b:0' " +
                 attr("_input_name_key", "list { s: 'x' s: '__input1' }") +
                 attr("_input_name_value", "list { i: 0 i: 1 }") +
                 "input_desc { dtype: DT_INT8 shape { dim: 3 } layout: 'NCHW' "
                 "} input_desc { " +
                 plain + " } }"));
  ASSERT_FALSE(warnings.empty());
  EXPECT_TRUE(StringRef(warnings.back()).contains("memory plan"));
}

TEST_F(DumpWriterTest, NetOutputIsNeverAdded) {
  Model model = cut(twoChains(), {{}, {"b"}, {}});
  EXPECT_TRUE(prints(model, "output: 'b:0'"));
  EXPECT_FALSE(prints(model, "NetOutput"));
  EXPECT_TRUE(failsWith(saveError(cut(twoChains(), {{}, {}, {"b"}}), "m.txt"),
                        {"no NetOutput", "'b'"}));
}

TEST_F(DumpWriterTest, AFeedIsANumberedDataNode) {
  Model model = cut(twoChains() + op("out", "NetOutput", {"c:0"}),
                    {{"b=float16[?]"}, {}, {}});
  std::string fed = "{ dtype: DT_FLOAT16 shape { dim: -1 } layout: 'NCHW' } ";
  EXPECT_TRUE(prints(model, "input: 'q:0' input: 'b:0' op"));
  EXPECT_TRUE(prints(model, "name: 'q' type: 'Data' input: '' " +
                                attr("index", "i: 0")));
  EXPECT_TRUE(prints(model, attr("index", "i: 1") +
                                "has_out_attr: true id: 8 input_desc " + fed +
                                "output_desc " + fed));
  EXPECT_TRUE(prints(model, "id: 7 input_desc " + fed));
}

TEST_F(DumpWriterTest, RetypingAnInputDropsWhatFollowedFromItsType) {
  std::string old = "{ dtype: DT_INT8 layout: 'ND' size: 1 " +
                    attr("origin_shape", "list {}") + "} ";
  Model model = cut("op { name: 'x' type: 'Data' input: '' input_desc " + old +
                        "output_desc " + old + "}",
                    {{"x=int8[4]"}, {}, {}});
  std::string now = "{ dtype: DT_INT8 shape { dim: 4 } layout: 'ND' } ";
  EXPECT_TRUE(prints(model, "input_desc " + now + "output_desc " + now));
}

TEST_F(DumpWriterTest, WritesNewNodesAndRenames) {
  Model model = loadOps(twoChains());
  Graph &main = model.graph();
  const OpSemantics &semantics = main.semantics();
  Tensor value = Tensor::of<int32_t>({2}, {1, 2});
  main.findNode("c").input(1).connect(
      semantics.createConstant(main, value, "k"));
  main.findNode("b").input(0).connect(
      semantics.createIdentity(main.findNode("a"), "copy"));
  semantics.createNoOp(main, "wait").inControl().add(main.findNode("c"));
  main.findNode("p").setName("first");
  EXPECT_FALSE(semantics.createConstant(main, Tensor(value.type()), "none"));
  EXPECT_FALSE(semantics.createInput(main, {}, "untyped"));

  EXPECT_TRUE(prints(model, "input: 'first:0' input: 'q:0' op"));
  EXPECT_TRUE(prints(model, "input_desc { dtype: DT_INT32 shape { dim: 2 }"));
  Model again = loadDump(print(model));
  EXPECT_TRUE(again.graph().findNode("k").constantValue() == value);
  EXPECT_EQ(toString(again.graph().findNode("copy").output().type()),
            "float32[2]");
  EXPECT_EQ(again.graph().findNode("wait").numOutputs(), 0U);
}

TEST_F(DumpWriterTest, DescriptorsFollowTheirInputs) {
  Model model = loadOps(
      data("p") + data("q") +
      op("m", "Merge", {"p:0"}, "input: 'q:0' input_desc { name: 'second' }"));
  model.graph().findNode("m").removeInput(0);
  EXPECT_TRUE(
      prints(model, "input: 'q:0' input_desc { name: 'second' } output_desc"));
}

TEST_F(DumpWriterTest, WritesEditedAttributes) {
  Model model = loadOps(
      op("x", "Vendor", {},
         attr("b", "i: 1") + attr("gone", "i: 1") + attr("z", "bt: 'raw'")));
  Node x = model.graph().findNode("x");
  x.setAttr("a", AttributeList{0.5});
  x.setAttr("b", AttributeList{true});
  x.setAttr("c", Shape({3}));
  x.setAttr("d", x.attr("z"));
  x.removeAttr("gone");
  EXPECT_TRUE(
      prints(model, attr("a", "list { f: 0.5 val_type: VT_LIST_FLOAT }") +
                        attr("b", "list { b: true val_type: VT_LIST_BOOL }") +
                        attr("c", "list { i: 3 val_type: VT_LIST_INT }") +
                        attr("d", "bt: 'raw'") + attr("z", "bt: 'raw'")));
}

TEST_F(DumpWriterTest, ACopiedBodyGetsANameOfItsOwn) {
  Model model = withBody();
  model.graph().addCopyOf(model.graph().findNode("call"), "again");
  Model again = loadDump(print(model));
  EXPECT_EQ(again.graph().findNode("call").bodies()[0]->name(), "f");
  EXPECT_EQ(again.graph().findNode("again").bodies()[0]->numNodes(), 2U);
}

TEST_F(DumpWriterTest, DescriptorsSurviveTheTextForm) {
  std::string dump = graph("main", data("x") + op("y", "Abs", {"x:0"}) +
                                       op("o", "NetOutput", {"y:0"}));
  Model model = modelFrom(save(loadDump(dump), "m.esp"));
  EXPECT_TRUE(prints(model, std::string("id: 1 input_desc { ") + plain +
                                " } output_desc { " + plain + " }"));
  EXPECT_TRUE(prints(model, "type: 'NetOutput' input: 'y:0'"));
}

TEST_F(DumpWriterTest, RefusesWhatADumpCannotExpress) {
  auto refuses = [&](function_ref<void(Node, Graph &)> edit, StringRef why) {
    Model model = withBody();
    Node call = model.graph().findNode("call");
    edit(call, *call.bodies()[0]);
    return failsWith(saveError(model, "m.txt"), why);
  };
  EXPECT_TRUE(refuses([](Node n, Graph &) { n.setDevice("npu"); }, "device"));
  EXPECT_TRUE(refuses([](Node n, Graph &) { n.removeInput(0); }, "by number"));
  EXPECT_TRUE(
      refuses([](Node n, Graph &) { n.removeAttr("ge.fields"); }, "read-only"));
  EXPECT_TRUE(refuses(
      [](Node n, Graph &) { n.setAttr("mixed", AttributeList{1, "a"}); },
      "'mixed'"));
  EXPECT_TRUE(refuses([](Node n, Graph &) { n.graph().addFunction("g"); },
                      "function 'g'"));
  EXPECT_TRUE(refuses([](Node n, Graph &body) { body.capture(n.operand(0)); },
                      "passes a value"));
  EXPECT_TRUE(refuses([](Node, Graph &body) { body.addNode("Data"); },
                      "without '_parent_node_index'"));
  EXPECT_TRUE(refuses(
      [](Node, Graph &body) {
        body.findNode("out").addInput(body.findNode("in"));
      },
      "tied to no output"));
}
