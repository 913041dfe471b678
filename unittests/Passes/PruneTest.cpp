#include "BuiltinPassTest.h"

using namespace espalier;

using PruneTest = BuiltinPassTest;

TEST_F(PruneTest, RemovesWhatNoOutputNeeds) {
  EXPECT_TRUE(rewrites("prune", R"(
    x = Data()
    gate = NoOp()
    y = Neg(x, ^gate)
    dead = Add(x, y)
    out = NetOutput(y)
  )",
                       R"(
    x = Data()
    gate = NoOp()
    y = Neg(x, ^gate)
    out = NetOutput(y)
  )"));
}

TEST_F(PruneTest, RemovesDeadCyclesEffectsAndBodies) {
  EXPECT_TRUE(rewrites("PrunePass", R"(
    x = Data() a = Add(x, b) b = Neg(a) assign = Assign(x)
    n = If(x) body then { c = capture x  out = NetOutput(c) }
    out = NetOutput(x)
  )",
                       "x = Data() out = NetOutput(x)"));
}

TEST_F(PruneTest, KeepsWhatAnyOutputOrPinNeeds) {
  EXPECT_TRUE(leavesAlone("prune", R"(
    a = Const() first = NetOutput(a)
    b = NoOp() second = NetOutput(^b)
    c = Const() init = Fill(c) pin root
  )"));
}

TEST_F(PruneTest, TiesIdleInputsToTheFirstOutputInNodeOrder) {
  EXPECT_TRUE(rewrites("prune", R"(
    live = Const() dead = Neg(live) fallback = Const()
    b = AippData(^dead) a = Data(fallback)
    first = NetOutput(live) second = NetOutput()
  )",
                       R"(
    live = Const() fallback = Const()
    b = AippData() a = Data(fallback)
    first = NetOutput(live, ^b, ^a) second = NetOutput()
  )"));
}

TEST_F(PruneTest, DropsOnlyTheMainGraphsUnfedInputs) {
  EXPECT_TRUE(rewrites("prune{drop-inputs=true}", R"(
    c = Const() idle = Data(c) fed = Data() pin feed out = NetOutput()
    function f { a = _Argument() out = NetOutput() }
  )",
                       R"(
    fed = Data() pin feed out = NetOutput(^fed)
    function f { a = _Argument() out = NetOutput(^a) }
  )"));
}

TEST_F(PruneTest, MayDropInputsOnlyAfterACut) {
  StringRef pipeline = "prune{drop-inputs=after-cut}";
  EXPECT_TRUE(rewrites(pipeline, "x = Data() out = NetOutput()",
                       "x = Data() out = NetOutput(^x)"));
  EXPECT_TRUE(rewrites(pipeline, "cut x = Data() out = NetOutput()",
                       "cut out = NetOutput()"));
}

TEST_F(PruneTest, RemovesWhatOnlyADeadCaptureKept) {
  EXPECT_TRUE(rewrites("prune", R"(
    used = Const() unused = Const()
    n = If() body then { a = capture unused  b = capture used  o = NetOutput(b) }
    out = NetOutput(n)
  )",
                       R"(
    used = Const()
    n = If() body then { b = capture used  o = NetOutput(b) }
    out = NetOutput(n)
  )"));
}

TEST_F(PruneTest, WarnsAndKeepsAllWithoutAnOutput) {
  EXPECT_TRUE(leavesAlone("prune", "x = Data() y = Neg(x)"));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(StringRef(warnings[0]).contains("--fetch"));
}
