#include "Formats/Onnx/OnnxTest.h"

namespace espalier::onnx_test {

using OnnxWriter = OnnxTest;

/// The graphs in the attributes of the nodes of `message`.
static Names bodiesOf(const std::string &message) {
  return fieldsAt(message, {1, 5, 6});
}

TEST_F(OnnxWriter, CopiesWhatIsUntouchedAndSortsTheRest) {
  Proto branch = graph({node("Neg", {"t"}, {"r"})}, {}, {"r"})
                     .bytes(13, info("orphan"))
                     .varint(99, 1);
  Proto last = node("If", {"x"}, {"y"}, {body("b", branch)}).varint(99, 2);
  Proto first = node("Neg", {"x"}, {"t"});
  Proto dead = node("Neg", {"x"}, {"dead"});
  std::string bytes =
      model(graph({last, dead, first}, {"x"}, {"y"}, {weights("w")})
                .bytes(13, info("dead"))
                .bytes(13, info("y"))
                .bytes(13, info("t"))
                .varint(99, 3))
          .varint(99, 4);
  Model loaded = read(bytes);
  EXPECT_EQ(write(loaded), bytes);

  ASSERT_TRUE(succeeds(run("prune", loaded.graph())));
  EXPECT_EQ(write(loaded), model(graph({first, last}, {"x"}, {"y"})
                                     .bytes(13, info("y"))
                                     .bytes(13, info("t"))
                                     .varint(99, 3))
                               .varint(99, 4)
                               .str());
}

TEST_F(OnnxWriter, RenamesInsideBodies) {
  Proto branch = graph({node("Add", {"t", "a"}, {"r"})}, {"x"}, {"r"});
  Model loaded = read(
      model(graph({node("Neg", {"x"}, {"a"}), node("Identity", {"x"}, {"t"}),
                   node("Loop", {}, {"y"}, {body("b", branch)})},
                  {"x"}, {"y"})));
  ASSERT_TRUE(valueNamed(loaded.graph(), "t").node().bypass());
  valueNamed(loaded.graph(), "a").setName("b");
  std::string written = bodiesOf(writeGraph(loaded)).at(0);
  EXPECT_EQ(nodesOf(written), Names({"Add(x,b)->r"}));
  EXPECT_EQ(fieldsAt(written, 11), Names({info("x_1")}));
}

TEST_F(OnnxWriter, TheInterfaceWinsAClashOfNames) {
  Model loaded = read(model(graph(
      {node("Split", {"x", "w"}, {"", "a", ""}), node("Neg", {"a"}, {"y"})},
      {"x"}, {"y"}, {weights("w")})));
  Graph &main = loaded.graph();
  Node split = valueNamed(main, "a").node();
  valueNamed(main, "w").setName("x");
  split.output(1).setName("y");
  main.addNode("Abs", split.output(2));
  main.semantics().createIdentity(split.output(2), "copy");
  std::string written = writeGraph(loaded);
  EXPECT_EQ(nodesOf(written),
            Names({"Split(x,x_1)->,y_2,Split", "Neg(y_2)->y", "Abs(Split)->Abs",
                   "Identity(Split)->copy"}));
  EXPECT_EQ(fieldsAt(written, {5, 8}), Names({"x_1"}));
}

TEST_F(OnnxWriter, GivesResultsAnIdentityWhereTheyNeedOne) {
  Proto loop =
      graph({node("Identity", {"i"}, {"a"}), node("Identity", {"x"}, {"b"}),
             node("Identity", {"d"}, {"c"}), node("Neg", {"i"}, {"d"})},
            {"i"}, {"a", "b", "c", "d", "i"});
  Model loaded = read(
      model(graph({node("Loop", {}, {"y"}, {body("b", loop)})}, {"x"}, {"y"})));
  Graph &inner = *valueNamed(loaded.graph(), "y").node().bodies()[0];
  for (Node identity : inner.nodesWith(Trait::Forwarding))
    ASSERT_TRUE(identity.bypass());
  std::string written = bodiesOf(writeGraph(loaded)).at(0);
  EXPECT_EQ(nodesOf(written), Names({"Neg(i)->d", "Identity(i)->a",
                                     "Identity(x)->b", "Identity(d)->c"}));
  EXPECT_EQ(fieldsAt(written, 12), fieldsAt(loop.str(), 12));
}

TEST_F(OnnxWriter, WritesEditedTypes) {
  Model loaded = read(model(
      graph({node("Neg", {"x"}, {"t"}), node("Neg", {"t"}, {"y"})}, {}, {"y"})
          .bytes(11, info("x").bytes(3, "doc"))));
  for (StringRef name : {"x", "t", "y"})
    valueNamed(loaded.graph(), name).setType({ElementType::Int64, Shape({2})});
  std::string written = writeGraph(loaded);
  EXPECT_EQ(fieldsAt(written, 11), Names({info("x", 7).bytes(3, "doc")}));
  EXPECT_EQ(fieldsAt(written, 12), Names({info("y", 7)}));
  EXPECT_EQ(fieldsAt(written, 13), Names({info("t", 7)}));
}

TEST_F(OnnxWriter, EncodesEditedAttributes) {
  auto number = [](const std::string &name, int value) {
    return attribute(name, 2, Proto().varint(3, value));
  };
  Model loaded = read(
      model(graph({node("Op", {}, {"y"},
                        {number("z", 1), number("gone", 2), number("k", 3)})},
                  {}, {"y"})));
  Node edited = valueNamed(loaded.graph(), "y").node();
  edited.setAttr("z", true);
  edited.removeAttr("gone");
  edited.setAttr("a", ElementType::Int64);
  edited.setAttr("b", Shape({4}));
  edited.setAttr("c", AttributeList());
  EXPECT_EQ(fieldsAt(writeGraph(loaded), {1, 5}),
            Names({number("z", 1), number("k", 3), number("a", 7),
                   attribute("b", 7, Proto().varint(8, 4)),
                   attribute("c", 7, Proto())}));
}

TEST_F(OnnxWriter, ANewValueKeepsTheCommentsOfTheOld) {
  auto build = [](const std::string &bytes) {
    auto tensor = [&](const std::string &name) {
      return vectorOf(name, 2, 2).bytes(12, "doc").bytes(9, bytes);
    };
    Proto value = Proto().bytes(5, tensor("label")).bytes(13, "doc");
    return model(graph({node("Constant", {}, {"c"},
                             {attribute("value", 4, value)})},
                       {}, {}, {tensor("w")}))
        .str();
  };
  Model loaded = read(build("xy"));
  for (Node constant : loaded.graph().nodesWith(Trait::Constant))
    constant.setAttr("value", Tensor::of<uint8_t>({2}, {97, 98}));
  EXPECT_EQ(write(loaded), build("ab"));
}

TEST_F(OnnxWriter, SavesTheTextForm) {
  std::string text = R"(
    name main
    %0 = _Initializer() {value = float32[3](1.5, 2.5, 2.5)}
    %1 = _Input(%0) -> (x: float32[N,?])
    n = v::Op(%1, _) -> (y: bool[]) {f = 0.5, fs = [0.5], i = -1, is = [1, 2],
        r = opaque "\xa0\x01\x0d", s = "a", ss = ["a"], t = string[1]("a"),
        ts = [int8[](1)]} pin fetch body "cases[0]" {
      name one
      %0 = Neg(%1) -> (r: float32[1])
      %1 = capture %1 -> (x)
      %2 = NetOutput(%0) -> (r: float32[1])
    } body "cases[1]" {
      name two
      %0 = NetOutput() -> 0
    } body other {
      name three
      %0 = NetOutput() -> 0
    }
    %2 = NetOutput(n)
    function "local::F#v2" {
      %0 = _Argument() -> (a: int8[1])
      %1 = local::G(%0) -> (b)
      %2 = NetOutput(%1) -> (b)
    }
  )";
  Model written = read(write(fromText(text)));
  EXPECT_TRUE(matches(written.graph(), "opset onnx 17\n" + text));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("the domain 'v' is not known"), std::string::npos);
}

