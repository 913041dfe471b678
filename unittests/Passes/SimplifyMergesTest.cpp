#include "BuiltinPassTest.h"

using namespace espalier;

namespace {

class SimplifyMergesTest : public BuiltinPassTest {
protected:
  /// The op that the Merge `m` has become, with `no` and `yes` the pivots of a
  /// conditional on `p`.
  std::string opOfMerge(StringRef rest) {
    std::unique_ptr<Graph> graph =
        parse(("p = Data() q = Data() s = Switch(p, p) no = Identity(s) "
               "yes = Identity(s:1) last = Write(^m) " +
               rest)
                  .str());
    EXPECT_TRUE(succeeds(run("simplify-merges", *graph)));
    return graph->findNode("m").op().str();
  }
};

} // namespace

TEST_F(SimplifyMergesTest, AnEmptyConditionalBecomesANoOp) {
  EXPECT_TRUE(rewrites("simplify-merges,prune", R"(
    p = Data() w = Write() same = Identity(p)
    s = Switch(p, p) t = Switch(w, same) no = Neg(t)
    m = Merge(no, s:1) out = NetOutput(^m)
  )",
                       R"(
    p = Data() w = Write() same = Identity(p) out = NetOutput(^m)
    m = NoOp(^p, ^w, ^same)
  )"));
}

TEST_F(SimplifyMergesTest, KeepsOneThatMayBeDeadOrFollowsAnEffect) {
  EXPECT_EQ(opOfMerge("m = Merge(no, yes, ^yes)"), "NoOp");
  EXPECT_EQ(opOfMerge("m = Merge(no, no)"), "Merge");
  EXPECT_EQ(opOfMerge("t = Switch(q, q) m = Merge(no, t:1)"), "Merge");
  EXPECT_EQ(opOfMerge("w = Write(yes) m = Merge(no, w)"), "Merge");
  EXPECT_EQ(opOfMerge("w = Write(yes) m = Merge(no, yes, ^w)"), "Merge");
  EXPECT_EQ(opOfMerge("m = Merge(no, yes) y = Neg(m)"), "Merge");
}

TEST_F(SimplifyMergesTest, ANestedOneStaysInItsBranch) {
  std::unique_ptr<Graph> graph = parse(R"(
    p = Data() q = Data() s = Switch(q, p) t = Switch(s:1, s:1)
    m = Merge(t, t:1) last = Write(^m)
  )");
  ASSERT_TRUE(succeeds(run("simplify-merges", *graph)));
  Node noOp = graph->findNode("m");
  ASSERT_TRUE(noOp.is(Trait::NoOp));
  EXPECT_EQ((*noOp.inControl().begin()).operand(0),
            graph->findNode("s").output(1));
}

TEST_F(SimplifyMergesTest, OneInputMakesAnIdentityIfNoControlInputCanKillIt) {
  EXPECT_EQ(opOfMerge("m = Merge(yes, ^q)"), "Identity");
  EXPECT_EQ(opOfMerge("all = Merge(no, yes) y = Neg(all) m = Merge(q, ^y)"),
            "Identity");
  EXPECT_EQ(opOfMerge("m = Merge(q, ^yes)"), "Merge");
  EXPECT_EQ(opOfMerge("m = Merge(q) index = Neg(m:1)"), "Merge");
}

TEST_F(SimplifyMergesTest, WhatFollowsARegularLoopIsLive) {
  auto afterLoop = [&](StringRef result) {
    return opOfMerge((R"(
      enter = Enter(q) {frame_name = "f"} lane = Merge(enter, next)
      go = Switch(lane, lane) next = NextIteration(go:1)
      flag = Not(lane) other = Switch(lane, flag)
      m = Merge(q, ^exit) exit = Exit()" +
                      result + ")")
                         .str());
  };
  EXPECT_EQ(afterLoop("go"), "Identity");
  EXPECT_EQ(afterLoop("other"), "Merge");
}

TEST_F(SimplifyMergesTest, KeepsAMergeWhoseLaterOutputIsRead) {
  std::unique_ptr<Graph> graph = parse("q = Data() m = Merge(q) y = Neg(m:2)");
  EXPECT_TRUE(succeeds(run("simplify-merges", *graph)));
  EXPECT_EQ(graph->numNodes(), 3U);
}
