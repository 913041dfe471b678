/// \file
/// The order in which passes see graphs and nodes, and when they stop.

#include "espalier/Pass/PassManager.h"
#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

class PassManagerTest : public ::testing::Test, public PassTester {
protected:
  PassManagerTest() {
    registry.addNodePass(
        "look", "", [this](Node node, PassContext &) { log += node.label(); });
    registry.addGraphPass("survey", "", [this](Graph &graph, PassContext &) {
      log += "[" + graph.name().str() + "]";
      return Error::success();
    });
    registry.addNodePass("erase-unread", "",
                         [](Node node, PassContext &) { node.erase(); });
    registry.addGraphPass("erase-one", "", [](Graph &graph, PassContext &) {
      if (graph.numNodes() > 0)
        (*graph.nodes().begin()).erase();
      return Error::success();
    });
  }

  /// What the passes logged.
  std::string trace(StringRef pipeline, StringRef text) {
    log.clear();
    EXPECT_TRUE(succeeds(run(pipeline, *graphFrom(text))));
    return log;
  }
  void addRenamer(StringRef name, StringRef from, StringRef to) {
    registry.addNodePass(name, "", [=](Node node, PassContext &) {
      if (node.op() == from)
        node.setOp(to);
    });
  }

  std::string log;
};

struct CountConstants final : NodePass {
  void run(Node, PassContext &) override { ++seen; }
  bool appliesTo(const OpInfo &op) const override {
    return op.traits.has(Trait::Constant);
  }
  Statistic seen{*this, "seen", ""};
};

struct WholeModelPass final : GraphPass {
  Error run(Graph &, PassContext &) override {
    ++runs;
    return Error::success();
  }
  bool runsOnNestedGraphs() const override { return false; }
  int runs = 0;
};

} // namespace

static constexpr llvm::StringLiteral nestedModel = R"(
  name main
  a = If() body then { name outer  b = If() body then { name inner  c = Op() } }
  function f { d = Op() }
)";

TEST_F(PassManagerTest, RunsOnEveryGraphInnermostFirst) {
  EXPECT_EQ(trace("survey,look", nestedModel), "[inner][outer][f][main]cbda");
}

TEST_F(PassManagerTest, APassMayAskForTheMainGraphAlone) {
  PassManager manager;
  auto &pass = manager.add<WholeModelPass>("whole");
  EXPECT_TRUE(succeeds(manager.run(*graphFrom(nestedModel))));
  EXPECT_EQ(pass.runs, 1);
}

TEST_F(PassManagerTest, AdjacentNodePassesShareAWalk) {
  StringRef text = "a = Op() b = Op()";
  EXPECT_EQ(trace("look,look,survey,look", text), "aabb[]ab");

  log.clear();
  RunOptions options;
  options.shareWalks = false;
  EXPECT_TRUE(succeeds(llvm::cantFail(PassManager::parse("look,look", registry))
                           .run(*graphFrom(text), options)));
  EXPECT_EQ(log, "abab");
}

TEST_F(PassManagerTest, RunsMoreNodePassesThanOneWalkHolds) {
  std::string pipeline = "look";
  for (int count = 1; count < 150; ++count)
    pipeline += ",look";
  EXPECT_EQ(trace(pipeline, "a = Op()"), std::string(150, 'a'));
}

TEST_F(PassManagerTest, ANodePassSeesOnlyItsOpsNewOnesIncluded) {
  PassManager manager;
  registry.addNodePass("grow", "", [](Node node, PassContext &context) {
    if (node.op() == "Seed")
      context.graph().addNode("Constant");
  });
  manager = llvm::cantFail(PassManager::parse("grow", registry));
  auto &pass = manager.add<CountConstants>("count");
  EXPECT_TRUE(succeeds(manager.run(*graphFrom("a = Const() b = Seed()"))));
  EXPECT_EQ(pass.seen.value(), 2U);
}

TEST_F(PassManagerTest, LaterPassesSkipAnErasedNode) {
  EXPECT_EQ(trace("erase-unread,look", "a = Op() b = Op() pin root"), "b");
}

