#include "BuiltinPassTest.h"

using namespace espalier;

namespace {

class StripDebugTest : public BuiltinPassTest {
protected:
  /// `guard` is what tf.Assert makes. `more` goes into its failing branch.
  static std::string guarded(StringRef more) {
    return (R"(
      x = Data() ok = Less(x, x) s = Switch(ok, ok)
      failed = Identity(s) held = Identity(s:1) data = Switch(x, ok)
      check = Assert(failed, data) )" +
            more + R"(
      after = Identity(failed, ^check, ^more) guard = Merge(after, held)
      y = Neg(x, ^guard) out = NetOutput(y)
    )")
        .str();
  }
};

} // namespace

TEST_F(StripDebugTest, RemovesAssertsPrintsAndChecks) {
  EXPECT_TRUE(rewrites("strip-debug,cleanup", R"(
    opset tensorflow 2000
    x = Placeholder() ok = IsFinite(x) check = Assert(ok, x)
    shown = Print(x, ok, ^check) {T = float32}
    finite = CheckNumerics(shown) {T = float32}
    line = StringFormat(x) log = PrintV2(line)
    y = Neg(finite, ^log) out = NetOutput(y)
  )",
                       R"(
    opset tensorflow 2000
    x = Placeholder() y = Neg(x) out = NetOutput(y)
  )"));
}

TEST_F(StripDebugTest, IsNoPartOfCleanup) {
  EXPECT_TRUE(leavesAlone(
      "cleanup", "x = Data() a = Assert(x) y = Print(x, ^a) o = NetOutput(y)"));
}

TEST_F(StripDebugTest, RemovesAGuard) {
  EXPECT_TRUE(rewrites("strip-debug,cleanup", guarded("more = NoOp(^failed)"),
                       "x = Data() y = Neg(x) out = NetOutput(y)"));
}

TEST_F(StripDebugTest, RemovesALoweredIf) {
  EXPECT_TRUE(rewrites("strip-debug", R"(
    x = Data() ok = Less(x, x) s = Switch(ok, ok)
    failed = Identity(s) held = Identity(s:1) check = Assert(failed)
    result = Merge(failed, held) done = Identity(result)
    executed = Merge(held, failed, ^held, ^check)
    y = Neg(x, ^done, ^executed) out = NetOutput(y)
  )",
                       "x = Data() y = Neg(x, ^x) out = NetOutput(y)"));
}

TEST_F(StripDebugTest, KeepsAGuardThatDoesMore) {
  std::unique_ptr<Graph> graph = parse(guarded("more = Write(failed)"));
  ASSERT_TRUE(succeeds(run("strip-debug,cleanup", *graph)));
  EXPECT_FALSE(graph->contains(Trait::Debug));
  EXPECT_TRUE(graph->findNode("more"));
  EXPECT_TRUE(
      graph->findNode("y").inControl().contains(graph->findNode("guard")));
}

TEST_F(StripDebugTest, KeepsTheOrderThatRanThroughAnAssert) {
  EXPECT_TRUE(rewrites(
      "strip-debug,cleanup",
      "a = Write() check = Assert(a) b = Write(^check) out = NetOutput(b)",
      "a = Write() b = Write(^a) out = NetOutput(b)"));
}

TEST_F(StripDebugTest, AFetchedCheckKeepsItsName) {
  EXPECT_TRUE(
      rewrites("remove-debug-ops",
               "x = Data() y = Print(x) pin fetch out = NetOutput(y)",
               "x = Data() out = NetOutput(y) y = Identity(x) pin fetch"));
}

TEST_F(StripDebugTest, RemovesAFunctionalGuard) {
  EXPECT_TRUE(rewrites("strip-debug,cleanup", R"(
    x = Data() ok = Less(x, x)
    guard = If(ok, ok) {else_branch = @fail, then_branch = @pass}
    done = Identity(guard) y = Neg(x, ^done) out = NetOutput(y)
    function pass { a = _Argument() o = NetOutput(a) }
    function fail { a = _Argument() check = Assert(a) pin effect o = NetOutput(a) }
  )",
                       "x = Data() y = Neg(x) out = NetOutput(y)"));
}