TEST_F(OnnxWriter, KeepsIrVersion3UntilAnInitializerIsAdded) {
  Proto add = node("Add", {"x", "w"}, {"y"});
  Model loaded = read(model(graph({add}, {"x", "dead", "w", "z"}, {"y"},
                                  {weights("w"), weights("dead")}),
                            3, 7));
  Graph &main = loaded.graph();
  ASSERT_TRUE(succeeds(run("prune", main)));
  EXPECT_EQ(
      write(loaded),
      model(graph({add}, {"x", "w", "z"}, {"y"}, {weights("w")}), 3, 7).str());

  main.semantics().createConstant(main, Tensor::of<uint8_t>({2}, {97, 98}),
                                  "c");
  EXPECT_EQ(write(loaded),
            model(graph({add}, {"x", "z"}, {"y"}, {weights("w"), weights("c")})
                      .bytes(13, info("w")),
                  4, 7)
                .str());
}

TEST_F(OnnxWriter, WritesASharedDefaultUnderEachName) {
  Model shared = fromText(R"(
    c = Constant() {value_ints = [7]}
    a = _Input(c) -> (a: int64[1])
    b = _Input(c) -> (b: int64[1])
  )");
  std::string written = writeGraph(shared);
  EXPECT_EQ(fieldsAt(written, {5, 8}), Names({"a", "b"}));
  EXPECT_TRUE(nodesOf(written).empty());
}

