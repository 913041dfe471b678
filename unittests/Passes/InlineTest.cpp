#include "BuiltinPassTest.h"

using namespace espalier;

using InlineCallsTest = BuiltinPassTest;
using InlineBranchesTest = BuiltinPassTest;
using RemoveUnusedFunctionsTest = BuiltinPassTest;

TEST_F(InlineCallsTest, InlinesTheOnlyCallOfAFunction) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    x = Data() c = Call(x) {f = @f} on "/gpu:0" y = Neg(c) out = NetOutput(y)
    function f { a = _Argument() r = Relu(a) t = Tanh(r) o = NetOutput(t) }
  )",
                       R"(
    x = Data() y = Neg(c/t) out = NetOutput(y)
    c/r = Relu(x) on "/gpu:0" c/t = Tanh(c/r) on "/gpu:0"
  )"));
}

TEST_F(InlineCallsTest, CopiesOnlyAFunctionOfOneNode) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    x = Data() c = Call(x) {f = @f} d = Call(c) {f = @f} out = NetOutput(d)
    function f { a = _Argument() r = Relu(a) o = NetOutput(r) }
  )",
                       R"(
    x = Data() out = NetOutput(d/r) c/r = Relu(x) d/r = Relu(c/r)
  )"));
  EXPECT_TRUE(leavesAlone("inline-calls", R"(
    x = Data() c = Call(x) {f = @f} d = Call(c) {f = @f} out = NetOutput(d)
    function f { a = _Argument() r = Relu(a) t = Tanh(r) o = NetOutput(t) }
  )"));
}

TEST_F(InlineCallsTest, WhatWaitedForTheCallWaitsForItsInputs) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    opset tensorflow 2000
    v = VarHandleOp() read = ReadVariableOp(v) {dtype = float32}
    c = PartitionedCall(read) {Tout = [float32], f = @f}
    set = AssignVariableOp(v, ^c) out = NetOutput(^set)
    function f { a = _Argument() k = Const() o = NetOutput(k) }
  )",
                       R"(
    opset tensorflow 2000
    v = VarHandleOp() read = ReadVariableOp(v) {dtype = float32}
    set = AssignVariableOp(v, ^read) out = NetOutput(^set)
  )"));
}

TEST_F(InlineCallsTest, LeavesWhatMustStayAFunction) {
  StringRef call = "x = Data() c = Call(x) {f = @f} ";
  for (StringRef rest : {
           "pin fetch function f { a = _Argument() o = NetOutput(a) }",
           "function f exported { a = _Argument() o = NetOutput(a) }",
           "function f { a = _Argument() w = Write(a) o = NetOutput(w) }",
           "function f { a = _Argument() c = Call(a) {f = @f} "
           "o = NetOutput(c) }",
           "function f { o = NetOutput() }",
       })
    EXPECT_TRUE(leavesAlone("inline-calls", (call + rest).str())) << rest.str();
}

TEST_F(InlineCallsTest, LeavesACallThatIsKnownByNameInAFunction) {
  EXPECT_TRUE(leavesAlone("inline-calls", R"(
    function f { k = Const() o = NetOutput(k) }
    function init exported { c = Call() {f = @f} pin root o = NetOutput(c) }
  )"));
}

TEST_F(InlineBranchesTest, LeavesWhatTensorFlowCouldNotRunInline) {
  auto inlines = [&](StringRef attributes, StringRef node) {
    std::unique_ptr<Graph> graph = parse(
        ("opset tensorflow 2000 p = Const() {value = bool[](true)} "
         "c = If(p) {Tout = [float32], else_branch = @f, then_branch = @f" +
         attributes + "} out = NetOutput(c) function f { " + node +
         " o = NetOutput(n) }")
            .str());
    EXPECT_TRUE(succeeds(run("inline-branches", *graph)));
    return !graph->findNode("c");
  };
  EXPECT_TRUE(inlines("", "n = RandomUniform()"));
  EXPECT_FALSE(inlines(", _XlaMustCompile = true", "n = RandomUniform()"));
  EXPECT_FALSE(inlines("", "n = Placeholder()"));
  EXPECT_FALSE(inlines("", R"(n = Unknown() -> ("second:0"))"));
  EXPECT_FALSE(inlines("", R"(n = HashTableV2() {shared_name = ""})"));
}

TEST_F(InlineBranchesTest, DropsAColocationThatNamedTheFunctionsNodes) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    opset tensorflow 2000
    x = Placeholder() p = Const() {value = bool[](true)}
    c = StatelessIf(p, x) {Tout = [float32], else_branch = @f, then_branch = @f}
    out = NetOutput(c)
    function f { x = _Argument() n = Neg(x) {_class = ["loc:@x"]} o = NetOutput(n) }
  )",
                       R"(
    opset tensorflow 2000
    x = Placeholder() out = NetOutput(c/n) c/n = Neg(x)
  )"));
}

