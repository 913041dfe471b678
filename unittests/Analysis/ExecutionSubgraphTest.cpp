#include "espalier/Analysis/ExecutionSubgraph.h"

#include "BuiltinPassTest.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;

namespace {

class ExecutionSubgraphTest : public BuiltinPassTest {
protected:
  Error tryShow(StringRef text, const Interface &interface, bool json,
                std::string &shown) {
    std::unique_ptr<Graph> graph = graphFrom(text, opSets);
    auto analysis = registry.findAnalysis("execution-subgraph");
    if (!analysis)
      return analysis.takeError();
    AnalysisManager analyses;
    llvm::raw_string_ostream os(shown);
    return analysis->show({*graph, analyses, interface, json, os});
  }

  std::string show(StringRef text, const Interface &interface,
                   bool json = false) {
    std::string shown;
    EXPECT_TRUE(succeeds(tryShow(text, interface, json, shown)));
    return shown;
  }

  /// The JSON from `key` on, with single quotes.
  std::string jsonFrom(StringRef key, StringRef text,
                       const Interface &interface) {
    std::string json = show(text, interface, /*json=*/true);
    std::replace(json.begin(), json.end(), '"', '\'');
    return StringRef(json).substr(json.find(key) - 1).drop_back(2).str();
  }
};

constexpr const char *twoHeads = R"(
  x = Data()
  other = Data()
  w = Const() {value = float32[](2)}
  hidden = Mul(x, w)
  y = Add(hidden, other)
  z = Neg(hidden)
  out = NetOutput(z, ^other)
)";

constexpr const char *twoDynamicBranches = R"(
  opset tensorflow 2000
  x = Placeholder()
  scale = Placeholder()
  left = Where(x)
  right = Where(x)
  a = Neg(left)
  b = Unpack(right) {num = 3}
  y = AddN(a, b, b:2, scale)
)";

TEST_F(ExecutionSubgraphTest, StopsAtFeeds) {
  EXPECT_EQ(jsonFrom("used_nodes", twoHeads, {{"hidden"}, {"y"}}),
            "'used_nodes': ['other', 'hidden', 'y'], 'missing_inputs': "
            "['other'], 'dynamic_node': null, 'sync_inputs': null, "
            "'async_nodes': []");
}

TEST_F(ExecutionSubgraphTest, StartsFromTheGraphsOutputs) {
  EXPECT_EQ(show(twoHeads, {{"x", "other"}}), "Uses 4 of 7 nodes.\n"
                                              "Fed but not used: 'other'.\n"
                                              "No input is missing.\n"
                                              "Runs synchronously.\n");
}

TEST_F(ExecutionSubgraphTest, NeedsOutputsAndKnownNames) {
  std::string shown;
  EXPECT_TRUE(failsWith(tryShow(twoDynamicBranches, {}, false, shown),
                        {"declares no outputs", "'y'"}));
  EXPECT_TRUE(failsWith(tryShow(twoHeads, {{"hiden"}}, false, shown),
                        {"did you mean 'hidden'"}));
}

TEST_F(ExecutionSubgraphTest, ShowsAPathToEachMissingInput) {
  EXPECT_EQ(show(R"(
    x = Data()
    unused = Data()
    a = Neg(x)
    b = Neg(a)
    c = Neg(b)
    d = Neg(c)
    e = Neg(d)
    f = Neg(e)
    wait = NoOp(^unused)
    y = Neg(f, ^wait, ^x)
  )",
                 {{}, {"y"}}),
            "Uses 10 of 10 nodes.\n"
            "Missing 2 inputs:\n"
            "  'x' (Data)\n"
            "    'x' -> 'a' -> 'b' -> (2 more) -> 'e' -> 'f' -> 'y'\n"
            "  'unused' (Data), needed only through a control edge\n"
            "    'unused' ^> 'wait' ^> 'y'\n"
            "Runs synchronously.\n");
}

TEST_F(ExecutionSubgraphTest, AnInputThatWaitsIsUnfedButNotMissing) {
  std::unique_ptr<Graph> graph = graphFrom(R"(
    hidden = Data()
    w = Const(^hidden)
    rate = Data(w)
    ready = NoOp()
    x = Data(^ready)
    y = Mul(x, rate)
  )");
  auto subgraph = ExecutionSubgraph::compute(*graph, {{}, {"y"}});
  ASSERT_TRUE(succeeds(subgraph.takeError()));
  EXPECT_TRUE(subgraph->missingInputs().empty());
  EXPECT_EQ(subgraph->unfedInputs().vec(), std::vector{graph->findNode("x")});
  EXPECT_FALSE(subgraph->usedNodes().contains(graph->findNode("hidden")));
}

