#include "Inspect/InspectTest.h"

#include "espalier/Inspect/Find.h"

using namespace espalier;

namespace {

class FindTest : public InspectTest {
protected:
  std::string find(StringRef pattern, FindOptions options = {}) {
    return labels(llvm::cantFail(findNodes(*graph, pattern, options)).nodes);
  }
  std::string locate(StringRef name) {
    Expected<Node> node = locateNode(*graph, name);
    return node ? qualifiedName(*node) : llvm::toString(node.takeError());
  }

  std::unique_ptr<Graph> graph = parse(R"(
    alias picture x
    x = Data() {dtype = float32, shape = shape[2]}
    a/split = Split(x) -> 2
    a/relu = Relu(a/split:1)
    b/relu = Relu(a/relu, ^x)
    y = If(b/relu) body then_branch {
      twin = Const() {value = int32[](1)}
      x = Neg(twin)
      out = NetOutput(x)
    }
    out = NetOutput(y)
    function f {
      twin = Const() {value = int32[](2)}
      only = Neg(twin)
      out = NetOutput(only)
    }
  )");
};

} // namespace

TEST_F(FindTest, MatchesPartsOfNamesAndOps) {
  EXPECT_EQ(find("a/"), "a/split a/relu");
  EXPECT_EQ(find("Neg"), "x only");
  EXPECT_EQ(find("RELU"), "");
  EXPECT_EQ(find("RELU", {.ignoreCase = true}), "a/relu b/relu");
}

TEST_F(FindTest, AGlobMatchesTheWholeName) {
  EXPECT_EQ(find("?/relu"), "a/relu b/relu");
  EXPECT_EQ(find("relu*"), "");
  EXPECT_TRUE(failsWith(findNodes(*graph, "*[").takeError(), {"'*['"}));
}

TEST_F(FindTest, KnowsKeysAndPorts) {
  EXPECT_EQ(find("picture"), "x");
  EXPECT_EQ(find("a/split:1"), "a/split");
}

TEST_F(FindTest, CountsWhatItDoesNotList) {
  Matches matches = llvm::cantFail(findNodes(*graph, "relu", {.limit = 1}));
  EXPECT_EQ(printed([&](raw_ostream &os) { matches.printJson(os); }),
            R"({"total": 2, "nodes": [{"name": "a/relu", "op": "Relu", )"
            R"("inputs": ["a/split:1"], "control_inputs": [], )"
            R"("outputs": [{"name": "a/relu", "type": null}]}]})"
            "\n");
}

TEST_F(FindTest, PrintsALineForEachTensor) {
  graph = parse(R"(
    opset onnx 17
    halve = Split() -> (left: float32[2], "ri\x1bght": float32[3])
  )");
  Matches matches = llvm::cantFail(findNodes(*graph, "left"));
  EXPECT_EQ(printed([&](raw_ostream &os) { matches.print(os); }),
            "left       Split  float32[2]  node halve\n"
            "ri\\x1bght  Split  float32[3]  node halve\n");
}

TEST_F(FindTest, InfersShapesUnlessTheModelIsHuge) {
  graph = parse(R"(
    opset tensorflow 2000
    x = Placeholder() {dtype = float32, shape = shape[?,4]}
    w = Const() {dtype = float32, value = float32[4,3](0)}
    y = MatMul(x, w) {T = float32}
  )");
  Matches matches = llvm::cantFail(findNodes(*graph, "MatMul"));
  auto print = [&](raw_ostream &os) { matches.print(os); };
  EXPECT_EQ(printed(print), "y  MatMul  float32[?,3]\n");
  while (graph->numNodes() <= 100000)
    graph->addNode("NoOp");
  EXPECT_EQ(printed(print), "y  MatMul  float32\n");
}

TEST_F(FindTest, LocatesNodesInBodiesAndFunctions) {
  EXPECT_EQ(locate("x"), "x");
  EXPECT_EQ(locate("only"), "only@f");
  EXPECT_EQ(locate("x@then_branch@y"), "x@then_branch@y");
  EXPECT_EQ(locate("twin@f"), "twin@f");
  EXPECT_TRUE(has(locate("twin"), {"'twin@then_branch@y', 'twin@f'"}));
  EXPECT_TRUE(has(locate("a/rely"), {"did you mean 'a/relu'?"}));
}

TEST_F(FindTest, OnlyTextIsPrintable) {
  EXPECT_EQ(printable("层/é"), "层/é");
  EXPECT_EQ(printable("a\n\xff\xc2\x9b\xe5\xb1"),
            R"(a\x0a\xff\xc2\x9b\xe5\xb1)");
}
