#include "Rewrite/RuleTest.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::pattern;

using ReplaceTest = RuleTest;

TEST_F(ReplaceTest, InheritsNameDevicePinsAndControlEdges) {
  EXPECT_TRUE(rewrites("fuse", R"(
    x = Data()
    b = Data()
    first = Print()
    second = Print()
    m = MatMul(x, x, ^first)
    afterM = Print(^m)
    y = Add(b, m, ^second) on "gpu" pin fetch
    afterY = Print(^y)
    out = NetOutput(y)
  )",
                       R"(
    x = Data()
    b = Data()
    first = Print()
    second = Print()
    afterM = Print(^y)
    afterY = Print(^y)
    out = NetOutput(y)
    y = Dense(x, x, b, ^second, ^first) on "gpu" pin fetch
  )"));
}

TEST_F(ReplaceTest, LeavesAMatchedNodeThatOthersNeed) {
  EXPECT_TRUE(rewrites("fuse", R"(
    x = Data()
    gate = Print()
    m = MatMul(x, x, ^gate)
    kept = MatMul(x, x) pin root
    y = Add(m, x)
    z = Add(kept, x)
    out = NetOutput(y, m)
  )",
                       R"(
    x = Data()
    gate = Print()
    m = MatMul(x, x, ^gate)
    kept = MatMul(x, x) pin root
    out = NetOutput(y, m)
    y = Dense(x, x, x, ^gate)
    z = Dense(x, x, x)
  )"));
}

