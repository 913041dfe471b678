/// \file
/// Graphs on which a recursive or quadratic walk would not finish.

#include "BuiltinPassTest.h"

#include "espalier/IR/Text.h"
#include "espalier/Pass/PassManager.h"

using namespace espalier;

namespace {

class DeepGraphTest : public BuiltinPassTest {
protected:
  /// Without verifying after each step, which would take most of the time.
  Error runUnchecked(StringRef pipeline, Graph &graph) const {
    return llvm::cantFail(PassManager::parse(pipeline, registry)).run(graph);
  }

  static constexpr size_t length = 200'000;
};

} // namespace

TEST_F(DeepGraphTest, ALongChainWithAHub) {
  Graph graph;
  Node hub = graph.addNode("Data");
  Node last = hub;
  for (size_t count = 1; count <= length; ++count) {
    last = graph.addNode("Add", {last, hub}, std::to_string(count));
    if (count == length / 2)
      graph.addNode("NetOutput", {last});
  }
  EXPECT_TRUE(succeeds(runUnchecked("prune", graph)));
  EXPECT_EQ(graph.numNodes(), length / 2 + 2);
}

TEST_F(DeepGraphTest, ALongCascadeOfConstants) {
  Graph graph;
  Node last = graph.addNode("NoOp");
  for (size_t count = 0; count < length; ++count) {
    Node constant = graph.addNode("Const", {}, std::to_string(count));
    std::exchange(last, constant).inControl().add(constant);
  }
  EXPECT_TRUE(succeeds(runUnchecked("useless-control-out-remove", graph)));
  EXPECT_EQ(graph.numNodes(), 1U);
}

TEST_F(DeepGraphTest, TenThousandNestedBodies) {
  constexpr size_t depth = 10'000;
  Graph top;
  Graph *graph = &top;
  Node value = top.addNode("Const");
  for (size_t level = 0; level < depth; ++level) {
    Node owner = graph->addNode("If");
    graph->addNode("NetOutput", {owner});
    graph = &owner.addBody("then");
    value = graph->capture(value);
  }
  graph->addNode("NetOutput");

  std::unique_ptr<Graph> copy = graphFrom(toString(*top.clone()));
  ASSERT_EQ(copy->allGraphs().size(), depth + 1);
  // The innermost capture is dead, and so in turn is each one around it.
  EXPECT_TRUE(succeeds(run("prune", *copy)));
  EXPECT_EQ(copy->allMutations().nodesErased, depth + 1);
}
