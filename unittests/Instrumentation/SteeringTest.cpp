/// \file
/// Skipping passes, keeping nodes, bisecting and cancelling.

#include "Instrumentation/InstrumentationTest.h"

#include "espalier/IR/Verifier.h"
#include "espalier/Instrumentation/Bisect.h"
#include "espalier/Instrumentation/Keep.h"
#include "espalier/Instrumentation/PassSelection.h"
#include "espalier/Instrumentation/Progress.h"

using namespace espalier;

namespace {

struct PassWithRules final : NodePass {
  void run(Node, PassContext &) override {}
  std::vector<StringRef> ruleNames() const override {
    return {"add-zero", "mul-one"};
  }

  Option<std::vector<std::string>> skip{*this, "skip", ""};
};

using SteeringTest = InstrumentationTest;

} // namespace

TEST_F(SteeringTest, SkipsByNameAliasOrPipeline) {
  registry.addPipeline("both", "", "forward,fixpoint(frames)");
  for (StringRef name : {"prune", "PrunePass"}) {
    use("both,fixpoint{max-rounds=3}(PrunePass{drop-inputs=true})");
    SkipPasses skip;
    auto runs = [&](const Pass &pass) { return skip.shouldRun(pass); };
    EXPECT_EQ(pipeline.toExpandedString(),
              "forward,fixpoint(frames),"
              "fixpoint{max-rounds=3}(prune{drop-inputs=true})");
    EXPECT_TRUE(succeeds(skip.add(pipeline, registry, name)));
    EXPECT_EQ(pipeline.toExpandedString(runs), "forward,fixpoint(frames)");
    EXPECT_TRUE(succeeds(skip.add(pipeline, registry, "both")));
    EXPECT_TRUE(succeeds(runWith(skip)));
    EXPECT_TRUE(matches(*graph, sample));
  }
}

TEST_F(SteeringTest, SkipsRules) {
  registry.add<PassWithRules>("rules", "");
  use("rules{skip=add-zero},prune,rules");
  SkipPasses skip;
  EXPECT_TRUE(succeeds(skip.add(pipeline, registry, "mul-one")));
  EXPECT_EQ(pipeline.toString(),
            "rules{skip=add-zero,mul-one},prune,rules{skip=mul-one}");
  EXPECT_TRUE(failsWith(skip.add(pipeline, registry, "add-zer"),
                        {"no pass or rule", "did you mean 'add-zero'"}));
}

TEST_F(SteeringTest, RefusesNamesThatAreNotInThePipeline) {
  use("prune");
  EXPECT_TRUE(failsWith(selectPasses(pipeline, registry, {"prun"}).takeError(),
                        {"no pass 'prun'; did you mean 'prune'?"}));
  EXPECT_TRUE(
      failsWith(selectPasses(pipeline, registry, {"frames"}).takeError(),
                {"'frames' is not in the pipeline"}));
}

TEST_F(SteeringTest, KeepsNodesInAnyGraph) {
  graph =
      graphFrom(sample.str() + "function f { k = Const() o = NetOutput() }");
  EXPECT_TRUE(failsWith(keepNodes(*graph, {"a", "daed", "nowhere"}),
                        {"did you mean 'dead'", "'nowhere'"}));
  EXPECT_FALSE(graph->findNode("a").isPinned());

  EXPECT_TRUE(succeeds(keepNodes(*graph, {"a", "dead", "k"})));
  EXPECT_TRUE(succeeds(run("forward,prune", *graph)));
  EXPECT_TRUE(matches(*graph, R"(
    x = Data()
    a = Identity(x) pin root
    y = Neg(a) pin fetch
    dead = Tanh(x) pin root
    out = NetOutput(y)
    function f { k = Const() pin root o = NetOutput() }
  )"));
}

TEST_F(SteeringTest, BisectsOverSingleRewrites) {
  auto outcome = [&](uint64_t limit) {
    graph = graphFrom(sample);
    Bisect bisect(limit);
    EXPECT_TRUE(succeeds(runWith(bisect, "fixpoint(frames,forward,prune)")));
    EXPECT_EQ(bisect.numRewrites(), std::min<uint64_t>(limit, 3));
    return std::to_string(graph->numNodes()) + ": " + bisect.summary();
  };
  EXPECT_EQ(outcome(0), "7: stopped after 0 rewrites");
  EXPECT_EQ(outcome(1), "6: stopped after 1 rewrite; the last: pass 'forward' "
                        "replaced 'a' (Identity) with 'x': it only forwards");
  EXPECT_EQ(outcome(2), "5: stopped after 2 rewrites; the last: pass 'forward' "
                        "replaced 'b' (Identity) with 'x': it only forwards");
  EXPECT_EQ(outcome(9), "3: 3 rewrites in all; the last: pass 'prune' removed "
                        "'dead' (Tanh): no output depends on it (and 1 more)");
}

TEST_F(SteeringTest, CancelsInTheMiddleOfAWalk) {
  Node last = graph->findNode("x");
  for (int count = 0; count < 10000; ++count)
    last = graph->addNode("Identity", OutDataAnchor(last));
  Cancellation cancellation;
  ProgressCallback progress([&](const Progress &now) {
    if (now.done > now.total / 2)
      cancellation.cancel();
  });
  use("forward,prune");
  EXPECT_TRUE(failsWith(
      pipeline.run(*graph, {.instrumentations = {&progress, &cancellation}}),
      {"cancelled at pass 'forward'"}));
  EXPECT_TRUE(cancellation.isCancelled());
  EXPECT_FALSE(graph->findNode("a"));
  EXPECT_FALSE(last.isErased());
  EXPECT_TRUE(succeeds(verify(*graph)));
}