TEST_F(OnnxWriter, RenamesASparseInitializer) {
  auto sparse = [](const std::string &name) {
    return Proto().bytes(1, vectorOf(name, 1, 0)).varint(3, 5);
  };
  Model loaded = read(model(graph({}, {}, {}).bytes(15, sparse("s"))));
  OutDataAnchor value = valueNamed(loaded.graph(), "s");
  EXPECT_EQ(toString(value.type()), "float32[5]");
  EXPECT_FALSE(value.node().constantValue());
  value.setName("t");
  EXPECT_EQ(fieldsAt(writeGraph(loaded), 15), Names({sparse("t")}));

  Model viaText = modelFrom(toString(loaded.graph()));
  EXPECT_EQ(fieldsAt(writeGraph(viaText), 15), Names({sparse("t")}));
}

TEST_F(OnnxWriter, EditsFunctionsAndCarriesTheirImports) {
  Proto vendor = node("Op", {"a"}, {"b"}).bytes(7, "v");
  Proto untouched = function("H", {}, {"a"}, {"a"});
  Model loaded = read(model(graph({}, {"x"}, {"x"}))
                          .bytes(25, function("F", {vendor}, {"a"}, {"b"})
                                         .bytes(9, opSetImport("v", 3)))
                          .bytes(25, function("G", {}, {}, {}))
                          .bytes(25, untouched));
  Graph &main = loaded.graph();
  main.eraseFunctions([](const Graph &f) { return f.name() == "local::G"; });
  Graph &callee = *main.findFunction("local::F");
  Node op = valueNamed(callee, "b").node();
  main.addCopyOf(op).input(0).connect(valueNamed(main, "x"));
  op.addInput(
      callee.semantics().createConstant(callee, Tensor::scalar(1), "c"));

  std::string written = write(loaded);
  Names functions = fieldsAt(written, 25);
  ASSERT_EQ(functions.size(), 2U);
  EXPECT_EQ(nodesOf(functions[0], 7), Names({"Constant()->c", "Op(a,c)->b"}));
  EXPECT_EQ(functions[1], untouched.str());
  EXPECT_EQ(fieldsAt(written, {7, 1}),
            Names({node("Op", {"x"}, {"b"}).bytes(7, "v")}));
  EXPECT_EQ(fieldsAt(written, 8),
            Names({opSetImport("v", 3), opSetImport("", 17)}));

  main.findFunction("local::H")->setOpSet(*findOpSet("onnx", 18));
  EXPECT_EQ(fieldsAt(write(loaded), {25, 9}).back(), opSetImport("", 18).str());
}

TEST_F(OnnxWriter, RefusesWhatOnnxCannotExpress) {
  auto refuses = [&](const std::string &text, StringRef message) {
    return failsWith(saveError(fromText(text), "m.onnx"), message);
  };
  EXPECT_TRUE(refuses("a = Neg(b)\nb = Neg(a)", "a cycle"));
  EXPECT_TRUE(refuses("a = Op()\nb = Op(^a)", "no control edges"));
  EXPECT_TRUE(refuses("a = Op() on \"gpu\"", "no devices"));
  EXPECT_TRUE(
      refuses("a = Op()\no = NetOutput(a)", "output 'a' needs an element"));
  EXPECT_TRUE(refuses("a = _Input()", "input 'a' needs an element"));
  EXPECT_TRUE(refuses("o = NetOutput(_)", "is not connected"));
  EXPECT_TRUE(refuses("o = NetOutput()\np = NetOutput()", "more than one"));
  EXPECT_TRUE(
      refuses("a = _Input() -> (x)\nb = _Input() -> (x)", "are called 'x'"));
  EXPECT_TRUE(refuses("a = Op()\nb = _Input(a)", "is no constant"));
  EXPECT_TRUE(refuses("a = _Initializer() {value = int8[2]}", "has no value"));
  EXPECT_TRUE(refuses("function f {\nc = Constant()\na = _Argument(c)\n}",
                      "in function 'f': an argument"));
  for (std::string value : {"@f", "[1, 0.5]", "[[1]]", "opaque \"\\xff\""})
    EXPECT_TRUE(refuses("a = Op() {k = " + value + "}", "the attribute 'k'"));

  Model deep = fromText("");
  Graph *innermost = &deep.graph();
  for (int depth = 0; depth < 65; ++depth)
    innermost = &innermost->addNode("If").addBody("b");
  EXPECT_TRUE(failsWith(saveError(deep, "m.onnx"), {"more than 64 deep"}));
}

} // namespace espalier::onnx_test
