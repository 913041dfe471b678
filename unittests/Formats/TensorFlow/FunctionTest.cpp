#include "Formats/TensorFlow/GraphDefTest.h"

using namespace espalier;
using namespace espalier::tfproto;

namespace {

class FunctionLibraryTest : public FormatTest {
protected:
  /// Gives the function "f", or else the main graph.
  Graph &open(const Strings &functions, const std::string &rest = "") {
    model = load("g.pb", graphDef({placeholder("main")})
                             .bytes(2, repeated(1, functions).raw(rest)));
    // So that the file is not copied as a whole.
    model.graph().findNode("main").setDevice("/cpu:0");
    Graph *function = model.graph().findFunction("f");
    return function ? *function : model.graph();
  }

  Strings savedFunctions() { return fieldsAt(save(model, "g.pb"), {2, 1}); }
  std::string saved() { return savedFunctions().at(0); }

  Strings exported() const {
    Strings names;
    for (const Graph *function : model.graph().functions())
      if (function->isExported())
        names.push_back(function->name().str());
    return names;
  }

  static Proto identity(const std::string &name) {
    return functionDef(name, {"x"}, {}, "x");
  }

  Model model{nullptr};
};

} // namespace

TEST_F(FunctionLibraryTest, NamedOutputsBecomePorts) {
  Graph &f = open({functionDef(
      "f", {"x"},
      {nodeDef("sum", "AddV2", {"s:output:2", "u:idx:0", "^x"}),
       nodeDef("s", "Split", {"x"}, attr("num_split", Proto().varint(3, 3))),
       nodeDef("u", "Unique", {"x"})},
      "sum:z")});
  Node sum = f.findNode("sum");
  ASSERT_TRUE(sum);
  EXPECT_EQ(sum.operand(0).label(), "s:2");
  EXPECT_EQ(sum.operand(1).label(), "u:1");
  EXPECT_EQ(toString(f.inputs()[0].output().type()), "float32");
  Node results = f.netOutputs()[0];
  EXPECT_EQ(results.operand(0), sum.output());
  EXPECT_EQ(results.output().name(), "y");
  EXPECT_EQ(toString(results.output().type()), "float32");

  // The readers of a node follow its op, though they are not touched.
  sum.setOp("BiasAdd");
  EXPECT_EQ(fieldsAt(saved(), {3, 3}),
            (Strings{"s:output:2", "u:idx:0", "^x", "x", "x"}));
  EXPECT_EQ(mapAt(saved(), {4}), (Files{{"y", "sum:output:0"}}));
}

TEST_F(FunctionLibraryTest, CopiesUntouchedFunctionsAndDropsErasedOnes) {
  std::string odd = Proto().varint(99, 1).raw(identity("g"));
  open({identity("f"), odd}, Proto().bytes(9, "later"));
  model = model.clone();
  model.graph().eraseFunctions([](const Graph &g) { return g.name() == "f"; });
  EXPECT_EQ(savedFunctions(), Strings{odd});
  EXPECT_EQ(fieldsAt(save(model, "g.pb"), {2, 9}), Strings{"later"});
}

TEST_F(FunctionLibraryTest, PruneKeepsArgumentsAndEffects) {
  Graph &f =
      open({functionDef("f", {"x", "idle"},
                        {nodeDef("dead", "Neg", {"x"}), nodeDef("gate", "NoOp"),
                         nodeDef("print", "PrintV2", {"x"}),
                         nodeDef("odd", "Mystery")},
                        "x")
                .bytes(6, entry("key", "gate"))});
  ASSERT_TRUE(succeeds(run("prune", model.graph())));
  EXPECT_EQ(fieldsAt(saved(), {3, 1}), (Strings{"gate", "print", "odd"}));
  EXPECT_EQ(fieldsAt(saved(), {1, 2, 1}), (Strings{"x", "idle"}));
  EXPECT_EQ(mapAt(saved(), {6}), (Files{{"key", "gate"}}));

  f.findNode("gate").inControl().add(f.findNode("print"));
  ASSERT_TRUE(f.findNode("gate").bypass());
  EXPECT_EQ(mapAt(saved(), {6}), (Files{{"print", "print"}}));
  EXPECT_EQ(fieldsAt(saved(), {1, 20}), Strings{"print"});
}

