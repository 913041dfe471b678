#include "IR/GraphFixture.h"

#include <bit>
#include <random>

using namespace espalier;

namespace {

class TextTest : public GraphFixture {
protected:
  void reparse() { load(toString(*graph)); }

  static Error parseError(const Twine &statements) {
    return parseGraph(("espalier 1\n" + statements).str(), findValueOpSet)
        .takeError();
  }
};

} // namespace

/// Files like this exist, so it must always parse. Never edit it: a new version
/// of the form gets a sample of its own.
static constexpr llvm::StringLiteral version1Sample = R"(espalier 1
name sample
cut
alias image x
x = Data() {dtype = float32, shape = shape[batch,?,3]} pin feed
w = Const() {value = float32[2,2](1, -0.5, inf)} on "/cpu:0" pin root
"odd name" = Split(x, _, ^w) -> 3 {axes = [0, -1], keep = true, note = "a\"\n\x00"}
y = If("odd name":1) -> (result: int8[2], _) {f = @helper{T = int8}, raw = opaque "\xff"} pin fetch body then_branch {
  w = capture w
  out = NetOutput(w)
} body else_branch {
}
out = NetOutput(y, ^x)
function helper exported {
  opset values 7
  %0 = _Argument() -> (a: float16)
  %1 = Const() -> (b) {scale = 0.5, value = float16[](hex "003c")}
  add = Add(%0, %1)
}
)";

TEST_F(TextTest, ReadsAndPrintsTheVersion1Sample) {
  load(version1Sample);
  EXPECT_EQ(toString(*graph), version1Sample);
  EXPECT_FALSE(graph->allMutations().any());
  EXPECT_TRUE(graph->isCut());
  EXPECT_EQ(node("y").operand(0), node("odd name").output(1));
  EXPECT_EQ(node("y").operand(1), node("w").output());
  EXPECT_EQ(node("w").attr("value").as<Tensor>()->at<float>(1), -0.5F);
  EXPECT_EQ(graph->findFunction("helper")->opSet().version(), 7);
}

TEST_F(TextTest, EveryKindOfValuePrintsAsItIsSpelled) {
  for (StringRef value : {"true",
                          "-9223372036854775808",
                          "1.0",
                          "-0.0",
                          "1e+30",
                          "1e-45",
                          "-inf",
                          "nan(0xffc00001)",
                          R"("")",
                          R"("\t\\\x0d # not a comment")",
                          "\"caf\xc3\xa9\"",
                          "bfloat16",
                          "shape[*]",
                          "shape[]",
                          R"(shape[0,?,n,"2 * n"])",
                          "float32[*]",
                          "resource[2]",
                          "int8[0]()",
                          "bool[3](true, false, 2)",
                          "int8[2](-128, 127)",
                          "uint64[](18446744073709551615)",
                          "float64[2](0.1, nan(0x7ff8000000000001))",
                          "float32[1000000,1000000](0)",
                          R"(qint8[2](hex "80ff"))",
                          R"(string[2]("", "\xff"))",
                          R"(@"a b")",
                          "@f{g = @g{k = none}, a = []}",
                          "[[1], [float32, 2.5]]",
                          R"(opaque "\x00")"}) {
    load(("n = Op() {v = " + value + "}").str());
    EXPECT_EQ(toString(node("n").attr("v")), value);
  }
}

TEST_F(TextTest, ArbitraryBitsSurviveARoundTrip) {
  std::mt19937 random(1);
  auto bytes = [&](size_t size) {
    std::string made(size, '\0');
    for (char &byte : made)
      byte = char(random());
    return made;
  };
  AttributeList values;
  for (unsigned index = 0; index <= unsigned(ElementType::Variant); ++index)
    if (size_t width = byteWidth(ElementType(index)))
      for (int64_t size : {1, 64, 65})
        values.emplace_back(Tensor({ElementType(index), Shape({size})},
                                   bytes(width * size_t(size))));
  for (int count = 0; count < 500; ++count) {
    values.emplace_back(std::bit_cast<float>(uint32_t(random())));
    values.emplace_back(bytes(3));
  }
  graph->addNode("Op").setAttr("v", values);
  reparse();
  EXPECT_EQ(node("Op").attr("v"), Attribute(values));
}

TEST_F(TextTest, AnyWordMayBeANameInAnyPlace) {
  for (StringRef word :
       {"body", "function", "opset",   "name",     "cut",      "alias",
        "on",   "pin",      "capture", "exported", "espalier", "none",
        "_",    "a:1",      "a::",     "a-",       "a->b",     "^a",
        "%0",   "0",        "#",       "}",        "\n",       "\xff"}) {
    graph = std::make_unique<Graph>();
    graph->setName(word);
    graph->addAlias({word.str(), word.str()});
    graph->addNode("First");
    Node named = graph->addNode(word, {}, word);
    named.setNumOutputs(2);
    named.output().setName(word);
    named.setAttr(word, FunctionRef{word.str(), {}});
    Node last = graph->addNode("Last", {named, named.output(1)});
    last.addBody(word).capture(named, word);
    graph->addFunction(word)->addNode(word, {}, word);

    std::string text = toString(*graph);
    reparse();
    EXPECT_EQ(toString(*graph), text);
    EXPECT_EQ(node("Last").operand(1).node().op(), word);
  }
}