TEST_F(PassManagerTest, AnEditQueuesTheNodesThatItTouched) {
  EXPECT_EQ(trace("look,erase-unread",
                  "a = Op() b = Op(a) c = Op(b) d = Op() pin root"),
            "abcdba");
}

TEST_F(PassManagerTest, AnUpdateQueuesTheReaders) {
  registry.addNodePass("infect", "", [](Node node, PassContext &) {
    if (node.operand(0) && node.operand(0).node().op() == "Sick")
      node.setOp("Sick");
  });
  EXPECT_TRUE(rewrites("infect", "a = Op(b) b = Op(c) c = Op(d) d = Sick()",
                       "a = Sick(b) b = Sick(c) c = Sick(d) d = Sick()"));
}

TEST_F(PassManagerTest, AHubIsNotRevisitedForEachStepOfACascade) {
  Graph graph;
  Node hub = graph.addNode("Op", {}, "!");
  hub.pin();
  Node last = hub;
  for (int count = 0; count < 1000; ++count)
    last = graph.addNode("Op", {last, hub});
  EXPECT_TRUE(succeeds(run("look,erase-unread", graph)));
  EXPECT_EQ(graph.numNodes(), 1U);
  EXPECT_LE(StringRef(log).count('!'), 3U);
}

TEST_F(PassManagerTest, NamesNodePassesThatUndoEachOther) {
  addRenamer("once", "Start", "Up");
  addRenamer("lower", "Up", "Down");
  addRenamer("raise", "Down", "Up");
  EXPECT_TRUE(rejects("once,lower,look,raise", "n = Start()",
                      {"do not settle in the main graph at 'n'",
                       "still changing it: 'lower', 'raise'"}));
}

TEST_F(PassManagerTest, StopsANodePassThatGrowsTheGraphForever) {
  registry.addNodePass("breed", "", [](Node node, PassContext &) {
    node.graph().addNode("Op");
  });
  EXPECT_TRUE(rejects("breed", "n = Op()", {"do not settle", "'breed'"}));
}

TEST_F(PassManagerTest, AFixpointEndsOnceEveryPassHasSeenTheResult) {
  StringRef text = "a = Op() b = Op()";
  EXPECT_EQ(trace("fixpoint(survey)", text), "[]");
  EXPECT_EQ(trace("fixpoint(erase-one,survey)", text), "[][]");
  EXPECT_TRUE(rewrites("fixpoint{max-rounds=3}(erase-one)", text, ""));
}

TEST_F(PassManagerTest, AFixpointSeesChangesInNestedGraphs) {
  EXPECT_TRUE(rewrites("fixpoint(erase-one)",
                       "function f { a = Op() b = Op() c = Op() }",
                       "function f {}"));
}

TEST_F(PassManagerTest, AFixpointThatIsNotReachedNamesTheCulprits) {
  EXPECT_TRUE(rejects("fixpoint{max-rounds=2}(survey,erase-one)",
                      "a = Op() b = Op() c = Op()",
                      {"no fixed point after 2 rounds; still changing the "
                       "graph: 'erase-one'"}));
}

TEST_F(PassManagerTest, DropsTheInputsOfErasedCaptures) {
  EXPECT_TRUE(rewrites("erase-unread",
                       "w = Const() n = If() pin root body b { c = capture w }",
                       "n = If() pin root body b {}"));
}

TEST_F(PassManagerTest, AFailureSaysWhereAndStopsThePipeline) {
  registry.addNodePass("fuss", "", [](Node node, PassContext &context) {
    context.warn("hm");
    if (node.name() == "d") {
      context.fail("first");
      context.fail("second");
      EXPECT_TRUE(context.shouldStop());
    }
  });
  EXPECT_EQ(llvm::toString(run("fuss,survey", *graphFrom(nestedModel))),
            "pass 'fuss' in function 'f' at 'd' (Op): first");
  EXPECT_EQ(log, "");
  ASSERT_EQ(warnings.size(), 3U);
  EXPECT_EQ(warnings[0],
            "pass 'fuss' in body 'then' of 'b' (If) at 'c' (Op): hm");
}
