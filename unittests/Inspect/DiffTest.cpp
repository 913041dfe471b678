#include "Inspect/InspectTest.h"

#include "espalier/Inspect/Diff.h"

using namespace espalier;

namespace {

class ModelDiffTest : public InspectTest {
protected:
  /// Without the header.
  std::string diff(const Model &before, const Model &after) {
    std::string text = printed(
        [&](raw_ostream &os) { counts = printDiff(before, after, os); });
    EXPECT_EQ(text.empty(), !counts.any());
    return StringRef(text).split("+++ after\n").second.str();
  }
  std::string diff(StringRef before, StringRef after) {
    return diff(Model(parse(before)), Model(parse(after)));
  }
  /// The graph, written as a model called `name` and read again.
  Model reloaded(const std::string &text, StringRef name) {
    return llvm::cantFail(
        loadModel(llvm::cantFail(saveModelToMemory(Model(parse(text)), name))));
  }

  DiffCounts counts;
};

} // namespace

TEST_F(ModelDiffTest, OrderDoesNotCount) {
  EXPECT_EQ(diff("a = Data() b = Data() c = NoOp(^a, ^b)",
                 "c = NoOp(^b, ^a) b = Data() a = Data()"),
            "");
}

TEST_F(ModelDiffTest, PairsNodesWhicheverModelIsLarger) {
  StringRef large = "x = Data() i = Identity(x) y = Neg(i)";
  StringRef small = "y = Neg(x) x = Data()";
  EXPECT_TRUE(has(diff(large, small),
                  {"input 0: i -> x\n", "nodes: 1 removed, 1 changed\n"}));
  EXPECT_TRUE(has(diff(small, large),
                  {"input 0: x -> i\n", "nodes: 1 added, 1 changed\n"}));
}

TEST_F(ModelDiffTest, ShowsControlCharactersAsText) {
  EXPECT_TRUE(has(diff("x = Data()", R"(x = Data() "a\nb" = Neg(x))"),
                  {"+ a\\x0ab = Neg(x)\n"}));
}

TEST_F(ModelDiffTest, ListsNodesAndEdges) {
  EXPECT_EQ(diff("x = Data() i = Identity(x) s = Split(x) y = Add(i, s, ^x)",
                 "x = Data() n = Neg(x) s = Split(x) y = Mul(x, s:1, _, ^n)"),
            "- i = Identity(x)\n"
            "~ y (Mul)\n"
            "    ~ op: Add -> Mul\n"
            "    ~ input 0: i -> x\n"
            "    ~ input 1: s -> s:1\n"
            "    + input 2: (unconnected)\n"
            "    - control input: x\n"
            "    + control input: n\n"
            "+ n = Neg(x)\n"
            "nodes: 1 added, 1 removed, 1 changed\n"
            "edges: 3 added, 2 removed, 2 changed\n");
}

TEST_F(ModelDiffTest, ListsAttributesDevicesAndTypes) {
  EXPECT_EQ(diff(R"(n = Op() -> (_: int8[2]) {a = 1, b = 0.0, d = "same"})",
                 R"(n = Op() -> (_: int8[3]) {b = -0.0, c = [1], d = "same"}
                    on "gpu")"),
            "~ n (Op)\n"
            "    ~ output 0: int8[2] -> int8[3]\n"
            "    + device: gpu\n"
            "    - attribute a: 1\n"
            "    ~ attribute b: 0.0 -> -0.0\n"
            "    + attribute c: [1]\n"
            "nodes: 1 changed\n"
            "attributes: 1 added, 1 removed, 1 changed\n");
}

TEST_F(ModelDiffTest, SeesADifferenceThatIsTooLongToShow) {
  EXPECT_TRUE(has(diff("n = Op() {a = [1,2,3,4,5,6,7,8,9]}",
                       "n = Op() {a = [1,2,3,4,5,6,7,8,0]}"),
                  {"8, 1 more]; the contents differ"}));
}

