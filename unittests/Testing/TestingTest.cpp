/// \file
/// The test helpers must fail when they should, and say why.

#include "BuiltinPassTest.h"

#include <gtest/gtest-spi.h>

using namespace espalier;

using TestingTest = BuiltinPassTest;

static std::string complaintOf(const ::testing::AssertionResult &result) {
  return result ? "none" : result.message();
}

static std::string noOps(int first, int end) {
  std::string text;
  for (int index = first; index < end; ++index)
    text += "n" + std::to_string(index) + " = NoOp()\n";
  return text;
}

TEST_F(TestingTest, TheVersionMarkIsOptional) {
  for (StringRef text : {"espalier = Data()", "espalier 1 espalier = Data()",
                         "# A note.\n espalier 1\nespalier = Data()"})
    EXPECT_TRUE(graphFrom(text)->findNode("espalier")) << text.str();
}

TEST_F(TestingTest, AMistakeInTheTextFailsTheTest) {
  EXPECT_NONFATAL_FAILURE(graphFrom("x = Data("), "line 1");
}

TEST_F(TestingTest, TheDiffShowsAMovedLineOnce) {
  std::unique_ptr<Graph> graph = graphFrom(noOps(1, 4) + noOps(0, 1));
  EXPECT_EQ(complaintOf(matches(*graph, noOps(0, 4))),
            "the graph differs (- expected, + actual):\n"
            "  espalier 1\n"
            "- n0 = NoOp()\n"
            "  n1 = NoOp()\n"
            "  n2 = NoOp()\n"
            "  n3 = NoOp()\n"
            "+ n0 = NoOp()\n");
}

TEST_F(TestingTest, TheDiffLeavesOutWhatIsFarFromAChange) {
  std::unique_ptr<Graph> graph = graphFrom(noOps(0, 100));
  graph->findNode("n50").setName("other");
  std::string diff = complaintOf(matches(*graph, noOps(0, 100)));
  EXPECT_TRUE(StringRef(diff).contains("- n50 = NoOp()\n+ other = NoOp()\n"));
  EXPECT_EQ(StringRef(diff).count("  ...\n"), 2U);
  EXPECT_EQ(StringRef(diff).count("NoOp"), 18U);
}

TEST_F(TestingTest, AGraphThatDoesNotVerifyMatchesNothing) {
  EXPECT_EQ(complaintOf(matches(*graphFrom("s = Switch()"), "s = Switch()")),
            "'s' (Switch) needs a value and a predicate");
}

TEST_F(TestingTest, ErrorsAreMatchedByFragments) {
  EXPECT_EQ(complaintOf(succeeds(makeError("bad"))), "bad");
  EXPECT_EQ(complaintOf(failsWith(Error::success(), {})), "there was no error");
  EXPECT_EQ(complaintOf(failsWith(makeError("a b"), {"a", "c"})),
            "the error does not say 'c':\na b");
}

TEST_F(TestingTest, TheTesterNoticesWhatAPipelineDoes) {
  constexpr llvm::StringLiteral text = "k = Const() out = NetOutput()";
  registry.addGraphPass("fidget", "", [](Graph &graph, PassContext &) {
    graph.addNode("NoOp").erase();
    return Error::success();
  });
  EXPECT_FALSE(rewrites("prune", text, text));
  EXPECT_FALSE(rewrites("no-such-pass", text, text));
  EXPECT_FALSE(leavesAlone("prune", text));
  EXPECT_FALSE(rejects("prune", text, {}));
  EXPECT_EQ(complaintOf(leavesAlone("fidget", text)),
            "the graph was changed and changed back");
}

TEST_F(TestingTest, WarningsAreThoseOfTheLastRun) {
  EXPECT_TRUE(leavesAlone("prune", "x = Data()"));
  EXPECT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(leavesAlone("frames", "x = Data()"));
  EXPECT_TRUE(warnings.empty());
}
