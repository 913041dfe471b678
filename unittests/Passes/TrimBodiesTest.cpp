#include "BuiltinPassTest.h"

using namespace espalier;

using TrimBodiesTest = BuiltinPassTest;

TEST_F(TrimBodiesTest, RemovesAResultAndThenItsArgument) {
  EXPECT_TRUE(rewrites("trim-bodies", R"(
    opset tensorflow 2000
    p = Placeholder() x = Placeholder() y = Placeholder()
    c = If(p, x, y) {Tin = [int32, float32], Tout = [int32, float32],
                     else_branch = @g, then_branch = @f}
    out = NetOutput(c:1)
    function f { a = _Argument() b = _Argument() n = Neg(a) o = NetOutput(n, b) }
    function g { a = _Argument() b = _Argument() o = NetOutput(a, b) }
  )",
                       R"(
    opset tensorflow 2000
    p = Placeholder() x = Placeholder() y = Placeholder()
    c = If(p, y) {Tin = [float32], Tout = [float32],
                  else_branch = @g, then_branch = @f}
    out = NetOutput(c)
    function f { b = _Argument() o = NetOutput(b) }
    function g { b = _Argument() o = NetOutput(b) }
  )"));
}

TEST_F(TrimBodiesTest, RemovesALaneThatOnlyFeedsItself) {
  EXPECT_TRUE(rewrites("trim-bodies", R"(
    x = Data() loop = While(x, x, x, x) -> 4 {body = @step, cond = @test}
    out = NetOutput(loop:3)
    function test {
      i = _Argument() idle = _Argument() u = _Argument() v = _Argument()
      o = NetOutput(i)
    }
    function step {
      i = _Argument() idle = _Argument() u = _Argument() v = _Argument()
      more = Add(idle, v) sum = Add(u, v) o = NetOutput(i, more, u, sum)
    }
  )",
                       R"(
    x = Data() loop = While(x, x, x) {body = @step, cond = @test}
    out = NetOutput(loop:2)
    function test {
      i = _Argument() u = _Argument() v = _Argument() o = NetOutput(i)
    }
    function step {
      i = _Argument() u = _Argument() v = _Argument()
      sum = Add(u, v) o = NetOutput(i, u, sum)
    }
  )"));
}

TEST_F(TrimBodiesTest, TrimsAnOnnxLoopAndItsCaptures) {
  EXPECT_TRUE(rewrites("trim-bodies", R"(
    opset onnx 17
    x = _Input() w = _Input()
    loop = Loop(x, _, x, x) -> 3 body body {
      i = _Argument() go = _Argument() idle = _Argument() v = _Argument()
      c = capture w more = Add(idle, c) scan = Neg(v)
      o = NetOutput(go, more, v, scan)
    }
    out = NetOutput(loop:2)
  )",
                       R"(
    opset onnx 17
    x = _Input() w = _Input()
    loop = Loop(x, _, x) body body {
      i = _Argument() go = _Argument() v = _Argument() scan = Neg(v)
      o = NetOutput(go, v, scan)
    }
    out = NetOutput(loop:1)
  )"));
}

TEST_F(TrimBodiesTest, TheCallerGoesOnWaitingForWhatItNoLongerReads) {
  EXPECT_TRUE(rewrites("trim-bodies", R"(
    w = Write() c = Call(w) {f = @f} out = NetOutput(c)
    function f { a = _Argument() r = Write() o = NetOutput(r) }
  )",
                       R"(
    w = Write() c = Call(^w) {f = @f} out = NetOutput(c)
    function f { r = Write() o = NetOutput(r) }
  )"));
}

TEST_F(TrimBodiesTest, KeepsWhatABranchOrAnEffectHangsOn) {
  EXPECT_TRUE(leavesAlone("trim-bodies", R"(
    x = Data() s = Switch(x, x) c = Call(s:1) -> 2 {f = @f} out = NetOutput(c)
    function f { a = _Argument() k = Const() w = Write() o = NetOutput(k, w) }
  )"));
}

TEST_F(TrimBodiesTest, KeepsASignatureThatOthersRelyOn) {
  StringRef body = "{ a = _Argument() k = Const() o = NetOutput(k, k) }";
  for (StringRef rest : {"function f exported ",
                         "other = Unknown() {callback = @f} function f "})
    EXPECT_TRUE(leavesAlone(
        "trim-bodies",
        ("x = Data() c = Call(x) {f = @f} out = NetOutput(c) " + rest + body)
            .str()));
}

TEST_F(TrimBodiesTest, LeavesARecursionAlone) {
  EXPECT_TRUE(leavesAlone("trim-bodies", R"(
    c = Call() {f = @f} out = NetOutput(c)
    function f {
      n = Call() body f {
        k = Const() again = Call() {f = @f} idle = Call() body f { o = NetOutput() }
        o = NetOutput(k)
      }
      o = NetOutput(n)
    }
  )"));
}

TEST_F(TrimBodiesTest, AKnownFlagReachesTheBranchesInAFunction) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    x = Data() training = Const() {value = bool[](false)}
    c = Call(x, training) {f = @f} out = NetOutput(c)
    function f {
      a = _Argument() p = _Argument() s = Switch(a, p)
      drop = Tanh(s:1) m = Merge(s, drop) w = Write(m) o = NetOutput(w)
    }
  )",
                       R"(
    x = Data() c = Call(x) {f = @f} out = NetOutput(c)
    function f { a = _Argument() w = Write(a) o = NetOutput(w) }
  )"));
}

TEST_F(TrimBodiesTest, AKnownFlagEntersALoopThatDoesNotChangeIt) {
  auto loopGiving = [](StringRef next) {
    return (R"(
      x = Data() off = Const() {value = bool[](false)}
      loop = While(x, off) {body = @step, cond = @test} out = NetOutput(loop)
      function test { v = _Argument() p = _Argument() o = NetOutput(v) }
      function step {
        v = _Argument() p = _Argument() w = Write(v, p) o = NetOutput(w, )" +
            next + ") }")
        .str();
  };
  EXPECT_TRUE(leavesAlone("trim-bodies", loopGiving("w")));
  std::unique_ptr<Graph> graph = parse(loopGiving("p"));
  ASSERT_TRUE(succeeds(run("trim-bodies", *graph)));
  EXPECT_EQ(graph->findNode("loop").numInputs(), 1U);
  EXPECT_TRUE(graph->findFunction("step")->contains(Trait::Constant));
}
