#include "BuiltinPassTest.h"

using namespace espalier;

using UselessControlOutRemoveTest = BuiltinPassTest;

static constexpr llvm::StringLiteral uselessControlOut =
    "useless-control-out-remove";

TEST_F(UselessControlOutRemoveTest, AReadConstantLosesOnlyItsControlOutputs) {
  EXPECT_TRUE(rewrites(uselessControlOut,
                       "c = Const() a = Neg(c, ^c) b = NoOp(^c, ^a)",
                       "c = Const() a = Neg(c) b = NoOp(^a)"));
}

TEST_F(UselessControlOutRemoveTest, CascadesAgainstNodeOrder) {
  EXPECT_TRUE(rewrites(
      "UselessControlOutRemovePass",
      "s = NoOp(^c) c = Const(^b) b = Constant(^a) a = Const()", "s = NoOp()"));
}

TEST_F(UselessControlOutRemoveTest, LeavesAConstantThatWaits) {
  EXPECT_TRUE(leavesAlone(uselessControlOut, R"(
    x = Data() s = Switch(x, x) pivot = Identity(s:1)
    c = Const(^pivot) after = NoOp(^c, ^x)
    a = Const(^b) b = Const(^a)
  )"));
}

TEST_F(UselessControlOutRemoveTest, KeepsATargetAndItsMark) {
  EXPECT_TRUE(rewrites(uselessControlOut,
                       "c = Const() pin fetch n = NoOp(^c) o = NetOutput(^c)",
                       "c = Const() pin fetch n = NoOp() o = NetOutput(^c)"));
}

TEST_F(UselessControlOutRemoveTest, ACaptureCountsAsAReader) {
  EXPECT_TRUE(leavesAlone(uselessControlOut,
                          "c = Const() n = If() body b { inner = capture c }"));
}

TEST_F(UselessControlOutRemoveTest, WaitingForTheSourceIsNoWaiting) {
  EXPECT_TRUE(rewrites(uselessControlOut,
                       "s = _Source() c = Const(^s) n = NoOp(^c, ^s)",
                       "s = _Source() n = NoOp(^s)"));
}
