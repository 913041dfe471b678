/// \file
/// Cached analyses, and the timing of passes and analyses.

#include "espalier/Pass/PassManager.h"
#include "espalier/Pass/Timing.h"
#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

struct Census {
  static constexpr llvm::StringLiteral name = "census";
  static Expected<Census> compute(Graph &graph, AnalysisManager &) {
    if (graph.numNodes() == 0)
      return makeError("nobody home");
    return Census{graph.numNodes()};
  }
  size_t count;
};

struct Circular {
  static constexpr llvm::StringLiteral name = "circular";
  static Expected<Circular> compute(Graph &graph, AnalysisManager &analyses) {
    if (Error error = analyses.get<Circular>(graph).takeError())
      return error;
    return Circular();
  }
};

class TimingTest : public ::testing::Test {
protected:
  TimingTest() {
    registry.addGraphPass("ask", "", [](Graph &, PassContext &context) {
      return context.analysis<Census>().takeError();
    });
    registry.addNodePass("idle", "", [](Node, PassContext &) {});
    registry.addNodePass("erase", "",
                         [](Node node, PassContext &) { node.erase(); });
  }

  void run(StringRef pipeline) {
    RunOptions options;
    options.instrumentations = {&timing};
    EXPECT_TRUE(
        succeeds(llvm::cantFail(PassManager::parse(pipeline, registry))
                     .run(*graphFrom("a = Op() pin root b = Op(a)"), options)));
  }

  PassRegistry registry;
  Timing timing;
};

} // namespace

TEST(AnalysisManagerTest, TellsModelsApart) {
  AnalysisManager analyses;
  auto count = [&](Graph &graph) {
    return llvm::cantFail(analyses.get<Census>(graph)).count;
  };
  std::unique_ptr<Graph> first = graphFrom("a = Op()");
  EXPECT_EQ(count(*first), 1U);
  EXPECT_EQ(count(*graphFrom("a = Op() b = Op()")), 2U);
  EXPECT_EQ(count(*graphFrom("a = Op() b = Op() c = Op()")), 3U);
  EXPECT_EQ(analyses.getCached<Census>(*first->clone()), nullptr);
  EXPECT_NE(analyses.getCached<Census>(*first), nullptr);
}

TEST(AnalysisManagerTest, KeepsAResultUntilItsGraphChanges) {
  std::unique_ptr<Graph> graph = graphFrom("a = Op() function f { b = Op() }");
  Graph &function = *graph->findFunction("f");
  AnalysisManager analyses;
  EXPECT_EQ(analyses.getCached<Census>(*graph), nullptr);
  const Census &outer = llvm::cantFail(analyses.get<Census>(*graph));
  const Census &inner = llvm::cantFail(analyses.get<Census>(function));

  function.addNode("Op");
  EXPECT_EQ(analyses.getCached<Census>(*graph), &outer);
  EXPECT_EQ(analyses.getCached<Census>(function), nullptr);
  EXPECT_EQ(inner.count, 1U);
  EXPECT_EQ(llvm::cantFail(analyses.get<Census>(function)).count, 2U);
}

TEST(AnalysisManagerTest, ANewGraphDoesNotInheritAResult) {
  std::unique_ptr<Graph> graph = graphFrom("function f { a = Op() }");
  AnalysisManager analyses;
  llvm::cantFail(analyses.get<Census>(*graph->findFunction("f")));
  graph->eraseFunctions([](const Graph &) { return true; });
  EXPECT_EQ(analyses.getCached<Census>(*graph->addFunction("f")), nullptr);
}

TEST(AnalysisManagerTest, ReportsAFailureEachTime) {
  Graph graph;
  AnalysisManager analyses;
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_TRUE(
        failsWith(analyses.get<Census>(graph).takeError(), {"nobody home"}));
  EXPECT_TRUE(failsWith(analyses.get<Circular>(graph).takeError(),
                        {"'circular' depends on itself"}));
}

TEST_F(TimingTest, SumsRunsAndChangesByName) {
  run("ask,idle,ask,idle,erase,ask");
  std::string rows;
  for (const Timing::Row &row : timing.rows())
    rows += row.name + ":" + std::to_string(row.runs) + ":" +
            std::to_string(row.changes.total()) + " ";
  EXPECT_EQ(rows, "census:2:0 ask:3:0 idle:2:0 erase:1:2 ");
  EXPECT_GE(timing.rows()[1].time, timing.rows()[0].time);
}

TEST_F(TimingTest, PrintsATableAndJson) {
  EXPECT_EQ(timing.measure("a \"phase\"", [] { return 7; }), 7);
  run("erase,ask");
  std::string text;
  llvm::raw_string_ostream os(text);
  timing.print(os);
  timing.printJson(os);
  for (StringRef fragment :
       {"census (analysis)\n", R"({"name": "a \"phase\"", "kind": "phase", )",
        R"("nodes_erased": 1, "edges_added": 0, "edges_removed": 1)"})
    EXPECT_TRUE(StringRef(text).contains(fragment)) << text;
}