TEST_F(ModelDiffTest, MeasuresWeightsInEveryFormat) {
  struct Case {
    const char *name;
    const char *head;
    const char *tail;
  };
  const char *nodeDef = "w = Const() {dtype = float32, value = ";
  const char *outputs = "} NetOutput = NetOutput(w)";
  for (auto [name, head, tail] :
       std::vector<Case>{{"m.pb", "opset tensorflow 1 ", outputs},
                         {"model.json", "opset tfjs 1 ", outputs},
                         {"m.onnx", "opset onnx 17 ", outputs}}) {
    std::string start =
        std::string(head) + (StringRef(name) == "m.onnx"
                                 ? "w = Constant() -> (w: float32[9]) {value = "
                                 : nodeDef);
    Model before =
        reloaded(start + "float32[9](1,2,3,4,5,6,7,8,9)" + tail, name);
    Model after =
        reloaded(start + "float32[9](1,2,3,4.5,5,6,7,8,7)" + tail, name);
    EXPECT_EQ(diff(before, before.clone()), "") << name;
    EXPECT_TRUE(has(diff(before, after),
                    {"weight value: float32[9]; 2 of 9 elements changed, by at "
                     "most 2\n",
                     "weights: 1 changed"}))
        << name;
  }
}

TEST_F(ModelDiffTest, SeesEditsToALoadedModel) {
  Model before = reloaded("opset tensorflow 1 n = NoOp()", "m.pb");
  Model after = before.clone();
  after.graph().findNode("n").setAttr("k", 3);
  EXPECT_TRUE(has(diff(before, after), {"+ attribute k: 3"}));
}

TEST_F(ModelDiffTest, PairsOnnxNodesByTheirValues) {
  EXPECT_EQ(diff(R"(opset onnx 17
                    %0 = _Input() -> (x)
                    %1 = Relu(%0) -> (a)
                    old = Relu(%1) -> (b)
                    %2 = NetOutput(old))",
                 R"(opset onnx 17
                    %0 = _Input() -> (x)
                    new = Relu(%0) -> (b)
                    %1 = NetOutput(new))"),
            "- a = Relu(x)\n"
            "~ new (Relu)\n"
            "    ~ name: old -> new\n"
            "    ~ input 0: a -> x\n"
            "nodes: 1 removed, 1 changed\n"
            "edges: 1 removed, 1 changed\n");
}

TEST_F(ModelDiffTest, EntersBodiesAndFunctions) {
  EXPECT_EQ(diff(R"(a = Data() b = Data()
                    y = If() body then { c = capture a  n = Neg(c) }
                             body else { m = NoOp() }
                    function f { k = NoOp() }
                    function g { k = NoOp() })",
                 R"(a = Data() b = Data()
                    y = If() body then { c = capture b  n = Neg(c) }
                    function f { k = NoOp() {new = true} })"),
            "- function g: 1 node\n"
            "~ y (If)\n"
            "    - body else: 1 node\n"
            "~ k@f (NoOp)\n"
            "    + attribute new: true\n"
            "~ c@then@y (_Capture)\n"
            "    ~ input: a -> b\n"
            "nodes: 2 removed, 2 changed\n"
            "edges: 1 changed\n"
            "attributes: 1 added\n"
            "others: 2 removed\n");
}

TEST_F(ModelDiffTest, ComparesVersions) {
  EXPECT_TRUE(has(diff("opset onnx 13", "opset onnx 17"),
                  {"~ op set: onnx 13 -> onnx 17"}));
}

TEST_F(ModelDiffTest, PrintsJson) {
  EXPECT_TRUE(has(
      printed([&](raw_ostream &os) {
        printDiff(Model(parse(R"("a\"" = Op() {k = 1})")),
                  Model(parse(R"("a\"" = Op() {k = 2})")), os, {.json = true});
      }),
      {R"("differences": [{"kind": "changed", "part": "attribute", )"
       R"("node": "a\"", "op": "Op", "key": "k", "before": "1", )"
       R"("after": "2"}], "counts": {"nodes": {"added": 0, )"}));
}
