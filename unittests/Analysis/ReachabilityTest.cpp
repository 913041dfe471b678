#include "espalier/Analysis/Reachability.h"

#include "TestGraphs.h"

#include "espalier/Testing/Testing.h"

using namespace espalier;

TEST(ReachabilityTest, StartsFromEveryOutputAndPin) {
  std::unique_ptr<Graph> graph = graphFrom(R"(
    x = Data() gate = NoOp() loop = Add(x, loop, ^gate) first = NetOutput(loop)
    w = Const() n = If() body then { c = capture w } second = NetOutput(^n)
    key = Const() init = Fill(key) pin root
    effect = Assign(x) hidden = _Sink(^effect)
  )");
  AnalysisManager analyses;
  const Reachability &result =
      llvm::cantFail(analyses.get<Reachability>(*graph));
  EXPECT_FALSE(result.isLive(graph->findNode("hidden")));

  std::string text;
  llvm::raw_string_ostream os(text);
  result.print(os);
  result.printJson(os);
  EXPECT_EQ(text, "9 nodes live, 1 dead\n  'effect' (Assign)\n"
                  R"({"live": ["x", "gate", "loop", "first", "w", "n", )"
                  R"("second", "key", "init"], "dead": ["effect"]})"
                  "\n");
}

TEST(ReachabilityTest, TheWalkStopsWhereItIsTold) {
  std::unique_ptr<Graph> graph = graphFrom(R"(
    a = Data() stop = Neg(a)
    b = Data() cut = Split(b)
    c = Data() known = Neg(c)
    last = Data()
    root = Op(stop, cut:1, known, last)
  )");
  NodeSet reached;
  reached.insert(graph->findNode("known"));
  std::vector<Node> order;
  walkBackwards(
      graph->findNode("root"), reached,
      [&](Node node) { return order.emplace_back(node).name() != "stop"; },
      [](OutDataAnchor value) { return value.index() == 0; });
  EXPECT_EQ(labelsOf(order), "root last stop");
  EXPECT_EQ(reached.size(), 4U);
}