TEST_F(ReplaceTest, RefusesToMoveAControlEdgeIntoACycleOrABranch) {
  EXPECT_TRUE(leavesAlone("fuse", R"(
    x = Data()
    m = MatMul(x, x)
    b = Read(^m)
    y = Add(m, b)
  )"));
  EXPECT_TRUE(leavesAlone("fuse", R"(
    x = Data()
    s = Switch(x, x)
    m = MatMul(x, x)
    always = Print(^m)
    y = Add(m, s:1)
  )"));
}

TEST_F(ReplaceTest, CopiesAConstantThatHangsFromASwallowedNode) {
  EXPECT_TRUE(rewrites("fuse", R"(
    x = Data()
    e = Enter(x) {frame_name = "f"}
    m = MatMul(e, e)
    b = Const(^m) {value = int32[](2)}
    y = Add(m, b)
  )",
                       R"(
    x = Data()
    e = Enter(x) {frame_name = "f"}
    y = Dense(e, e, b_1)
    b_1 = Const(^e) {value = int32[](2)}
  )"));
}

TEST_F(ReplaceTest, AnchorsANewConstantInItsLoopButNeverOnASwitch) {
  EXPECT_TRUE(rewrites("expand-neg,frames", R"(
    x = Data()
    top = Neg(x)
    e = Enter(x) {frame_name = "f"}
    s = Switch(e, e)
    a = Neg(e)
    b = Neg(s:1) on "gpu"
  )",
                       R"(
    x = Data()
    e = Enter(x) {frame_name = "f"}
    s = Switch(e, e)
    Const = Const() {value = int32[](-1)}
    top = Mul(x, Const)
    Const_1 = Const(^e) {value = int32[](-1)}
    a = Mul(e, Const_1)
    Const_2 = Const(^Identity) {value = int32[](-1)} on "gpu"
    b = Mul(s:1, Const_2) on "gpu"
    Identity = Identity(s:1) on "gpu"
  )"));
}

TEST_F(ReplaceTest, AConstantStaysInTheBranchOfWhatItReplaces) {
  EXPECT_TRUE(rewrites("cancel", R"(
    x = Data()
    s = Switch(x, x)
    pivot = Identity(s:1)
    a = Sub(s, s)
    b = Sub(s:1, s:1)
    y = Merge(a, b)
  )",
                       R"(
    x = Data()
    s = Switch(x, x)
    pivot = Identity(s:1)
    y = Merge(a, b)
    a = Const(^Identity) {value = int32[](0)}
    Identity = Identity(s)
    b = Const(^pivot) {value = int32[](0)}
  )"));
}

TEST_F(ReplaceTest, AnExistingValueKeepsOrder) {
  EXPECT_TRUE(rewrites("times-one", R"(
    x = Read()
    gate = Print()
    one = Const(^gate) {value = float32[](1)}
    y = Mul(one, x)
    reader = Relu(y)
    waiter = Print(^y)
  )",
                       R"(
    x = Read()
    gate = Print()
    reader = Relu(x, ^gate)
    waiter = Print(^gate, ^x)
  )"));
}

TEST_F(ReplaceTest, AnIdentityCarriesWhatReadersCannot) {
  for (std::string reader : {"Merge", "Strict", "NetOutput"})
    EXPECT_TRUE(rewrites("times-one", R"(
      opset touchy 1
      x = Data()
      gate = Print()
      one = Const() {value = float32[](1)}
      y = Mul(x, one, ^gate)
      z = )" + reader + "(y)",
                         R"(
      opset touchy 1
      x = Data()
      gate = Print()
      z = )" + reader + "(y) y = Identity(x, ^gate)"));
}

TEST_F(ReplaceTest, RespectsVariablesAndWritesInPlace) {
  EXPECT_TRUE(rewrites("times-one", R"(
    opset touchy 1
    v = Variable()
    x = Data()
    one = Const() {value = float32[](1)}
    read = Mul(v, one)
    fresh = Mul(x, one)
    z = Relu(read)
    w = InPlace(fresh)
  )",
                       R"(
    opset touchy 1
    v = Variable()
    x = Data()
    one = Const() {value = float32[](1)}
    fresh = Mul(x, one)
    z = Relu(read)
    w = InPlace(fresh)
    read = Identity(v)
  )"));
}

TEST_F(ReplaceTest, APinnedOutputKeepsItsName) {
  EXPECT_TRUE(rewrites("times-one", R"(
    x = Read()
    one = Const() {value = float32[](1)}
    y = Mul(x, one) pin fetch
    out = NetOutput(y)
  )",
                       R"(
    x = Read()
    out = NetOutput(y)
    y = Identity(x) pin fetch
  )"));
}

TEST_F(ReplaceTest, AValueNameMovesToTheProducerOnce) {
  EXPECT_TRUE(rewrites("times-one", R"(
    opset values 1
    x = Data() -> (x)
    r = Relu(x) -> (t)
    one = Const() {value = float32[](1)}
    a = Mul(r, one) -> (first) pin fetch
    b = Mul(r, one) -> (second) pin fetch
    c = Mul(x, one) -> (third) pin fetch
    out = NetOutput(a, b, c)
  )",
                       R"(
    opset values 1
    x = Data() -> (x)
    a = Relu(x) -> (first) pin fetch
    out = NetOutput(a, b, c)
    b = Identity(a) -> (second) pin fetch
    c = Identity(x) -> (third) pin fetch
  )"));
}

TEST_F(ReplaceTest, AddsNoControlEdgeWhereTheOpSetHasNone) {
  EXPECT_TRUE(rewrites("cancel", R"(
    opset values 1
    x = Read()
    y = Sub(x, x) -> (zero: int32[])
    z = Relu(y)
  )",
                       R"(
    opset values 1
    x = Read()
    z = Relu(y)
    y = Const() -> (zero: int32[]) {value = int32[](0)}
  )"));
}

TEST_F(ReplaceTest, DoesNotReplaceAnIdentityWithAnother) {
  define(Trait::Forwarding, [](Rewriter &rewriter) {
    rewriter.replace(rewriter.root().operand(0));
  });
  EXPECT_TRUE(leavesAlone("rule", R"(
    x = Data()
    y = Identity(x) pin fetch
    s = Switch(x, x)
    pivot = Identity(s:1)
    c = Const(^pivot)
  )"));
}

TEST_F(ReplaceTest, SaysWhyItRefuses) {
  std::vector<Refusal> refusals;
  define("Relu|Switch|Data|Split", [&](Rewriter &rewriter) {
    Node root = rewriter.root();
    OutDataAnchor operand = root.name() == "cycle" ? root : root.operand(0);
    refusals.push_back(
        rewriter.replace(rewriter.op("Strict", operand)).refusal());
  });
  EXPECT_TRUE(leavesAlone("rule", R"(
    opset touchy 1
    x = Data()
    s = Switch(x, x)
    gated = Relu(x, ^s)
    cycle = Relu(x)
    halves = Split(x)
    z = Neg(halves:1)
  )"));
  EXPECT_EQ(refusals,
            (std::vector{Refusal::Pinned, Refusal::ControlFlow,
                         Refusal::NoControlInputs, Refusal::WouldMakeCycle,
                         Refusal::NothingToForward}));
}

TEST_F(ReplaceTest, RefusesWhatTheOpSetCannotMake) {
  define("Neg", [](Rewriter &rewriter) {
    OutDataAnchor untyped = rewriter.identity(rewriter.root().operand(0));
    EXPECT_EQ(rewriter.replace(rewriter.op("Abs", untyped)).refusal(),
              Refusal::Inexpressible);
  });
  EXPECT_TRUE(
      leavesAlone("rule", "opset tensorflow 0 x = Unknown() y = Neg(x)"));
}

TEST_F(ReplaceTest, ReplacesSeveralOutputs) {
  define("Split", [](Rewriter &rewriter) {
    OutDataAnchor x = rewriter.root().operand(0);
    rewriter.replaceOutputs({rewriter.op("Head", x), rewriter.op("Tail", x)});
  });
  EXPECT_TRUE(rewrites("rule", R"(
    x = Data()
    gate = Print()
    a = Split(x, ^gate)
    b = Split(x) pin fetch
    out = NetOutput(a, a:1, b, b:1)
  )",
                       R"(
    x = Data()
    gate = Print()
    b = Split(x) pin fetch
    out = NetOutput(a, Tail, b, b:1)
    a = Head(x, ^gate)
    Tail = Tail(x, ^gate)
  )"));
}

TEST_F(ReplaceTest, ReplacesOneOperand) {
  define("Scale", [](Rewriter &rewriter) {
    if (rewriter.match(op("Scale", any(), op("Neg", scalar(2)))))
      rewriter.replaceOperand(1, rewriter.constant(Tensor::scalar(-2)));
  });
  EXPECT_TRUE(rewrites("rule", R"(
    x = Data()
    two = Const() {value = int32[](2)}
    minus = Neg(two)
    y = Scale(x, minus) {axis = 1}
  )",
                       R"(
    x = Data()
    Const = Const() {value = int32[](-2)}
    y = Scale(x, Const) {axis = 1}
  )"));
}

TEST_F(ReplaceTest, ACascadeDoesNotPileUpControlEdges) {
  define("Relu", [](Rewriter &rewriter) {
    if (rewriter.match(op("Relu", constant())))
      rewriter.replace(rewriter.constant(Tensor::scalar(0)));
  });
  Graph graph;
  Builder build(graph);
  Node last = build.constant(0);
  for (int step = 0; step < 200; ++step)
    last = build.op("Relu", {last}).after({build.op("Print")});
  Node out = build.outputs({last});

  ASSERT_TRUE(succeeds(run("rule,prune", graph)));
  Node folded = out.operand(0).node();
  EXPECT_TRUE(folded.is(Trait::Constant));
  EXPECT_LE(std::distance(folded.inControl().begin(), folded.inControl().end()),
            16);
  EXPECT_EQ(llvm::count_if(graph.nodes(),
                           [](Node node) { return node.op() == "Print"; }),
            200);
}
