#include "Passes/Simplify/FormulaTest.h"

#include "espalier/Analysis/Invocation.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

using Folding = FormulaTest;

/// Repeats each element of a vector.
struct Stutter : OpRules {
  void infer(const Invocation &call,
             llvm::MutableArrayRef<InferredType> results) const override {
    results[0].element = call[0].element;
    if (call[0].rank() == 1)
      results[0].dims = {call.algebra().multiply(call[0].dims[0], 2)};
  }
  std::vector<Tensor> evaluate(const Invocation &call) const override {
    Ints items = *call.ints(0);
    Ints twice;
    for (int64_t item : items)
      twice.append(2, item);
    return {Tensor::of<int64_t>(int64_t(twice.size()), twice)};
  }
};

} // namespace

TEST_F(Folding, GivesTheSameBitsInEveryBuild) {
  auto bitsOf = [&](StringRef program) {
    std::unique_ptr<Graph> graph = build(program);
    EXPECT_TRUE(succeeds(run("default", *graph)));
    for (Node constant : graph->nodesWith(Trait::Constant))
      return constant.constantValue()->at<uint64_t>(0);
    return ~uint64_t(0);
  };
  // (1 + 2^-27)^2 - (1 + 2^-26) is 0, but 2^-54 after a fused multiply-add.
  EXPECT_EQ(bitsOf("MatMul(float64[2](-1, 1.000000007450580596923828125), "
                   "float64[2](1.00000001490116119384765625, "
                   "1.000000007450580596923828125))"),
            0U);
  for (StringRef nan :
       {"Add(float64[](nan), Neg(float64[](nan)))",
        "Add(Neg(float64[](nan)), float64[](nan))", "Sqrt(float64[](-1))"})
    EXPECT_EQ(bitsOf(nan), 0x7ff8000000000000U) << nan.str();
}

TEST_F(Folding, ComputesIntegersExactly) {
  expectResults(
      "",
      {
          {"Div([9007199254740993,-7,7], [1,2,-2])",
           "[9007199254740993,-3,-3]"},
          {"Mod([5,-7,7], [3,2,-2])", "[2,1,-1]"},
          {"Mod([5,-7,7], [3,2,-2]){fmod=1}", "[2,-1,1]"},
          {"Pow([2,-3], [10,3])", "[1024,-27]"},
          {"Sum([1,2], 10, [100,200])", "[111,212]"},
          {"Max(Abs([-4,1]), Neg([2,-3]), Sign([-1,9]))", "[4,3]"},
          {"Clip([-5,0,9], _, 3), Clip([-5,0,9], -1)", "[-5,0,3], [-1,0,9]"},
          {"Xor(Less([1,2], 2), Not(GreaterOrEqual([1,2], [0,3])))",
           "bool[2](true,true)"},
          {"Cast([300,-1]){to=2}", "uint8[2](44,255)"},
          {"Cast(float32[3](-1.7,2.5,-0.5)){to=7}", "[-1,2,0]"},
          {"Range(7, 0, -3), Range(0, 0, 1)", "[7,4,1], []"},
          {"CumSum([1,2,3], 0){exclusive=1 reverse=1}", "[5,3,0]"},
          {"ReduceProd(int64[2,2](1,2,3,4), [0]){keepdims=0}", "[3,8]"},
      });
}

TEST_F(Folding, RoundsAsTheTypeDoes) {
  expectResults(
      "",
      {
          {"Sum(16777216.0, 1.0, 1.0)", "16777216.0"},
          {"Div(1.0, -0.0)", "-inf"},
          {"Round(float32[3](0.5,1.5,-2.5))", "float32[3](0,2,-2)"},
          {"Cast(Cast(float32[4](2049,2051,65520,1e-7)){to=10}){to=1}",
           "float32[4](2048,2052,inf,1.1920929e-07)"},
          {"Cast(Cast(float32[2](257,259)){to=16}){to=1}",
           "float32[2](256,260)"},
          {"QuantizeLinear(float32[3](1,3,999), 2.0, int8[](1))",
           "int8[3](1,3,127)"},
          {"ReduceL2(float32[2](3,-4))", "float32[1](5)"},
          {"ReduceMean(float32[2,2](1,2,3,5), [1])", "float32[2,1](1.5,4)"},
          {"Softmax(float32[2,2](0,0,0,0)){axis=0}",
           "float32[2,2](0.5,0.5,0.5,0.5)"},
          {"MatMul(float32[2](1,2), float32[2,2,1](3,4,5,6))",
           "float32[2,1](11,17)"},
          {"Gemm(float32[2,1](1,2), float32[1,2](3,4), 1.0){transA=1 transB=1 "
           "alpha=2.0 beta=3.0}",
           "float32[1,1](25)"},
      });
  use("onnx", 11);
  expectResults("", {{"Softmax(float32[2,2](0,0,0,0)){axis=0}",
                      "float32[2,2](0.25,0.25,0.25,0.25)"}});
}

