#include "BuiltinPassTest.h"

using namespace espalier;

namespace {

class RemoveDeadBranchesTest : public BuiltinPassTest {
protected:
  /// `s` sends `x` to its output 1.
  static std::string afterSwitch(StringRef rest) {
    return ("x = Data() p = Const() {value = bool[](true)} s = Switch(x, p) " +
            rest)
        .str();
  }

  static std::string loopFrom(StringRef start) {
    return ("x = Data() start = Const() {value = int32[](" + start + R"()}
      i/enter = Enter(start) {frame_name = "f"} i = Merge(i/enter, i/next)
      v/enter = Enter(x) {frame_name = "f"} v = Merge(v/enter, v/next)
      limit = Const(^i) {value = int32[](3)}
      less = Less(i, limit) go = LoopCond(less)
      i/switch = Switch(i, go) v/switch = Switch(v, go)
      sum = Add(i/switch:1, i/switch:1) i/next = NextIteration(sum)
      step = Tanh(v/switch:1) v/next = NextIteration(step)
      exit = Exit(v/switch) y = Neg(exit) out = NetOutput(y)
    )")
        .str();
  }

  ::testing::AssertionResult keeps(StringRef text) {
    return leavesAlone("remove-dead-branches", text);
  }
};

} // namespace

TEST_F(RemoveDeadBranchesTest, RemovesTheBranchThatIsNotTaken) {
  EXPECT_TRUE(rewrites("remove-dead-branches", afterSwitch(R"(
    no = Write(s) c = Const(^no) yes = Relu(s:1)
    m = Merge(c, yes) out = NetOutput(m)
  )"),
                       R"(
    x = Data() p = Const() {value = bool[](true)}
    yes = Relu(s) out = NetOutput(m)
    m = Identity(yes) s = Identity(x, ^p)
  )"));
}

TEST_F(RemoveDeadBranchesTest, SeesThroughLogic) {
  EXPECT_TRUE(rewrites("cleanup", R"(
    x = Data() one = Const() {value = int64[](1)}
    same = Equal(one, one) p = Not(same) s = Switch(x, p)
    no = Neg(s) yes = Relu(s:1) m = Merge(no, yes) out = NetOutput(m)
  )",
                       "x = Data() no = Neg(x) out = NetOutput(no)"));
}

