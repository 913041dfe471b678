#include "Passes.h"

#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

struct MyPasses : testing::Test, PassTester {
  MyPasses() {
    registerStripPrints(registry);
    registerMorePasses(registry);
  }
};

TEST_F(MyPasses, StripsPrintsButKeepsOrder) {
  const char *before = R"(
    x = Data()
    saved = Save(x)
    shown = Print(x, ^saved)
    y = Relu(shown)
  )";
  const char *after = R"(
    x = Data()
    saved = Save(x)
    y = Relu(x, ^saved)
  )";
  EXPECT_TRUE(rewrites("strip-prints", before, after));
  EXPECT_TRUE(leavesAlone("strip-prints", "x = Data() y = Print(x) pin fetch"));
}

TEST_F(MyPasses, PlacesLoops) {
  const char *before = R"(
    x = Data() on "gpu"
    e = Enter(x) {frame_name = "f"} on "gpu"
  )";
  const char *after = R"(
    x = Data()
    e = Enter(x) {frame_name = "f"} on "npu"
  )";
  EXPECT_TRUE(rewrites("unplace,place-loops{device=npu}", before, after));
  EXPECT_TRUE(rejects("place-loops", "x = Data() y = Exit(x)", {"'y'"}));
}

TEST_F(MyPasses, SimplifiesProducts) {
  const char *before = R"(
    x = Data()
    one = Const() {value = float32[](1)}
    same = Mul(one, x)
    gate = Sigmoid(x)
    y = Mul(gate, same)
  )";
  registry.defineOp("builtin", "Sigmoid", Trait::Pure);
  EXPECT_TRUE(
      rewrites("algebra", before, "x = Data() y = Swish(x) {beta = 1.0}"));
}

} // namespace
