#include "BuiltinPassTest.h"

using namespace espalier;

using FixupSourceSinkTest = BuiltinPassTest;

TEST_F(FixupSourceSinkTest, JoinsAllFirstAndLastNodesOnce) {
  StringRef fixed = R"(
    x = Data(^_SOURCE) y = Neg(x) lone = Op(_, ^_SOURCE)
    _SOURCE = _Source() _SINK = _Sink(^_SOURCE, ^y, ^lone)
  )";
  EXPECT_TRUE(rewrites("fixup-source-sink",
                       "x = Data() y = Neg(x) lone = Op(_)", fixed));
  EXPECT_TRUE(leavesAlone("FixupSourceAndSinkEdges", fixed));
}

TEST_F(FixupSourceSinkTest, KnowsTheTwoByTheirOpsAndNotTheirNames) {
  EXPECT_TRUE(rewrites("fixup-source-sink", "_SINK = Op() start = _Source()",
                       "_SINK = Op(^start) start = _Source() "
                       "_SINK_1 = _Sink(^start, ^_SINK)"));
}

TEST_F(FixupSourceSinkTest, PruneKeepsTheTwoAndIsNotMisled) {
  EXPECT_TRUE(rewrites("fixup-source-sink,prune",
                       "x = Data() dead = Neg(x) out = NetOutput(x)", R"(
    x = Data(^_SOURCE) out = NetOutput(x)
    _SOURCE = _Source() _SINK = _Sink(^_SOURCE, ^out)
  )"));
}
