#include "Passes/Simplify/FormulaTest.h"

using namespace espalier;

namespace {

class Rules : public FormulaTest {
protected:
  void expectUnchanged(StringRef inputs, ArrayRef<StringRef> programs) {
    for (StringRef program : programs)
      EXPECT_TRUE(stays((inputs + program).str())) << program.str();
  }
};

} // namespace

TEST_F(Rules, DropWhatDoesNothing) {
  StringRef inputs = "x: float32[n,4]; c: bool[n,4]; ";
  for (StringRef program :
       {"Cast(x){to=1}", "Cast(Cast(x){to=11}){to=1}", "Reshape(x, Shape(x))",
        "Slice(x, [0], [9223372036854775807], [0])", "Pad(x, [0,0,0,0])",
        "Expand(x, [1,4])", "Tile(x, [1,1])", "Transpose(Transpose(x))",
        "Concat(x){axis=0}", "Mul(float32[4](1), x)", "Div(x, 1.0)",
        "Sub(x, 0.0)", "Add(x, -0.0)", "Neg(Neg(x))",
        "Where(bool[](true), x, 2.0)"})
    EXPECT_EQ(simplified((inputs + "Relu(" + program + ")").str()), "Relu(x)")
        << program.str();
  expectUnchanged(inputs, {"Cast(Cast(x){to=10}){to=1}", "Add(x, 0.0)",
                           "Add(x, 1.0e-12)", "Sub(0.0, x)", "Div(1.0, x)",
                           "Mul(x, float32[2,1,1](1))", "Mul(x, 0.0)",
                           "Slice(x, [-1], [-9], [1], [-1])",
                           "Slice(x, [0], [1000], [0])", "Pad(x, [0,1,0,-1])"});
  expectResults(inputs, {{"Softmax(Add(x, 0.0))", "Softmax(x)"}});
}

TEST_F(Rules, KeepCopiesOfVariables) {
  use("tensorflow", 2000);
  StringRef variable = "v = VariableV2(){dtype=float32 shape=shape[4]}; ";
  expectUnchanged(variable, {"Relu(Mul(v, 1.0))", "Relu(Neg(Neg(v)))",
                             "Relu(Sub(Reshape(v, [2,2]), 0.0))"});
  expectResults(variable, {{"Relu(Mul(Tanh(v), 1.0))",
                            "Relu(Tanh(VariableV2(){shape=shape[4]}))"}});
}

TEST_F(Rules, SettleOnOutputsThatAreTheSameSize) {
  std::unique_ptr<Graph> graph =
      build("x: float32[n]; s = Shape(x); Squeeze(s, [0]), Size(x)");
  for (OutDataAnchor output : graph->netOutputs().front().operands()) {
    output.setName(output.node().op());
    output.node().pin(Pin::Fetch);
  }
  ASSERT_TRUE(succeeds(run("default", *graph)));
  EXPECT_EQ(spell(*graph),
            "Squeeze(Shape(x), [0]), Identity(Squeeze(Shape(x), [0]))");
}

TEST_F(Rules, LetALaterPartBearAnOutputsName) {
  std::unique_ptr<Graph> graph =
      build("x: float32[4]; Identity(Split(x, [1,3])->2:1)");
  OutDataAnchor output = graph->netOutputs().front().operand(0);
  output.setName("y");
  output.node().pin(Pin::Fetch);
  ASSERT_TRUE(succeeds(run("default", *graph)));
  EXPECT_EQ(spell(*graph), "Split(x, [1,3]):1");
}

TEST_F(Rules, LeaveNoStaleShapes) {
  std::unique_ptr<Graph> graph =
      build("x: float32[n,4]; Neg(Expand(2.0, Shape(x)))");
  Node output = graph->netOutputs().front();
  output.operand(0).setType({ElementType::Float32, Shape({Shape::dynamic, 4})});
  ASSERT_TRUE(succeeds(run("simplify", *graph)));
  EXPECT_EQ(toString(output.operand(0).node().operand(0).type()), "float32[]");

  use("tensorflow", 2000);
  expectResults("x: float32[2,3]; ", {{"Transpose(Neg(Transpose(x, [1,0]))"
                                       "{_output_shapes=[shape[3,2]]}, [1,0])",
                                       "Neg(x)"}});
}

