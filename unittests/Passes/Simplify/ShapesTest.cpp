#include "Passes/Simplify/FormulaTest.h"

#include "espalier/Analysis/Shapes.h"
#include "espalier/Rewrite/Cut.h"
#include "espalier/Rewrite/FixShapes.h"

#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace espalier;

namespace {

class ShapeAnalysis : public FormulaTest {
protected:
  void expectTypes(StringRef inputs,
                   ArrayRef<std::pair<StringRef, StringRef>> cases) {
    for (auto [program, type] : cases)
      EXPECT_EQ(inferred((inputs + program).str()), type) << program.str();
  }
};

} // namespace

TEST(DimAlgebra, KnowsEqualExpressions) {
  DimAlgebra algebra;
  Dim a = algebra.newSize("a");
  Dim b = algebra.newSize("b");
  Dim product = algebra.multiply(algebra.add(a, 1), b);
  EXPECT_EQ(product, algebra.add(b, algebra.multiply(b, a)));
  EXPECT_EQ(algebra.toString(product), "a*b+b");
  EXPECT_EQ(algebra.floorDivide(product, b), algebra.add(a, 1));
  EXPECT_EQ(algebra.add(algebra.floorDivide(algebra.add(a, -1), 2), 1),
            algebra.ceilDivide(a, 2));
  EXPECT_EQ(algebra.floorModulo(algebra.multiply(a, 4), 2), 0);
  EXPECT_EQ(algebra.min(a, algebra.add(a, b)), a);
  EXPECT_EQ(algebra.broadcast(algebra.broadcast(a, b), a),
            algebra.broadcast(b, a));
  EXPECT_EQ(algebra.broadcast(a, algebra.min(a, 512)), a);
  EXPECT_NE(algebra.broadcast(a, b), a);
  EXPECT_NE(algebra.newSize("a"), a);
  EXPECT_FALSE(algebra.multiply(INT64_MAX, 2).isConstant());
  EXPECT_FALSE(algebra.isNonNegative(algebra.subtract(a, b)));
}

/// Builds random expressions beside their values at a few points.
TEST(DimAlgebra, ClaimsNothingFalse) {
  using Values = std::array<int64_t, 4>;
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    DimAlgebra algebra;
    std::vector<std::pair<Dim, Values>> all = {
        {algebra.newSize(), {0, 1, 5, 8}},
        {algebra.newSize(), {3, 0, 5, 2}},
        {algebra.newInteger(), {-3, 2, 0, -8}},
        {2, {2, 2, 2, 2}},
        {-3, {-3, -3, -3, -3}}};
    for (int step = 0; step < 12; ++step) {
      auto [a, left] = all[random() % all.size()];
      auto [b, right] = all[random() % all.size()];
      size_t op = random() % 6;
      if (llvm::any_of(right, [&](int64_t n) {
            return std::abs(n) > 20 || (op == 5 && n == 0);
          }))
        continue;
      Dim dim =
          std::array{algebra.add(a, b),      algebra.subtract(a, b),
                     algebra.multiply(a, b), algebra.min(a, b),
                     algebra.max(a, b),      algebra.floorDivide(a, b)}[op];
      Values values{};
      for (auto [value, x, y] : llvm::zip(values, left, right)) {
        auto quotient = y ? int64_t(std::floor(double(x) / double(y))) : 0;
        value = std::array{x + y,          x - y,          x * y,
                           std::min(x, y), std::max(x, y), quotient}[op];
        ASSERT_EQ(dim.constant().value_or(value), value);
        ASSERT_TRUE(value >= 0 || !algebra.isNonNegative(dim));
      }
      for (const auto &[other, expected] : all)
        ASSERT_TRUE(other != dim || expected == values);
      all.emplace_back(dim, values);
    }
  }
}

TEST_F(ShapeAnalysis, FollowsLayouts) {
  expectTypes(
      "x: float32[b,s,8]; y: float32[b,p,8]; u = Cast(Novel(x)){to=1}; i: "
      "int64[k,2]; ",
      {{"Reshape(x, [0,0,-1,4])", "float32[b,s,2,4]"},
       {"Reshape(x, [-1,4])", "float32[2*b*s,4]"},
       {"Reshape(Concat(x, y){axis=1}, [0,0,2,-1])", "float32[b,s+p,2,4]"},
       {"Reshape(u, [2,-1])", "float32[2,?]"},
       {"Flatten(x){axis=2}", "float32[b*s,8]"},
       {"Squeeze(x)", "float32"},
       {"Transpose(Unsqueeze(x, [-1,0])){perm=[4,3,2,1,0]}",
        "float32[1,8,s,b,1]"},
       {"Slice(x, [0,2], [9223372036854775807,-1], [1,2])", "float32[b,s,5]"},
       {"Slice(x, [0], [6], [1])", "float32[b,?,8]"},
       {"Pad(x, [0,1,0,0,2,0])", "float32[b,s+3,8]"},
       {"Tile(x, [1,2,3])", "float32[b,2*s,24]"},
       {"Gather(x, i){axis=1}", "float32[b,k,2,8]"},
       {"GatherND(x, i)", "float32[k,8]"},
       {"Split(x, [3,5]){axis=2}->2:1", "float32[b,s,5]"},
       {"Add(x, u)", "float32"},
       {"Novel(x)", "unknown"}});
}

