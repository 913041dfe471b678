#include "Instrumentation/InstrumentationTest.h"

#include <stdexcept>

using namespace espalier;

namespace {

using ExceptionTest = InstrumentationTest;

/// Cannot be computed while the graph has a node "dead".
struct TouchyAnalysis {
  static constexpr llvm::StringLiteral name = "touchy";
  static Expected<TouchyAnalysis> compute(Graph &graph, AnalysisManager &) {
    if (graph.findNode("dead"))
      throw std::logic_error("touched");
    return TouchyAnalysis();
  }
};

} // namespace

TEST_F(ExceptionTest, LeavesNoHalfBuiltNode) {
  addEdit([](Graph &on) {
    on.addNode("Switch", OutDataAnchor(on.addNode("Merge")));
    throw 42;
  });
  EXPECT_TRUE(failsWith(run("edit,prune", *graph),
                        {"pass 'edit': threw an exception"}));
  EXPECT_TRUE(matches(*graph, sample));
}

TEST_F(ExceptionTest, KeepsEarlierRewritesAndNamesTheNode) {
  registry.addNodePass("throw", "", [](Node node, PassContext &) {
    if (node.name() == "a")
      node.graph().addNode("NoOp", {}, "made");
    if (node.op() == "Neg")
      throw std::runtime_error("bad luck");
  });
  EXPECT_TRUE(
      failsWith(run("throw,forward", *graph),
                {"pass 'throw' at 'y' (Neg): threw an exception: bad luck"}));
  EXPECT_TRUE(graph->findNode("made"));
  EXPECT_FALSE(graph->findNode("b"));
}

TEST_F(ExceptionTest, AnAnalysisThatThrewCanBeAskedForAgain) {
  registry.addGraphPass("ask", "", [](Graph &, PassContext &context) {
    return context.analysis<TouchyAnalysis>().takeError();
  });
  AnalysisManager analyses;
  use("ask");
  EXPECT_TRUE(failsWith(pipeline.run(*graph, analyses), {"touched"}));
  use("prune,ask");
  EXPECT_TRUE(succeeds(pipeline.run(*graph, analyses)));
}
