#include "BuiltinPassTest.h"

using namespace espalier;

namespace {

class ReduceControlEdgesTest : public BuiltinPassTest {
protected:
  ::testing::AssertionResult keeps(StringRef text) {
    return leavesAlone("reduce-control-edges", text);
  }
};

} // namespace

TEST_F(ReduceControlEdgesTest, RemovesWhatAnotherPathImplies) {
  EXPECT_TRUE(rewrites("reduce-control-edges", R"(
    a = Write() b = Neg(a, ^a) c = Write(^b) d = Write(^a, ^b, ^c)
  )",
                       "a = Write() b = Neg(a) c = Write(^b) d = Write(^c)"));
}

TEST_F(ReduceControlEdgesTest, NothingWaitsForAnInputOfTheMainGraph) {
  EXPECT_TRUE(rewrites("reduce-control-edges",
                       "x = Data() w = Write(^x) out = NetOutput(w, ^x)",
                       "x = Data() w = Write() out = NetOutput(w, ^x)"));
}

TEST_F(ReduceControlEdgesTest, AMergeMayFireOnAnotherInput) {
  EXPECT_TRUE(keeps("a = Write() b = Write() m = Merge(a, b) c = Neg(m, ^a)"));
  EXPECT_TRUE(keeps("a = Write() b = Write() m = Merge(a, b, ^a)"));
}

TEST_F(ReduceControlEdgesTest, AControlTriggerHidesDeadness) {
  EXPECT_TRUE(keeps("a = Write() t = ControlTrigger(^a) b = Write(^t, ^a)"));
}

TEST_F(ReduceControlEdgesTest, ALoopIsNoPath) {
  EXPECT_TRUE(keeps(R"(
    a = Write() in = Enter(a) {frame_name = "f"} out = Exit(in)
    b = Neg(out, ^a)
  )"));
}

TEST_F(ReduceControlEdgesTest, ACallMayBeInlinedLater) {
  EXPECT_TRUE(keeps("a = Write() c = Call(a) b = Neg(c, ^a)"));
  EXPECT_TRUE(keeps("a = Write() c = Call(a, ^a)"));
  EXPECT_TRUE(keeps("c = Call() b = Neg(c, ^c)"));
}

TEST_F(ReduceControlEdgesTest, AConstantOfTfjsDoesNotWait) {
  EXPECT_TRUE(keeps(R"(
    opset tfjs 0
    a = Assert() c = Const(^a) b = Neg(c, ^a)
  )"));
}

TEST_F(ReduceControlEdgesTest, EdgesOfACycleDoNotImplyEachOther) {
  std::unique_ptr<Graph> graph =
      parse("a = Write(^b) b = Write(^a) c = Write(^a, ^b)");
  ASSERT_TRUE(succeeds(run("fixpoint(reduce-control-edges)", *graph)));
  EXPECT_FALSE(graph->findNode("c").inControl().empty());
}

TEST_F(ReduceControlEdgesTest, SearchesNoFurtherThanItIsTold) {
  StringRef text = "a = Write() b = Neg(a) c = Neg(b) d = Neg(c) e = Neg(d) "
                   "f = Neg(e, ^a)";
  EXPECT_TRUE(leavesAlone("reduce-control-edges{steps=1}", text));
  EXPECT_FALSE(keeps(text));
}
