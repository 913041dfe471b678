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