TEST_F(Rules, SpareArithmetic) {
  StringRef inputs = "x: float32[4]; y: float32[4]; c: bool[4]; ";
  expectResults(inputs, {{"Add(Neg(x), y)", "Sub(y, x)"},
                         {"Add(Mul(Neg(x), y), y)", "Sub(y, Mul(x, y))"},
                         {"Mul(2.0, Neg(x))", "Mul(x, -2.0)"},
                         {"Where(Not(c), x, y)", "Where(c, y, x)"},
                         {"Mul(Reciprocal(y), x)", "Div(x, y)"},
                         {"Mul(x, Div(1.0, y))", "Div(x, y)"},
                         {"Mul(Mul(x, 2.0), 0.25)", "Mul(x, 0.5)"}});
  expectUnchanged(inputs, {"Add(Sub(1.0, x), 1.0e-9)", "Add(Add(x, 1.0), 2.0)",
                           "Mul(Mul(x, 1.0e-30), 1.0e30)"});
}

TEST_F(Rules, ShortenReshapesAndTransposes) {
  StringRef inputs = "x: float32[b,s,8]; k: float32[b,4,s,2]; ";
  expectResults(
      inputs, {{"Reshape(x, Concat(Shape(x){end=2}, [-1,4]){axis=0})",
                "Reshape(x, [0,0,2,4])"},
               {"Reshape(Reshape(x, [0,0,2,4]), [-1,2])", "Reshape(x, [-1,2])"},
               {"Unsqueeze(Unsqueeze(x, [0]), [2])", "Unsqueeze(x, [0,2])"},
               {"Transpose(Transpose(x){perm=[1,2,0]}){perm=[1,2,0]}",
                "Transpose(x){perm=[2,0,1]}"},
               {"Transpose(Mul(Transpose(x), 2.0))", "Mul(x, 2.0)"},
               {"s = Shape(k); m = Reshape(k, Concat([-1], Slice(s, [2], "
                "[4])){axis=0});"
                "Reshape(Transpose(m){perm=[0,2,1]}, Gather(s, [0,1,3,2]))",
                "Transpose(k){perm=[0,1,3,2]}"}});
  expectUnchanged(
      inputs,
      {// [0,1,-1,8] would fail on an empty batch.
       "Reshape(x, Concat(Shape(x){end=1}, [1], Shape(x){start=1}, [1], "
       "[1]){axis=0}){allowzero=1}, x",
       "Transpose(Mul(Transpose(x), float32[3](1,2,3)))"});
}

TEST_F(Rules, ShortenSlicesAndSequences) {
  StringRef inputs = "x: float32[n,12]; y: float32[n,0]; ";
  expectResults(
      inputs,
      {{"Slice(Slice(x, [1], [-1], [0]), [2], [5], [-1])",
        "Slice(x, [1,2], [-1,5], [0,1])"},
       {"Slice(Slice(x, [1], [-1], [1], [2]), [-1], [-5], [1], [-1])",
        "Slice(x, [9], [2], [1], [-2])"},
       {"Slice(x, [4], [99], [1]), Slice(x, [0], [4], [1])",
        "Split(x, [4,8]){axis=1}:1, Split(x, [4,8]){axis=1}"},
       {"Concat(Concat(x, y, x){axis=1}, x){axis=-1}",
        "Concat(x, x, x){axis=1}"},
       {"SequenceAt(SplitToSequence(x, 5){axis=1}, -1)",
        "Slice(x, [10], [15], [1])"},
       {"SequenceAt(SplitToSequence(x, [2,10]){axis=1}, 1)",
        "Slice(x, [2], [12], [1])"},
       {"SequenceAt(SplitToSequence(x){keepdims=0}, 3)", "Gather(x, 3)"},
       {"SequenceAt(SequenceConstruct(x, y), -2)", "x"},
       {"ConcatFromSequence(SequenceConstruct(x, x)){axis=0}",
        "Concat(x, x){axis=0}"}});
  expectUnchanged(inputs, {"Slice(Slice(x, [1], [-1], [0]), [1], [-1], [0])",
                           "Slice(x, [5], [99], [1]), Slice(x, [0], [4], [1])",
                           "SequenceAt(SplitToSequence(x, 5), -1)",
                           "Concat(Concat(x, x){axis=0}, x){axis=1}"});
  EXPECT_EQ(simplified("x: float32[4]; a = Slice(x, [0], [2]); "
                       "Split(x, Concat(Shape(a), [2]){axis=0})->2",
                       "simplify{skip=fold}"),
            "Split(x, Concat(Shape(Slice(x, [0], [2])), [2]){axis=0})");
}