TEST_F(Folding, KnowsEachFunction) {
  use("onnx", 24);
  const std::vector<std::pair<StringRef, double>> atOneHalf = {
      {"Acos", 1.047198},  {"Asin", 0.523599},     {"Asinh", 0.481212},
      {"Atan", 0.463648},  {"Atanh", 0.549306},    {"Ceil", 1},
      {"Cos", 0.877583},   {"Cosh", 1.127626},     {"Erf", 0.520500},
      {"Exp", 1.648721},   {"Floor", 0},           {"Gelu", 0.345731},
      {"Log", -0.693147},  {"HardSigmoid", 0.6},   {"HardSwish", 0.291667},
      {"LeakyRelu", 0.5},  {"Mish", 0.375245},     {"Reciprocal", 2},
      {"Relu", 0.5},       {"Sigmoid", 0.622459},  {"Sin", 0.479426},
      {"Sinh", 0.521095},  {"Softplus", 0.974077}, {"Sqrt", 0.707107},
      {"Swish", 0.311230}, {"Tan", 0.546302},      {"Tanh", 0.462117}};
  for (auto [op, value] : atOneHalf)
    EXPECT_NEAR(std::stod(simplified(op.str() + "(0.5)")), value, 1e-6)
        << op.str();
}

TEST_F(Folding, MovesElements) {
  expectResults(
      "",
      {
          {"Transpose(int64[2,3](1,2,3,4,5,6))", "int64[3,2](1,4,2,5,3,6)"},
          {"Reshape(int64[2,2](1,2,3,4), [0,1,-1])", "int64[2,1,2](1,2,3,4)"},
          {"Slice([1,2,3,4,5], [-1], [-99], [0], [-2])", "[5,3,1]"},
          {"s = Split([1,2,3,4,5]){num_outputs=2}->2; s:1, s:0",
           "[4,5], [1,2,3]"},
          {"Concat(int64[2,1](1,2), int64[2,2](3,4,5,6)){axis=-1}",
           "int64[2,3](1,3,4,2,5,6)"},
          {"Gather(int64[2,2](1,2,3,4), [-1]){axis=1}", "int64[2,1](2,4)"},
          {"GatherElements(int64[2,2](1,2,3,4), int64[1,2](1,0))",
           "int64[1,2](3,2)"},
          {"GatherND(int64[2,2](1,2,3,4), int64[2,1](1,0)){batch_dims=1}",
           "[2,3]"},
          {"Expand(int64[2,1](1,2), [1,2])", "int64[2,2](1,1,2,2)"},
          {"Tile(int64[1,2](1,2), [2,2])", "int64[2,4](1,2,1,2,1,2,1,2)"},
          {"ConstantOfShape([3]){value=int64[1](7)}", "[7,7,7]"},
          {"Where(bool[2](true,false), [1,2], 9)", "[1,9]"},
          {"Pad([1,2,3], [1,2], 9)", "[9,1,2,3,9,9]"},
          {R"(Pad([1,2,3], [2,1]){mode="reflect"})", "[3,2,1,2,3,2]"},
          {R"(Pad([1,2,3], [2,1]){mode="edge"})", "[1,1,1,2,3,3]"},
          {"Trilu(int64[2,2](1,2,3,4)){upper=0}", "int64[2,2](1,0,3,4)"},
          {R"(Gather(string[2]("a","bc"), [1,1,0]))",
           R"(string[3]("bc","bc","a"))"},
      });
}

TEST_F(Folding, FollowsTensorFlow) {
  use("tensorflow", 2000);
  expectResults(
      "",
      {
          {"StridedSlice(int32[2,3](1,2,3,4,5,6), [-1,0,0], [0,0,0], [1,1,-1])"
           "{shrink_axis_mask=1 new_axis_mask=2 begin_mask=4 end_mask=4}",
           "int32[1,3](6,5,4)"},
          {"StridedSlice(int32[1,2,2](1,2,3,4), [0,1], [0,2], [1,1])"
           "{ellipsis_mask=1 shrink_axis_mask=2}",
           "int32[1,2](2,4)"},
          {"Slice([1,2,3], [1], [-1])", "[2,3]"},
          {"Pack([1,2], [3,4]){axis=1 N=2}", "int32[2,2](1,3,2,4)"},
          {"Unpack(int32[2,2](1,2,3,4)){axis=1 num=2}->2:1", "[2,4]"},
          {"SplitV([1,2,3], [-1,1], 0){num_split=2}->2", "[1,2]"},
          {"ConcatV2([1], [2], 0){N=2}", "[1,2]"},
          {R"(MirrorPad([1,2], int32[1,2](2,1)){mode="SYMMETRIC"})",
           "[2,1,1,2,2]"},
          {"FloorDiv([-7], [2]), Sum([1,2], [])", "[-4], [1,2]"},
          {"x: float32[2]; OnesLike(x)", "float32[2](1,1)"},
      });
  EXPECT_TRUE(stays("GatherV2([1,2], -1, 0)"));
  EXPECT_TRUE(stays("Div([-7], [2])"));
  EXPECT_TRUE(stays("RandomUniform([2]){dtype=float32}"));
}

