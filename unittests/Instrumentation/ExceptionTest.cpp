#include "Instrumentation/InstrumentationTest.h"

#include "espalier/Rewrite/PatternPass.h"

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

TEST_F(ExceptionTest, NorDoesAPassThatReportsItsFailure) {
  registry.addGraphPass("return", "", [](Graph &on, PassContext &) {
    on.addNode("Merge");
    return makeError("no");
  });
  registry.addNodePass("fail", "", [](Node node, PassContext &context) {
    node.graph().addNode("Switch", OutDataAnchor(node));
    context.fail("no");
  });
  addPatternPass(registry, "rule", "", "Neg", [](Rewriter &rewriter) {
    rewriter.root().graph().addNode("Merge");
    throw std::bad_alloc();
  });
  for (std::string name : {"return", "fail", "rule"}) {
    EXPECT_TRUE(failsWith(run("fixpoint(" + name + ",prune)", *graph),
                          {"pass '" + name + "'"}));
    EXPECT_TRUE(matches(*graph, sample)) << name;
  }
}

TEST_F(ExceptionTest, ABodyIsLeftSoundAndIsNamed) {
  constexpr StringRef nested =
      "w = Data() n = If() body b { c = capture w y = Neg(c) }";
  graph = graphFrom(nested);
  registry.addNodePass("throw", "", [](Node node, PassContext &) {
    if (node.op() != "Neg")
      return;
    node.graph().addNode("Switch", node.operand(0));
    throw 42;
  });
  EXPECT_TRUE(
      failsWith(run("throw", *graph), {"pass 'throw' in body 'b' of 'n'"}));
  EXPECT_TRUE(matches(*graph, nested));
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