TEST_F(ExecutionSubgraphTest, IgnoresTheSourceNode) {
  std::unique_ptr<Graph> graph = graphFrom(twoHeads);
  ASSERT_TRUE(succeeds(run("fixup-source-sink", *graph)));
  auto subgraph = ExecutionSubgraph::compute(*graph, {});
  ASSERT_TRUE(succeeds(subgraph.takeError()));
  EXPECT_EQ(subgraph->missingInputs(), std::vector{graph->findNode("x")});
  EXPECT_EQ(subgraph->usedNodes().size(), 4U);
}

TEST_F(ExecutionSubgraphTest, TheLastFetchDecidesTheDynamicNode) {
  EXPECT_EQ(jsonFrom("dynamic_node", twoDynamicBranches, {{}, {"a", "b"}}),
            "'dynamic_node': 'right', 'sync_inputs': ['b'], 'async_nodes': "
            "['left', 'right']");
  EXPECT_EQ(jsonFrom("dynamic_node", twoDynamicBranches, {{}, {"b", "left"}}),
            "'dynamic_node': 'left', 'sync_inputs': [], 'async_nodes': "
            "['left', 'right']");
}

TEST_F(ExecutionSubgraphTest, FindsWhatTheListOverlooks) {
  const char *text = R"(
    opset tensorflow 2000
    x = Placeholder()
    choice = If(x)
    boxes = NonMaxSuppressionV4(choice)
    y = TensorListStack(boxes)
  )";
  EXPECT_EQ(jsonFrom("dynamic_node", text, {{}, {"y"}}),
            "'dynamic_node': null, 'sync_inputs': null, 'async_nodes': "
            "['choice', 'boxes', 'y']");
  EXPECT_EQ(jsonFrom("async_nodes", text, {{"y"}, {"y"}}), "'async_nodes': []");
  EXPECT_EQ(jsonFrom("async_nodes", twoDynamicBranches, {{"left"}, {"a"}}),
            "'async_nodes': ['left']");
}

TEST_F(ExecutionSubgraphTest, TheAdviceSuffices) {
  EXPECT_EQ(show(twoDynamicBranches, {{"x", "scale"}, {"y"}}),
            "Uses 7 of 7 nodes.\n"
            "No input is missing.\n"
            "Runs only asynchronously, because of 2 nodes:\n"
            "  'left' (Where)\n"
            "  'right' (Where)\n"
            "To run synchronously, feed these instead:\n"
            "  --feed scale\n"
            "  --feed a\n"
            "  --feed b\n"
            "  --feed b:2\n");
  EXPECT_EQ(show(twoDynamicBranches, {{"scale", "a", "b", "b:2"}, {"y"}}),
            "Uses 4 of 7 nodes.\nNo input is missing.\nRuns synchronously.\n");
}

TEST_F(ExecutionSubgraphTest, AdvisesNoFeedOfANodeThatIsWaitedFor) {
  const char *text = R"(
    x = Data()
    guard = Merge(x, x)
    checked = NoOp(^guard)
    "it's" = Neg(x, ^checked)
    y = Neg("it's")
  )";
  EXPECT_EQ(show(text, {{"x"}, {"y"}}),
            "Uses 5 of 5 nodes.\n"
            "No input is missing.\n"
            "Runs only asynchronously, because of 1 node:\n"
            "  'guard' (Merge), needed only through a control edge\n"
            "To run synchronously, feed these instead:\n"
            "  --feed 'it'\\''s'\n");
  EXPECT_TRUE(StringRef(show(text, {{"x"}, {}, {"checked"}}))
                  .contains("No feed lies between these nodes and 'checked'"));
}

TEST_F(ExecutionSubgraphTest, WalksACycleOnce) {
  EXPECT_EQ(jsonFrom("missing_inputs", R"(
    x = Data()
    merge = Merge(x, next)
    next = NextIteration(merge)
  )",
                     {{}, {"merge", "merge"}}),
            "'missing_inputs': ['x'], 'dynamic_node': 'merge', 'sync_inputs': "
            "[], 'async_nodes': ['merge', 'next']");
}

TEST_F(ExecutionSubgraphTest, ListsOnlySoManyNodes) {
  std::string text;
  std::string operands;
  for (int index = 0; index < 23; ++index) {
    std::string name = "x" + std::to_string(index);
    text += name + " = Data()\n";
    operands += (index ? ", " : "") + name;
  }
  EXPECT_TRUE(StringRef(show(text + "y = Add(" + operands + ")", {{}, {"y"}}))
                  .contains("  and 3 more\n"));
}

} // namespace
