#include "Inspect/InspectTest.h"

#include "espalier/Inspect/Find.h"
#include "espalier/Inspect/Why.h"

using namespace espalier;

namespace {

class WhyTest : public InspectTest {
protected:
  Explanation explain(StringRef name, StringRef passes,
                      const RunOptions &options = {}) {
    graph = parse(model);
    PassManager manager = pipeline(passes);
    return llvm::cantFail(explainNode(llvm::cantFail(locateNode(*graph, name)),
                                      manager, options));
  }
  std::string why(StringRef name, StringRef passes) {
    return printed([&](raw_ostream &os) { explain(name, passes).print(os); });
  }

  StringRef model = R"(
    x = Data()
    idle = Data()
    long1 = Neg(x)
    long2 = Neg(long1)
    copy = Identity(long2)
    guard = Assert(x)
    dead = Tanh(x)
    unused = If(x) body then_branch {
      lost = Const() {value = int32[](1)}
      out = NetOutput(lost)
    }
    sum = Add(copy, x, ^guard)
    y = Custom(sum) pin fetch body inner {
      call = Call() {f = @used}
      out = NetOutput(call)
    }
    out = NetOutput(y)
    function used {
      deep = Const() {value = int32[](2)}
      out = NetOutput(deep)
    }
    function spare {
      orphan = Const() {value = int32[](3)}
      out = NetOutput(orphan)
    }
  )";
  std::unique_ptr<Graph> graph;
};

} // namespace

TEST_F(WhyTest, GivesTheShortestChain) {
  EXPECT_EQ(why("x", "prune"), "'x' (Data) stays:\n"
                               "              x    Data\n"
                               "  is read by  sum  Add\n"
                               "  is read by  y    Custom\n"
                               "  which is an output.\n");
  EXPECT_TRUE(has(why("guard", "prune"), {"must run before  sum"}));
}

TEST_F(WhyTest, TheChainIsOneOfTheResult) {
  EXPECT_EQ(explain("long2", "").chain.value().links.size(), 4U);
  EXPECT_EQ(explain("long2", "bypass-forwarding").chain.value().links.size(),
            3U);
}

TEST_F(WhyTest, LeavesFunctionsAndBodies) {
  EXPECT_TRUE(has(
      printed([&](raw_ostream &os) { explain("deep", "prune").printJson(os); }),
      {R"({"node": "call@inner@y", "op": "Call", "edge": "call"})",
       R"({"node": "y", "op": "Custom", "edge": "body"}], "root": "output")"}));
}

TEST_F(WhyTest, AnIdleInputStaysAsAnInput) {
  EXPECT_EQ(explain("idle", "prune").chain.value().root, Chain::Root::Input);
  EXPECT_TRUE(explain("idle", "prune{drop-inputs=true}").isRemoved);
}

TEST_F(WhyTest, SaysIfNothingKeepsANodeThatStays) {
  EXPECT_TRUE(has(why("dead", ""), {"stays", "no pass removes it"}));
  EXPECT_FALSE(explain("orphan", "prune").chain);
}

TEST_F(WhyTest, NamesThePassAndItsReason) {
  EXPECT_EQ(why("dead", "frames,prune"),
            "'dead' (Tanh) goes:\n"
            "  pass 'prune' removed 'dead' (Tanh): no output depends on it\n");
  EXPECT_TRUE(has(why("copy", "prune,bypass-forwarding"),
                  {"pass 'bypass-forwarding' replaced 'copy' (Identity) with "
                   "'long2'"}));
}

TEST_F(WhyTest, ANodeGoesWithItsOwnerOrFunction) {
  EXPECT_TRUE(has(why("lost", "prune"), {"goes", "removed 'unused' (If)"}));
  EXPECT_TRUE(has(why("orphan", "prune,remove-unused-functions"),
                  {"pass 'remove-unused-functions' removed 'orphan@spare'",
                   "nothing calls the function"}));
}

TEST_F(WhyTest, StopsOnceTheNodeIsGone) {
  explain("dead", "prune,bypass-forwarding");
  EXPECT_TRUE(graph->findNode("copy"));
}

TEST_F(WhyTest, WorksBesideOtherWatchers) {
  Remarks all;
  Explanation explanation = explain("unused", "prune", {{}, {&all}});
  ASSERT_EQ(explanation.remarks.size(), 1U);
  EXPECT_EQ(explanation.remarks.front().node, "unused");
  EXPECT_EQ(all.about("dead").size(), 1U);
}

TEST_F(WhyTest, PassesOnTheFailureOfAPass) {
  graph = parse("x = Data()");
  PassManager manager = pipeline("require-outputs");
  EXPECT_TRUE(failsWith(explainNode(graph->findNode("x"), manager).takeError(),
                        {"declares no outputs"}));
}

TEST_F(WhyTest, ShortensALongChain) {
  Graph line;
  Node first = line.addNode("Data", {}, "x");
  Node last = first;
  for (int count = 0; count < 100000; ++count)
    last = line.addNode("Neg", last.output());
  line.addNode("NetOutput", last.output());
  Explanation explanation{"x", "Data", false, {}, findChain(first)};
  EXPECT_TRUE(has(printed([&](raw_ostream &os) { explanation.print(os); }),
                  {"(99,962 more; --json lists all)"}));
}