TEST_F(ShapeAnalysis, FollowsLayers) {
  expectTypes(
      "x: float32[n,4,h,9]; w: float32[6,2,3,3]; t: float32[4,3,2,2]; "
      "q: float32[n,s,8]; ",
      {{"Conv(x, w){group=2 pads=[1,0,1,0] strides=[1,2]}", "float32[n,6,h,4]"},
       {R"(Conv(x, w){auto_pad="SAME_UPPER" strides=[1,2]})",
        "float32[n,6,h,5]"},
       {"ConvTranspose(x, t){strides=[2,2] output_padding=[0,1]}",
        "float32[n,3,2*h,19]"},
       {"MaxPool(x){kernel_shape=[1,2] strides=[1,2] ceil_mode=1}->2:1",
        "int64[n,4,h,5]"},
       {R"(MaxPool(x){kernel_shape=[1,2] auto_pad="SAME_LOWER" ceil_mode=1})",
        "float32[n,4,?,?]"},
       {"PRelu(1.0, x)", "float32[n,4,h,9]"},
       {"GlobalAveragePool(x)", "float32[n,4,1,1]"},
       {"Resize(x, _, float32[4](1,1,2,0.5))", "float32[n,4,2*h,4]"},
       {"Resize(x, _, _, [7]){axes=[2]}", "float32[n,4,7,9]"},
       {"DepthToSpace(x){blocksize=2}", "float32[n,1,2*h,18]"},
       {"ReduceL2(x, [-1,1]){keepdims=0}", "float32[n,h]"},
       {"ArgMax(x){axis=1}", "int64[n,1,h,9]"},
       {"TopK(x, [3])->2:1", "int64[n,4,h,3]"},
       {"NonZero(x)", "int64[4,?]"},
       {"MatMul(q, Transpose(q){perm=[0,2,1]})", "float32[n,s,s]"},
       {R"(Einsum(q, x){equation="...d,bchw->b...w"})", "float32[n,n,s,9]"},
       {R"(LSTM(q){hidden_size=3 direction="bidirectional"})",
        "float32[n,2,s,3]"},
       {"OneHot(Cast(q){to=7}, 5, float32[2](0,1)){axis=1}",
        "float32[n,5,s,8]"},
       {"Attention(q, q, q){q_num_heads=2 kv_num_heads=2}", "float32[n,s,8]"}});
  use("tensorflow", 2000);
  expectTypes(
      "x: float32[n,8,w,4]; k: float32[3,3,4,2]; ",
      {{R"(Conv2D(x, k){strides=[1,2,1,1] padding="SAME"})",
        "float32[n,4,w,2]"},
       {R"(DepthwiseConv2dNative(x, k){strides=[1,1,1,1] padding="EXPLICIT" )"
        "explicit_paddings=[0,0,1,0,1,1,0,0]}",
        "float32[n,7,w,8]"},
       {R"(AvgPool(x){ksize=[1,1,2,1] strides=[1,1,2,1] padding="VALID" )"
        R"(data_format="NCHW"})",
        "float32[n,8,?,4]"},
       {"ResizeBilinear(x, [5,6])", "float32[n,5,6,4]"},
       {"Pad(x, int32[4,2](0,0,1,2,0,0,0,0))", "float32[n,11,w,4]"}});
}

TEST_F(ShapeAnalysis, FollowsSmallIntegers) {
  expectTypes(
      "x: float32[b,s,8]; k: int64[1]; ",
      {{"Concat(Slice(Shape(x), [1], [3]), [-1]){axis=0}",
        "int64[3] = [s,8,-1]"},
       {"Sub(Mul(Shape(x), 2), [0,1,2])", "int64[3] = [2*b,2*s-1,14]"},
       {"Cast(ReduceProd(Shape(x))){to=6}", "int32[1] = [8*b*s]"},
       {"Sub(Cast(Cast(k){to=6}){to=7}, k)", "int64[1] = [?]"},
       {"Slice(x, [-5], [-9223372036854775807], [1], [-1])", "float32[?,?,?]"},
       {"Where(Equal(Shape(x), 8), [1], Shape(x))", "int64[3] = [?,?,?]"},
       {"Where(Less(Shape(x), 0), [1], Shape(x))", "int64[3] = [b,s,8]"},
       {"Range(0, Gather(Shape(x), 1), 1)", "int64[s]"},
       {"Expand(0.0, Shape(x))", "float32[b,s,8]"},
       {"Reshape(x, Concat(k, [4]){axis=0})", "float32[?,4]"}});
}