TEST_F(Folding, LeavesWhatIsUndefinedOrUnknown) {
  for (StringRef program :
       {"Div([1], [0])", "Div([-9223372036854775808], [-1])",
        "Add(int8[1](127), int8[1](1))", "Cast(float32[1](3e9)){to=6}",
        "Max(float32[1](nan), 1.0)", "Gather([1,2], 2)", "Add([1,2], [1,2,3])",
        "Reshape([1,2,3], [2,-1])", "Transpose([1]){perm=[1]}",
        "Range(0.0, 1.0, 0.1)", "Neg([1]){novel=1}", "Neg([1], [2])",
        "Cast([1]){to=17}", "DequantizeLinear(int8[1](3), 0.5)"})
    EXPECT_TRUE(stays(program)) << program.str();
  for (int64_t version : {6, 99}) {
    use("onnx", version);
    EXPECT_TRUE(stays("Neg([1])"));
  }
}

TEST_F(Folding, StaysWithinItsBudget) {
  EXPECT_TRUE(stays("ConstantOfShape([131072,131072])"));
  EXPECT_TRUE(stays("Tile([1,2], [100000])"));
  EXPECT_EQ(simplified("Tile([1,2], [20])", "simplify{max-growth=0}"),
            "Tile([1,2], [20])");

  std::string program = "x: float32[1]; Sum(x";
  for (int index = 0; index < 20; ++index)
    program += ", Expand(" + std::to_string(index) + ".5, [2,1000])";
  std::unique_ptr<Graph> graph = build(program + ")");
  ASSERT_TRUE(succeeds(run("default", *graph)));
  auto left = llvm::count_if(graph->nodes(),
                             [](Node node) { return node.op() == "Expand"; });
  EXPECT_EQ(left, 16) << "32 KB hold four of them";
}

TEST_F(Folding, TreatsShapesAsValues) {
  expectResults(
      "",
      {
          {"x: float32[n,3,4]; Shape(x){start=1}", "[3,4]"},
          {"x: float32[n,3]; Div(Size(x), Gather(Shape(x), 0))", "3"},
          {"x: float32[n,3]; Equal(Shape(x), -1)", "bool[2](false,false)"},
          {"x: float32[n,3]; Shape(x), Shape(Relu(x))", "Shape(x), Shape(x)"},
          {"x: float32[n,m]; s = Shape(x); s, Unsqueeze(Gather(Shape(Neg(x)), "
           "1), "
           "[0])",
           "Shape(x), Gather(Shape(x), [1])"},
      });
  EXPECT_TRUE(stays("x: float32[n]; y: float32[n]; Shape(x), Shape(y)"))
      << "runtimes do not check that one name is one size";
}

TEST_F(Folding, UsesABackendsOwnRules) {
  ops.define("Stutter", Trait::Pure).define("Plus", Trait::Pure);
  ops.define({.ops = "Stutter",
              .operands = "$0",
              .rules = std::make_shared<Stutter>()});
  ops.define({"Plus", OpKind::Add, "$0 amount=1"});
  EXPECT_EQ(simplified("Plus(Stutter([1,2])){amount=5}"), "[6,6,7,7]");
  EXPECT_EQ(inferred("x: int8[n]; Stutter(x)"), "int8[2*n]");
}

TEST_F(Folding, StaysInItsBranchAndFrame) {
  EXPECT_TRUE(rewrites("simplify", R"(
    x = Data()
    p = Data()
    s = Switch(x, p)
    pivot = Identity(s:1)
    a = Const(^pivot) {value = int32[](2)}
    b = Neg(a)
    y = Add(pivot, b)
    out = NetOutput(y)
  )",
                       R"(
    x = Data()
    p = Data()
    s = Switch(x, p)
    pivot = Identity(s:1)
    y = Add(pivot, b)
    out = NetOutput(y)
    b = Const(^pivot) {value = int32[](-2)}
  )"));
}

TEST_F(Folding, LeavesWhatACallerMaySupply) {
  EXPECT_TRUE(leavesAlone("simplify", R"(
    c = Const() {value = int32[](2)}
    w = Data(c)
    fed = Neg(c) pin feed
    a = Neg(w)
    b = Neg(fed)
    out = NetOutput(a, b)
  )"));
}