TEST_F(Rules, LeaveBroadcastingToTheReader) {
  StringRef inputs = "x: float32[n,1,4]; y: float32[m,4]; ";
  expectResults(inputs,
                {{"Expand(x, Mul(Shape(x), [1,3,1]))", "Expand(x, [1,3,1])"},
                 {"Add(x, ConstantOfShape(Shape(x)){value=float32[1](2)})",
                  "Add(x, 2.0)"},
                 {"Neg(Expand(2.0, Shape(x)))", "Expand(-2.0, Shape(x))"}});
  expectUnchanged(inputs, {"Add(x, Expand(2.0, Shape(y)))",
                           "CastLike(3.0e10, Expand(int32[](1), Shape(y)))"});

  use("tensorflow", 2000);
  expectResults("x: int32[n]; ", {{"Sub(x, Fill(Shape(x), 2))", "Sub(x, 2)"}});
  expectUnchanged("x: int32[n]; s: string[n]; t: string[]; ",
                  {"Div(x, Fill(Shape(x), 2))", "Add(s, Fill(Shape(s), t))"});
}

TEST_F(Rules, FoldIntoConvolutions) {
  StringRef inputs = "x: float32[n,2,5]; w = float32[2,2,1](1,2,3,4); "
                     "b = float32[2](10,20); one = float32[2](1); ";
  expectResults(
      inputs,
      {{"BatchNormalization(Conv(x, w, b), float32[2](2,6), one, one, "
        "float32[2](3,3)){epsilon=1.0}",
        "Conv(x, float32[2,2,1](1,2,9,12), float32[2](10,58))"},
       {"Sub(Div(Conv(x, w), 2.0), float32[2,1](1,2))",
        "Conv(x, float32[2,2,1](0.5,1,1.5,2), float32[2](-1,-2))"},
       {"Mul(ConvTranspose(x, w){group=2}, float32[4,1](1,10,100,1000))",
        "ConvTranspose(x, float32[2,2,1](1,20,300,4000)){group=2}"},
       {"Mul(Conv(x, w), 2.0), Conv(Neg(x), w)",
        "Conv(x, float32[2,2,1](2,4,6,8)), Conv(Neg(x), "
        "float32[2,2,1](1,2,3,4))"},
       {"Conv(Pad(x, [0,0,1,0,0,2]), w){pads=[1,1]}",
        "Conv(x, float32[2,2,1](1,2,3,4)){pads=[2,3]}"}});
  expectUnchanged(
      inputs,
      {"Mul(Conv(x, w), float32[5](1,2,3,4,5))", "Mul(Conv(x, w), 3.0e38)",
       "c = Conv(x, w); Mul(c, 2.0), c",
       "BatchNormalization(Conv(x, w), b, b, b, b){training_mode=1}",
       "BatchNormalization(Conv(x, w), b, b, b, b)->5",
       "Conv(Pad(x, [0,0,1,0,0,1], 3.0), w)", "Conv(Pad(x, [1,0,0,0,0,0]), w)",
       R"(Conv(Pad(x, [0,0,1,0,0,1]){mode="edge"}, w))"});
  // The weight would be subnormal.
  EXPECT_EQ(StringRef(simplified("x: float16[n,1,5]; Mul(Conv(x, "
                                 "Cast(float32[1,1,1](0.001)){to=10}), "
                                 "Cast(0.0001){to=10})"))
                .take_front(9),
            "Mul(Conv(");

  use("tensorflow", 2000);
  expectResults(
      "x: float32[n,5,5,1]; w = float32[1,1,1,2](1,2); v = float32[2](2,3); ",
      {{"AddV2(Mul(BiasAdd(DepthwiseConv2dNative(x, w){T=float32}, v), v), v)",
        "BiasAdd(DepthwiseConv2dNative(x, float32[1,1,1,2](2,6)), "
        "float32[2](6,12))"}});
}

TEST_F(Rules, TakeTheRuntimesOwnEpsilon) {
  StringRef program =
      "x: float32[n,5,5,1]; one = float32[1](1); zero = float32[1](0); "
      "FusedBatchNormV3(Conv2D(x, float32[1,1,1,1](1)){T=float32}, one, zero, "
      "zero, zero){is_training=false}";
  use("tensorflow", 2000);
  EXPECT_EQ(simplified(program), "Conv2D(x, float32[1,1,1,1](100))");
  use("tfjs", 2000);
  EXPECT_EQ(simplified(program), "Conv2D(x, float32[1,1,1,1](31.622776))");
}