TEST_F(FunctionLibraryTest, UnknownOutputsKeepTheirNames) {
  Strings reads = {"m:b:1", "m:a:0", "m:b:1", "s:output:4"};
  Graph &f = open({functionDef(
      "f", {},
      {nodeDef("m", "Mystery"),
       nodeDef("s", "Split", {}, attr("num_split", Proto().bytes(9, "N"))),
       nodeDef("n", "AddN", reads)},
      "n:sum:0")});
  Node n = f.findNode("n");
  ASSERT_TRUE(n);
  EXPECT_EQ(n.operand(0), n.operand(2));
  EXPECT_NE(n.operand(0), n.operand(1));
  n.setName("total");
  EXPECT_EQ(fieldsAt(saved(), {3, 3}), reads);

  model.graph().addNode("Neg",
                        model.graph().addCopyOf(f.findNode("m")).output());
  EXPECT_TRUE(failsWith(saveError(model, "g.pb"), {"position", "'b:1'"}));
}

TEST_F(FunctionLibraryTest, ACallByOpFollowsTheCallee) {
  std::string callee =
      Proto()
          .bytes(1, entry("g", argDef("x"))
                        .raw(repeated(3, {argDef("p"), argDef("q")})))
          .raw(repeated(4, {entry("p", "x"), entry("q", "x")}));
  Graph &f = open(
      {functionDef("f", {"x"}, {nodeDef("c", "g", {"x"})}, "c:q:0"), callee});
  ASSERT_TRUE(f.isFunction());
  EXPECT_EQ(f.netOutputs()[0].operand(0).label(), "c:1");
  model.graph().findFunction("g")->netOutputs()[0].output(1).setName("r");
  EXPECT_EQ(mapAt(saved(), {4}), (Files{{"y", "c:r:0"}}));
}

TEST_F(FunctionLibraryTest, WhatDescribesAnArgumentFollowsIt) {
  auto shapes = [](const Strings &items) {
    return Proto().bytes(1, repeated(7, items)).str();
  };
  auto argAttr = [](int index, const Strings &entries) {
    return Proto().varint(1, index).bytes(2, repeated(1, entries)).str();
  };
  std::string shown = entry("_user_specified_name", "");
  std::string sized = entry("_output_shapes", "");
  Graph &f = open(
      {functionDef("f", {"a", "b"}, {}, "b")
           .raw(attr("_input_shapes", shapes({shapeOf({1}), shapeOf({2})})))
           .raw(repeated(7, {argAttr(0, {}), argAttr(1, {shown, sized})}))
           .bytes(8, Proto().varint(2, 5))
           .bytes(8, Proto().varint(1, 1).varint(2, 6))});
  ASSERT_TRUE(f.findNode("a").erase());
  EXPECT_EQ(fieldsAt(saved(), {1, 2}), Strings{argDef("b")});
  EXPECT_EQ(fieldsAt(saved(), {5, 2}), Strings{shapes({shapeOf({2})})});
  EXPECT_EQ(fieldsAt(saved(), {7}), Strings{argAttr(0, {shown, sized})});
  EXPECT_EQ(fieldsAt(saved(), {8}), Strings{Proto().varint(1, 0).varint(2, 6)});

  f.findNode("b").output().setType({ElementType::Int32, Shape({3, 4})});
  EXPECT_EQ(fieldsAt(saved(), {1, 2}),
            Strings{Proto().bytes(1, "b").varint(3, int32Type)});
  EXPECT_EQ(fieldsAt(saved(), {5, 2}), Strings{shapes({shapeOf({3, 4})})});
  EXPECT_EQ(fieldsAt(saved(), {7}), Strings{argAttr(0, {shown})});
}

TEST_F(FunctionLibraryTest, ANodeMayShareAnArgumentsName) {
  Graph &f = open({functionDef(
      "f", {"x"},
      {nodeDef("x", "Neg", {"x"}), nodeDef("NetOutput", "Abs", {"x", "^x"})},
      "x:y:0")});
  ASSERT_TRUE(f.isFunction());
  f.findNode("x").setDevice("/cpu:0");
  std::string argument = fieldsAt(saved(), {1, 2, 1}).at(0);
  EXPECT_NE(argument, "x");
  EXPECT_EQ(fieldsAt(saved(), {3, 3}), (Strings{argument, argument, "^x"}));
  EXPECT_EQ(mapAt(saved(), {4}), (Files{{"y", "x:y:0"}}));
}

TEST_F(FunctionLibraryTest, ExportsWhatIsNamedOutsideTheNodes) {
  open({identity("f"), identity("grad"), identity("plain"), identity("custom"),
        identity("lstm").raw(attr("api_implements", Proto().bytes(2, "lstm"))),
        identity("fwd").raw(
            attr("backward_function_name", Proto().bytes(2, "back"))),
        identity("back")},
       Proto().bytes(2, entry("f", "grad")).bytes(3, entry("custom", "Op")));
  EXPECT_EQ(exported(),
            (Strings{"f", "grad", "custom", "lstm", "fwd", "back"}));
}