TEST_F(RemoveDeadBranchesTest, OneDecisionLeadsToTheNextInOneRun) {
  std::unique_ptr<Graph> graph = parse(afterSwitch(R"(
    t = Switch(p, p) not = Not(t:1) q = Merge(t, not)
    u = Switch(s:1, q) no = Neg(u) yes = Relu(u:1) m = Merge(no, yes)
    out = NetOutput(m)
  )"));
  ASSERT_TRUE(succeeds(run("remove-dead-branches", *graph)));
  EXPECT_TRUE(graph->findNode("no"));
  EXPECT_FALSE(graph->findNode("yes"));
}

TEST_F(RemoveDeadBranchesTest, AMergesIndexBecomesAConstant) {
  EXPECT_TRUE(rewrites("cleanup", afterSwitch(R"(
    m = Merge(s, s:1) y = Sub(m, m:1) out = NetOutput(y)
  )"),
                       R"(
    x = Data() y = Sub(x, m/index) out = NetOutput(y)
    m/index = Const() {value = int32[](1)}
  )"));
}

TEST_F(RemoveDeadBranchesTest, AMergeWithAControlInputStaysAMerge) {
  EXPECT_TRUE(rewrites("remove-dead-branches", afterSwitch(R"(
    w = Write() m = Merge(s, s:1, ^w) out = NetOutput(m)
  )"),
                       R"(
    x = Data() p = Const() {value = bool[](true)}
    w = Write() m = Merge(s, ^w) out = NetOutput(m) s = Identity(x, ^p)
  )"));
}

TEST_F(RemoveDeadBranchesTest, APredicateThatMayBeFedIsNotKnown) {
  for (StringRef predicate :
       {"p = Data(c)", "p = Identity(c) pin root", "p = Unknown(c)"})
    EXPECT_TRUE(keeps(("c = Const() {value = bool[](true)} " + predicate +
                       " s = Switch(c, p) m = Merge(s, s:1) o = NetOutput(m)")
                          .str()));
}

TEST_F(RemoveDeadBranchesTest, KeepsADeadNodeThatIsStillAwaited) {
  EXPECT_TRUE(keeps(afterSwitch("no = Neg(s) out = NetOutput(no)")));
  EXPECT_TRUE(keeps(afterSwitch(
      "no = Neg(s) t = ControlTrigger(^no) out = NetOutput(s:1, ^t)")));
}

TEST_F(RemoveDeadBranchesTest, AMergeGoesOnWaitingForWhatADeadNodeWaitedFor) {
  EXPECT_TRUE(rewrites("cleanup", afterSwitch(R"(
    first = Write() no = Identity(s, ^first) yes = Identity(s:1)
    executed = Merge(no, yes, ^no, ^yes) last = Write(^executed)
    out = NetOutput(first, last)
  )"),
                       R"(
    x = Data() first = Write() last = Write(^first)
    out = NetOutput(first, last, ^x)
  )"));
}

TEST_F(RemoveDeadBranchesTest, KeepsAnEffectThatOnlyTheDeadBranchNeeds) {
  EXPECT_TRUE(keeps(afterSwitch(R"(
    w = Write() no = Add(s, w) m = Merge(no, s:1) out = NetOutput(m)
  )")));
  EXPECT_TRUE(keeps(afterSwitch(R"(
    w = Write() t = Switch(w, p) m = Merge(t, s:1) out = NetOutput(m)
  )")));
}

TEST_F(RemoveDeadBranchesTest, RemovesALoopThatNeverRuns) {
  EXPECT_TRUE(rewrites("cleanup", loopFrom("3"),
                       "x = Data() y = Neg(x) out = NetOutput(y)"));
  EXPECT_TRUE(leavesAlone("cleanup", loopFrom("2")));
}

TEST_F(RemoveDeadBranchesTest, AFlagIsKnownInALoopThatDoesNotChangeIt) {
  auto keepsBranch = [&](StringRef step) {
    std::unique_ptr<Graph> graph = parse((R"(
      x = Data() off = Const() {value = bool[](false)}
      f/enter = Enter(off) {frame_name = "f"} f = Merge(f/enter, f/next)
      v/enter = Enter(x) {frame_name = "f"} v = Merge(v/enter, v/next)
      go = Less(v, v) f/switch = Switch(f, go) v/switch = Switch(v, go)
      s = Switch(v/switch:1, f/switch:1) drop = Tanh(s:1) m = Merge(s, drop)
      v/next = NextIteration(m) exit = Exit(v/switch) out = NetOutput(exit)
      f/next = NextIteration(step) step = )" +
                                          step + "(f/switch:1)")
                                             .str());
    EXPECT_TRUE(succeeds(run("remove-dead-branches", *graph)));
    return bool(graph->findNode("drop"));
  };
  EXPECT_FALSE(keepsBranch("Identity"));
  EXPECT_TRUE(keepsBranch("Not"));
}

TEST_F(RemoveDeadBranchesTest, FlattensOnlyAFrameWithoutABackEdge) {
  EXPECT_TRUE(rewrites("flatten-frames", R"(
    x = Data() in = Enter(x) {frame_name = "f"} y = Neg(in) exit = Exit(y)
    out = NetOutput(exit)
  )",
                       R"(
    x = Data() y = Neg(in) out = NetOutput(exit)
    in = Identity(x) exit = Identity(y)
  )"));
  EXPECT_TRUE(leavesAlone("flatten-frames", loopFrom("3")));
}