TEST_F(Rules, ChooseBetweenGemmAndMatMul) {
  StringRef inputs = "a: float32[n,4]; x: float32[n,s,4]; w: float32[4,4]; "
                     "b: float32[4]; ";
  expectResults(inputs,
                {{"Add(b, MatMul(a, Transpose(w)))", "Gemm(a, w, b){transB=1}"},
                 {"Reshape(Gemm(Reshape(x, [-1,4]), w, b), Shape(x))",
                  "Add(MatMul(x, w), b)"},
                 {"Mul(Gemm(a, float32[1,4](1,2,3,4), 1.0){transB=1}, 2.0)",
                  "Gemm(a, float32[1,4](2,4,6,8), float32[1](2)){transB=1}"}});
  expectUnchanged(inputs, {"Add(MatMul(x, w), b)", "Add(MatMul(a, w), x)"});
}

TEST_F(Rules, RebuildActivationsWhereTheOpSetHasThem) {
  StringRef gelu = "Mul(Mul(x, Add(Erf(Div(x, 1.4142135)), 1.0)), 0.5)";
  expectUnchanged("x: float32[4]; ", {gelu, "Mul(x, Sigmoid(x))"});
  use("onnx", 24);
  expectResults(
      "x: float32[4]; ",
      {{gelu, "Gelu(x)"},
       {"Mul(Mul(0.5, x), Add(1.0, Erf(Mul(x, 0.70710677))))", "Gelu(x)"},
       {"Mul(Mul(x, 0.5), Add(Tanh(Mul(Add(x, Mul(Pow(x, 3.0), 0.044715)), "
        "0.7978846)), 1.0))",
        R"(Gelu(x){approximate="tanh"})"},
       {"Mul(Mul(x, 0.5), Add(1.0, Tanh(Mul(Mul(x, 0.7978846), Add(1.0, "
        "Mul(Mul(0.044715, x), x))))))",
        R"(Gelu(x){approximate="tanh"})"},
       {"Mul(x, HardSigmoid(x){alpha=0.16666667})", "HardSwish(x)"},
       {"Div(Mul(x, Clip(Add(x, 3.0), 0.0, 6.0)), 6.0)", "HardSwish(x)"},
       {"Mul(Sigmoid(x), x)", "Swish(x)"},
       {"Mul(x, Tanh(Softplus(x)))", "Mish(x)"}});
  expectUnchanged("x: float32[4]; y: float32[4]; ",
                  {"Mul(Mul(x, Add(Erf(Div(x, 1.41)), 1.0)), 0.5)",
                   "Mul(Mul(y, Add(Erf(Div(x, 1.4142135)), 1.0)), 0.5)",
                   "Mul(x, HardSigmoid(x))"});
  expectUnchanged("x: float64[4]; ", {"Mul(x, Sigmoid(x))"});
}

TEST_F(Rules, RebuildNormalizations) {
  auto norm = [](StringRef value, StringRef axes) {
    return ("y = " + value +
            "; Add(Mul(Div(y, Sqrt(Add(ReduceMean(Pow(y, 2.0), " + axes +
            "), 1.0e-12))), float32[2](2,3)), float32[2](4,5))")
        .str();
  };
  StringRef input = "x: float32[n,2,2]; ";
  expectResults(input, {{norm("Sub(x, ReduceMean(x, [2]))", "[-1]"),
                         "LayerNormalization(x, float32[2](2,3), "
                         "float32[2](4,5)){epsilon=1e-12}"}});
  expectUnchanged(input, {norm("Sub(x, ReduceMean(x, [1]))", "[1]"),
                          norm("Sub(x, ReduceMean(x, [1,2]))", "[2]"),
                          norm("Neg(x)", "[2]")});
  use("onnx", 23);
  expectResults(input, {{norm("Neg(x)", "[2]"),
                         "Add(RMSNormalization(Neg(x), float32[2](2,3))"
                         "{epsilon=1e-12}, float32[2](4,5))"}});
}

TEST_F(Rules, CanBeSkippedByName) {
  EXPECT_EQ(simplified("x: float32[2]; Mul(Cast(x){to=1}, 1.0)",
                       "simplify{skip=drop-neutral}"),
            "Mul(x, 1.0)");
  EXPECT_TRUE(rejects("simplify{skip=folds}", "", {"fold|"}));
}