TEST_F(InlineBranchesTest, TakesTheBranchWithItsConstantsAndCaptures) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    opset onnx 17
    x = _Input() -> (x) p = _Initializer() -> (p) {value = bool[1](false)}
    n = If(p) -> (y) pin fetch body then_branch {
      a = capture x r = Relu(a) -> (r) o = NetOutput(r)
    } body else_branch {
      a = capture x axes = _Initializer() -> (axes) {value = int64[1](0)}
      s = Squeeze(a, axes) -> (s) o = NetOutput(s)
    }
    out = NetOutput(n)
  )",
                       R"(
    opset onnx 17
    x = _Input() -> (x) out = NetOutput(n/s)
    n/axes = _Initializer() -> (axes) {value = int64[1](0)}
    n/s = Squeeze(x, n/axes) -> (y) pin fetch
  )"));
}

TEST_F(InlineBranchesTest, KeepsEffectsInTheirPlace) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    p = Const() {value = bool[](true)} before = Write()
    c = If(p, ^before) {else_branch = @g, then_branch = @f}
    after = Write(^c) out = NetOutput(after)
    function f { w = Write() pin effect o = NetOutput() }
    function g { o = NetOutput() }
  )",
                       R"(
    before = Write() after = Write(^c/w) out = NetOutput(after)
    c/w = Write(^before)
  )"));
}

TEST_F(InlineBranchesTest, AnIndexOutOfRangeTakesTheLastBranch) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    x = Data() i = Const() {value = int32[](-1)}
    c = Case(i, x) {branches = [@f, @g]} out = NetOutput(c)
    function f { a = _Argument() n = Neg(a) o = NetOutput(n) }
    function g { a = _Argument() n = Relu(a) o = NetOutput(n) }
  )",
                       "x = Data() out = NetOutput(c/n) c/n = Relu(x)"));
}

TEST_F(InlineBranchesTest, RemovesALoopThatNeverRuns) {
  auto loopFrom = [](StringRef start) {
    return ("x = Data() i = Const() {value = int32[](" + start + R"()}
      loop = While(i, x) {body = @step, cond = @test} out = NetOutput(loop:1)
      function test {
        i = _Argument() v = _Argument() limit = Const() {value = int32[](3)}
        less = Less(i, limit) o = NetOutput(less)
      }
      function step { i = _Argument() v = _Argument() o = NetOutput(v, i) }
    )")
        .str();
  };
  EXPECT_TRUE(
      rewrites("cleanup", loopFrom("3"), "x = Data() out = NetOutput(x)"));
  EXPECT_TRUE(leavesAlone("inline-branches", loopFrom("2")));
}

TEST_F(RemoveUnusedFunctionsTest, FollowsCallsThroughBodiesAndFunctions) {
  StringRef kept = R"(
    n = If() body then { c = direct() o = NetOutput(c) }
    function direct { c = Unknown() {callbacks = [@nested]} }
    function nested {}
    function served exported { c = Call() {f = @helper} }
    function helper {}
  )";
  EXPECT_TRUE(rewrites("remove-unused-functions",
                       (kept + "function ping { c = pong() } "
                               "function pong { c = ping() }")
                           .str(),
                       kept));
}