TEST_F(ShapeAnalysis, LooksThroughBranchesButNotRoundLoops) {
  std::unique_ptr<Graph> graph = parse(R"(
    x = Data() {dtype = float32, shape = shape[n,4]}
    c = Data() {dtype = float32, shape = shape[5,4]}
    stale = Novel(x) -> (_: int8[1,4])
    y = If(x) body else_branch {
      x = capture x
      out = NetOutput(x)
    } body then_branch {
      c = capture c
      out = NetOutput(c)
    }
    enter = Enter(x) {frame_name = "loop"}
    merge = Merge(enter, next)
    next = NextIteration(merge)
  )");
  Shapes shapes;
  auto typeOf = [&](StringRef name) {
    return toString(shapes.toType(shapes.of(graph->findNode(name))));
  };
  EXPECT_EQ(typeOf("enter"), "float32[n,4]");
  EXPECT_EQ(typeOf("y"), "float32[?,4]");
  EXPECT_EQ(typeOf("next"), "float32");
  EXPECT_EQ(typeOf("stale"), "int8[?,?]");
}

TEST_F(ShapeAnalysis, TellsAHandleFromItsVariable) {
  std::unique_ptr<Graph> graph = parse(R"(
    opset tensorflow 2000
    handle = VarHandleOp() {dtype = float32, shape = shape[4,2]}
    read = ReadVariableOp(handle) {dtype = float32}
    given = Placeholder() {dtype = resource, shape = shape[]}
    other = ReadVariableOp(given) {dtype = float32}
  )");
  Shapes shapes;
  auto typeOf = [&](StringRef name) {
    return toString(shapes.typeOf(graph->findNode(name)));
  };
  EXPECT_EQ(typeOf("handle"), "resource");
  EXPECT_EQ(typeOf("read"), "float32[4,2]");
  EXPECT_EQ(typeOf("other"), "float32");
}

TEST_F(ShapeAnalysis, SpendsNothingOnVastDeclaredCounts) {
  std::string equation = "i" + std::string(5000, ',') + "->i";
  EXPECT_EQ(inferred("x: float32[3]; Einsum(x){equation=\"" + equation + "\"}"),
            "float32");
  use("tensorflow", 2000);
  expectTypes("x: float32[1000,2000]; ",
              {{"Unpack(x){num=1000 T=float32}", "float32[2000]"},
               {"Unpack(x){num=2000 axis=1 T=float32}", "unknown"}});
}

TEST_F(ShapeAnalysis, Prints) {
  std::unique_ptr<Graph> graph = build(R"(x: int8[n,2]; Shape(x))");
  graph->netOutputs().front().operand(0).setName("s\"");
  std::string text;
  llvm::raw_string_ostream os(text);
  printShapes(*graph, os);
  printShapesAsJson(*graph, os);
  EXPECT_EQ(os.str(), R"(x: int8[n,2]
s": int64[2] = [n,2]
{"graphs": [{"graph": "the main graph", "values": [
  {"name": "x", "type": "int8", "shape": ["n", 2], "elements": null},
  {"name": "s\"", "type": "int64", "shape": [2], "elements": ["n", 2]}]}]}
)");
}

TEST_F(ShapeAnalysis, TypesTheEndsOfACut) {
  std::unique_ptr<Graph> graph = parse(R"(
    opset tensorflow 2000
    x = Placeholder() {dtype = float32, shape = shape[?,8]}
    w = Const() {dtype = float32, value = float32[8,3](1)}
    m = MatMul(x, w) {T = float32}
    y = Relu(m) {T = float32}
    out = NetOutput(y)
  )");
  std::unique_ptr<Graph> copy = graph->clone();
  ASSERT_TRUE(succeeds(applyInterface(*graph, {{"m"}, {"y"}})));
  EXPECT_EQ(toString(graph->findNode("m").output().type()), "float32[?,3]");
  ASSERT_TRUE(succeeds(applyInterface(*copy, {{"m=float32[5,6]"}, {"y"}})));
  EXPECT_EQ(toString(copy->findNode("y").output().type()), "float32[5,6]");
}

TEST_F(ShapeAnalysis, FixesAndRecordsShapes) {
  std::unique_ptr<Graph> graph = build("x: float32[n,m,4]; Neg(Relu(x))");
  EXPECT_TRUE(failsWith(fixShapes(*graph, {"x=1,2,3"}), {"[n,m,4]"}));
  EXPECT_TRUE(failsWith(fixShapes(*graph, {"x=1,2"}), {"[n,m,4]"}));
  EXPECT_TRUE(failsWith(fixShapes(*graph, {"x"}), {"image=1,3,224,224"}));
  EXPECT_TRUE(failsWith(fixShapes(*graph, {"x=1,2,4", "x=1,2,4"}), {"two"}));
  ASSERT_TRUE(succeeds(fixShapes(*graph, {"x=2,?,4"})));
  ASSERT_TRUE(succeeds(run("record-shapes", *graph)));
  OutDataAnchor relu = graph->netOutputs().front().operand(0).node().operand(0);
  EXPECT_EQ(toString(*relu.declaredType()), "float32[2,m,4]");

  graph = build("x: float32[n]; Neg(x)");
  graph->setSizeLimit(0);
  EXPECT_TRUE(succeeds(run("record-shapes", *graph)));
  EXPECT_FALSE(graph->netOutputs().front().operand(0).declaredType());
}