TEST_F(FunctionLibraryTest, KeepsWhatItCannotModel) {
  auto returning = [](const std::string &result) {
    return functionDef("f", {"x"},
                       {nodeDef("m", "Mystery"), nodeDef("n", "Neg"),
                        nodeDef("c", "g"),
                        nodeDef("s", "Split", {},
                                attr("num_split", Proto().varint(3, 1000000)))},
                       result);
  };
  for (const std::string &function :
       Strings{returning("m:list"), returning("s:output"), returning("n:z:0"),
               returning("n:y:1"), returning("nobody:y:0"), returning("c:z:0"),
               returning("s:output:999999"), returning("x:0"),
               identity("f").bytes(6, entry("key", "nobody")),
               identity("f").bytes(4, entry("extra", "x")),
               functionDef("f", {"x", "x"}, {}, "x"),
               functionDef("f", {"x"}, {nodeDef("n", "Neg", {"^nobody"})}, "x"),
               functionDef("f", {"x"}, {nodeDef("n", "Neg", {"nobody"})}, "x"),
               Proto().bytes(1, entry("f", argDef("list").bytes(5, "N")))}) {
    EXPECT_TRUE(open({identity("g"), function}).isMain());
    EXPECT_EQ(savedFunctions(), (Strings{identity("g"), function}));
  }
  model.graph().addFunction("f");
  EXPECT_TRUE(failsWith(saveError(model, "g.pb"), {"already", "'f'"}));
}

TEST_F(FunctionLibraryTest, ExportsWhatAnOpaqueFunctionCalls) {
  std::string branches = Proto().bytes(
      1, Proto().bytes(
             9, entry("listed",
                      entry("inner",
                            Proto().bytes(10, Proto().bytes(1, "nested"))))));
  std::string twice = functionDef(
      "f", {"x"},
      {nodeDef("a", "byOp"), nodeDef("b", "Case", {}, attr("b", branches))},
      "x");
  open({twice, twice, identity("byOp"), identity("listed"), identity("nested"),
        identity("other")});
  EXPECT_EQ(exported(), (Strings{"byOp", "listed", "nested"}));
  EXPECT_EQ(savedFunctions().size(), 6U);
}

TEST_F(FunctionLibraryTest, WritesTheFunctionsOfATextGraph) {
  auto parse = [&](StringRef body) {
    model =
        modelFrom(("opset tensorflow 27\nfunction f {\n" + body + "\n}").str());
  };
  parse(R"(x = _Argument() -> (_: float32)
           n = Neg(x) {T = float32}
           p = PrintV2(x)
           out = NetOutput(n, x, ^p, ^x))");
  EXPECT_EQ(
      fieldsAt(saved(), {1}),
      Strings{entry("f", argDef("x"))
                  .raw(repeated(3, {argDef("result"), argDef("result_1")}))
                  .bytes(20, "p")
                  .varint(17, 1)});
  EXPECT_EQ(mapAt(saved(), {4}),
            (Files{{"result", "n:y:0"}, {"result_1", "x"}}));

  for (auto [body, complaint] : std::map<StringRef, StringRef>{
           {"x = _Argument()\nout = NetOutput()", "type of 'x'"},
           {"n = NoOp()", "one NetOutput"},
           {"out = NetOutput(_)", "result 0 is not connected"},
           {"n = Neg(_)\nout = NetOutput()", "input 0 of 'n'"},
           {"m = Odd()\nn = Neg(m)\nout = NetOutput()", "no known name"}}) {
    parse(body);
    EXPECT_TRUE(
        failsWith(saveError(model, "g.pb"), {"function 'f'", complaint}));
  }
}

TEST_F(FunctionLibraryTest, FunctionsThatMayBeDerivedAreOnlyCopied) {
  Strings functions = {
      identity("f"),
      functionDef("g", {"x"}, {nodeDef("d", "SymbolicGradient", {"x"})}, "x")};
  EXPECT_TRUE(open(functions).functions().empty());
  EXPECT_EQ(savedFunctions(), functions);
}

TEST_F(FunctionLibraryTest, EachOutputOfAWideCallHasItsType) {
  Proto types;
  for (int index = 0; index < 40; ++index)
    types.varint(6, index == 33 ? int32Type : floatType);
  model = load("g.pb", graphDef({nodeDef("call", "PartitionedCall", {},
                                         attr("Tout", Proto().bytes(1, types))),
                                 nodeDef("y", "Neg", {"call:39"})}));
  Node call = model.graph().findNode("call");
  EXPECT_EQ(call.output(32).type().element, ElementType::Float32);
  EXPECT_EQ(call.output(33).type().element, ElementType::Int32);
  call.setAttr("Tout", AttributeList(40, ElementType::Bool));
  EXPECT_EQ(call.output(33).type().element, ElementType::Bool);
}