TEST_F(TextTest, KeepsAnOutputThatOnlyADroppedCaptureRead) {
  load("s = Split() n = If() body then { c = capture s:2 }");
  node("n").bodies()[0]->findNode("c").erase();
  reparse();
  EXPECT_EQ(node("s").numOutputs(), 3U);
}

TEST_F(TextTest, ReadsTextAsEditorsSaveIt) {
  graph = llvm::cantFail(parseGraph(
      "\xef\xbb\xbf# A note.\r\nespalier 1\r\n\tx = Op(x,) {a = 1,} # End"));
  EXPECT_TRUE(becomes("x = Op(x) {a = 1}"));
}

TEST_F(TextTest, ChecksTheVersionMark) {
  EXPECT_TRUE(failsWith(parseGraph("").takeError(), {"expected 'espalier 1'"}));
  EXPECT_TRUE(failsWith(parseGraph("espalier 2").takeError(),
                        {"this is version 2", "up to version 1"}));
}

TEST_F(TextTest, PointsAtAMistake) {
  EXPECT_EQ(llvm::toString(parseError("x = Data()\ny = Neg(x x)")),
            "line 3, column 11: expected ',' or ')'\n"
            "  y = Neg(x x)\n"
            "            ^");
}

using Mistakes = std::initializer_list<std::pair<StringRef, StringRef>>;

TEST_F(TextTest, ExplainsBadStatements) {
  for (auto [text, message] : Mistakes{
           {"x Data()", "expected '='"},
           {"x = Data", "expected '('"},
           {"x = ()", "expected an op"},
           {"}", "expected the name of a node"},
           {"x = Neg(y)", "no node has that name"},
           {"x = A() x = B()", "two nodes are named 'x'"},
           {"x = A(x:-1)", "expected an integer from 0"},
           {"x = A(x:1) -> 1", "which has 1 output"},
           {"x = A() pin up", "expected 'root', 'feed', 'fetch' or 'effect'"},
           {"x = A() on cpu", "expected a string"},
           {"x = A() {k = 1, k = 1}", "attribute 'k' is given twice"},
           {"x = capture y", "only a body can capture"},
           {"x = If() body b {", "expected '}'"},
           {"x = If() body b { y = A(x) }", "in body 'b' of 'x' (If)"},
           {"%0 = A()", "need names"},
           {"opset values 1 x = A() x = B()", "have the same name"},
           {"opset unheard 1", "unknown op set 'unheard'"},
           {"x = A() opset values 1", "must come before the nodes"},
           {"function f {} function f {}", "two functions are named 'f'"},
           {"function f { function g {} }", "belong at the top level"}})
    EXPECT_TRUE(failsWith(parseError(text), {message})) << text.str();
}

TEST_F(TextTest, ExplainsBadValues) {
  std::string deep(100'000, '[');
  for (auto [value, message] :
       Mistakes{{"", "expected a value"},
                {"9223372036854775808", "expected a 64-bit integer"},
                {"1e99", "fits float32"},
                {"nan(x)", "the bits of a NaN"},
                {"\"open\n\"", "does not end on its line"},
                {R"("\q")", "unknown escape"},
                {"flaot32", "did you mean 'float32'?"},
                {"shape[-2]", "expected a size, a name or '?'"},
                {"int8[](128)", "from -128 to 127"},
                {"uint8[](256)", "expected a value of uint8"},
                {"float16[](1)", "written as hex"},
                {R"(int8[](hex "f"))", "pairs of hexadecimal digits"},
                {"int8[1](1, 2)", "do not fit the type int8[1]"},
                {R"(string[*]("a"))", "do not fit the type"},
                {deep, "nested too deeply"}})
    EXPECT_TRUE(failsWith(parseError("x = A() {v = " + value + "}"), {message}))
        << message.str();
}

TEST_F(TextTest, AShortTextCannotAskForGigabytes) {
  std::string text;
  for (int index = 0; index < 5000; ++index)
    text += "n" + std::to_string(index) + " = A() -> 1048576\n";
  EXPECT_TRUE(failsWith(parseError(text), {"too many outputs"}));
}

TEST_F(TextTest, ATruncatedTextIsAnErrorOrASoundGraph) {
  for (size_t size = 0; size < version1Sample.size(); ++size) {
    auto parsed = parseGraph(version1Sample.take_front(size), findValueOpSet);
    if (parsed)
      EXPECT_TRUE(succeeds(verify(**parsed)));
    else
      EXPECT_TRUE(failsWith(parsed.takeError(), {"line "}));
  }
}
