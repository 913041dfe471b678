#include "IR/GraphFixture.h"

using namespace espalier;

using NestingTest = GraphFixture;

TEST_F(NestingTest, ACaptureIsAnInputOfTheOwner) {
  load("p = Data() w = Const() n = If(p)");
  Graph &body = node("n").addBody("then");
  Node inner = body.capture(node("w"), "w");
  EXPECT_EQ(body.owner(), node("n"));
  EXPECT_EQ(body.parent(), graph.get());
  EXPECT_EQ(describe(body), "body 'then' of 'n' (If)");
  EXPECT_EQ(inner.capturedInput(), node("n").input(1));
  EXPECT_FALSE(node("w").capturedInput());
  EXPECT_TRUE(refuses(Refusal::StillRead, [&] { return node("w").erase(); }));

  node("n").addInput(node("p"));
  EXPECT_EQ(labelsOf(node("n").operands()), "p p w");
  node("n").removeInput(0);
  EXPECT_EQ(inner.capturedInput().source(), node("w").output());
}

TEST_F(NestingTest, EditsReachIntoBodies) {
  load("x = Data() i = Identity(x) n = If() body then { c = capture i }");
  EXPECT_TRUE(node("i").bypass());
  EXPECT_TRUE(becomes("x = Data() n = If() body then { c = capture x }"));
}

TEST_F(NestingTest, TrimsCapturesThatNoBodyHas) {
  load(R"(a = Data() b = Data() c = Data()
          n = If(a) body then { x = capture a  y = capture b }
                    body else { z = capture c })");
  SmallVector<Graph *, 2> bodies = node("n").bodies();
  bodies[0]->findNode("x").erase();
  bodies[1]->addCopyOf(bodies[1]->findNode("z"), "twin");
  node("n").trimCaptures();
  EXPECT_EQ(labelsOf(node("n").operands()), "a b c");
  EXPECT_TRUE(becomes(R"(a = Data() b = Data() c = Data()
    n = If(a) body then { y = capture b }
              body else { z = capture c  twin = capture c })"));
}

TEST_F(NestingTest, CopiesANodeIntoItsOwnBody) {
  load("n = If() body then { c = Const() }");
  node("n").bodies()[0]->addCopyOf(node("n"));
  EXPECT_TRUE(becomes(
      "n = If() body then { c = Const() n = If() body then { c = Const() } }"));
}

TEST_F(NestingTest, CountsTheMutationsOfBodiesThatAreGone) {
  load("n = If() body then { m = If() body then { c = Const() } }");
  node("n").bodies()[0]->addNode("Const");
  EXPECT_EQ(graph->revision(), 0U);
  EXPECT_TRUE(node("n").erase());
  EXPECT_EQ(graph->allGraphs().size(), 1U);
  EXPECT_EQ(graph->allMutations(), (MutationCounts{1, 4, 0, 0, 0}));
}

TEST_F(NestingTest, FunctionsBelongToTheMainGraph) {
  Graph *f = graph->addFunction("f");
  Graph *g = graph->addFunction("g");
  EXPECT_EQ(graph->addFunction("f"), nullptr);
  EXPECT_TRUE(f->isFunction());
  EXPECT_EQ(describe(*f), "function 'f'");
  EXPECT_EQ(f->findFunction("g"), g);

  Graph &inner = f->addNode("If").addBody("then");
  Graph &body = graph->addNode("If").addBody("then");
  EXPECT_EQ(graph->allGraphs(),
            (std::vector<Graph *>{graph.get(), &body, f, g, &inner}));

  uint64_t serial = f->serial();
  g->setExported(true);
  graph->eraseFunctions([](const Graph &one) { return !one.isExported(); });
  EXPECT_EQ(graph->functions(), std::vector{g});
  EXPECT_EQ(graph->findFunction("f"), nullptr);
  EXPECT_NE(graph->addFunction("f")->serial(), serial);
}
