#include "espalier/Rewrite/Cut.h"

#include "TestGraphs.h"

#include "espalier/Formats/Model.h"
#include "espalier/IR/Text.h"
#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

class CutTest : public ::testing::Test {
protected:
  ::testing::AssertionResult cuts(const Interface &interface, StringRef before,
                                  StringRef after) {
    ::testing::AssertionResult applied = succeeds(apply(interface, before));
    return applied ? matches(*graph, after) : applied;
  }
  /// Also checks that the graph is as it was.
  ::testing::AssertionResult refuses(const Interface &interface, StringRef text,
                                     ArrayRef<StringRef> fragments) {
    ::testing::AssertionResult failed =
        failsWith(apply(interface, text), fragments);
    EXPECT_EQ(graph->revision(), 0U);
    return failed;
  }
  Error apply(const Interface &interface, StringRef text) {
    graph = graphFrom(text, [](StringRef name, int64_t version) {
      std::optional<OpSet> found = findOpSet(name, version);
      return found ? found : findValueOpSet(name, version);
    });
    notes.clear();
    return applyInterface(*graph, interface,
                          [&](StringRef note) { notes += note; });
  }

  std::unique_ptr<Graph> graph;
  std::string notes;
};

} // namespace

TEST_F(CutTest, FetchesReplaceAllOutputsInTheOrderGiven) {
  EXPECT_TRUE(cuts({.fetches = {"s:1", "x", "s:1"}, .targets = {"init"}}, R"(
    x = Data() s = Split(x) -> 2 old = Neg(x) pin fetch init = NoOp()
    out = NetOutput(old, ^x) more = NetOutput(s)
  )",
                   R"(
    cut
    x = Data() pin fetch s = Split(x) pin fetch old = Neg(x)
    init = NoOp() pin fetch out = NetOutput(s:1, x, s:1, ^init)
  )"));
}

TEST_F(CutTest, AFeedTakesItsProducersNameAndType) {
  EXPECT_TRUE(cuts({.feeds = {"m"}}, R"(
    x = Data() m = Neg(x) -> (_: int8[2]) y = Add(m, m) out = NetOutput(y)
  )",
                   R"(
    x = Data() m_unfed = Neg(x) -> (_: int8[2]) y = Add(m, m) out = NetOutput(y)
    m = Data() {dtype = int8, shape = shape[2]} pin feed
  )"));
  EXPECT_EQ(notes, "");
}

TEST_F(CutTest, AProducerThatIsStillNeededKeepsItsName) {
  EXPECT_TRUE(cuts({.feeds = {"s"}},
                   "s = Split() y = Add(s, s:1) out = NetOutput(y)",
                   "s = Split() y = Add(s_0, s:1) out = NetOutput(y) "
                   "s_0 = Data() pin feed"));
  EXPECT_EQ(notes, "the feed 's' is now the input 's_0'");
  EXPECT_TRUE(
      cuts({.feeds = {"n"}}, "n = Op() n_0 = Neg(n, ^n)",
           "n = Op() n_0 = Neg(n_0_fed, ^n) n_0_fed = Data() pin feed"));
}

TEST_F(CutTest, FeedsSeveralOutputsOfOneNode) {
  EXPECT_TRUE(cuts({.feeds = {"s:0", "s:1"}}, "s = Split() y = Add(s, s:1)",
                   "s_unfed = Split() -> 2 y = Add(s, s_1) "
                   "s = Data() pin feed s_1 = Data() pin feed"));
}

TEST_F(CutTest, AnInputIsFedAsItIs) {
  EXPECT_TRUE(cuts({.feeds = {"a", "b=unknown[n]"}},
                   "a = Data() b = Data() {dtype = bool}",
                   "a = Data() pin feed "
                   "b = Data() {dtype = bool, shape = shape[n]} pin feed"));
}

TEST_F(CutTest, AFedFetchPassesStraightThrough) {
  EXPECT_TRUE(cuts({.feeds = {"m:0"}, .fetches = {"m"}}, "m = Op()",
                   "cut m_unfed = Op() NetOutput = NetOutput(m) "
                   "m = Data() pin feed pin fetch"));
}

TEST_F(CutTest, AFetchMayGiveAType) {
  EXPECT_TRUE(cuts({.fetches = {"m=int8[3]"}}, "m = Op()",
                   "cut m = Op() -> (_: int8[3]) pin fetch "
                   "NetOutput = NetOutput(m)"));
}

TEST_F(CutTest, AFeedReachesIntoBodies) {
  EXPECT_TRUE(cuts({.feeds = {"w"}},
                   "w = Const() n = If() body b { c = capture w }",
                   "w_unfed = Const() n = If() body b { c = capture w } "
                   "w = Data() pin feed"));
}

TEST_F(CutTest, ANamedValueMovesToTheNewInput) {
  ASSERT_TRUE(succeeds(apply({.feeds = {"v"}}, R"(
    opset values 1  n = Op() -> (v)  y = Neg(n) -> (y))")));
  OutDataAnchor fed = graph->findNode("y").operand(0);
  EXPECT_TRUE(fed.node().is(Trait::Input));
  EXPECT_EQ(fed.name(), "v");
  EXPECT_EQ(graph->findNode("n").output().name(), "");
}

TEST_F(CutTest, ABadNameChangesNothing) {
  EXPECT_TRUE(refuses({{"m"}, {"m", "nn"}, {"other"}}, "m = Op()",
                      {"'nn'", "'other'"}));
}

TEST_F(CutTest, ANetOutputCannotBeNamed) {
  StringRef text = "x = Data() a = NetOutput(x) b = NetOutput(x) -> 1";
  EXPECT_TRUE(refuses({{"b"}, {"b"}, {"a"}}, text,
                      {"feed: 'b' (NetOutput) only gathers the outputs",
                       "fetch: 'b'", "target: 'a'"}));
}

TEST_F(CutTest, RefusesAFeedInALoopThatStillRuns) {
  for (const char *feed : {"less", "in/exit", "switch"})
    EXPECT_TRUE(
        refuses({.feeds = {feed}}, nestedLoops, {"is inside frame 'outer'"}));
  EXPECT_TRUE(succeeds(apply({.feeds = {"exit"}}, nestedLoops)));
  EXPECT_TRUE(succeeds(
      apply({.feeds = {"switch:1"}, .fetches = {"in/exit"}}, nestedLoops)));
}

TEST_F(CutTest, MayCutAwayMalformedFrames) {
  EXPECT_TRUE(
      succeeds(apply({.feeds = {"e"}}, "x = Data() e = Exit(x) y = Neg(e)")));
}

TEST_F(CutTest, TensorFlowFeedsEachGetTheirOwnType) {
  EXPECT_TRUE(cuts({.feeds = {"p", "v"}, .fetches = {"s:1"}}, R"(
    opset tensorflow 1000
    c = Const() {value = float32[2]}
    v = PlaceholderWithDefault(c) {dtype = float32, shape = shape[?]}
    p = Less(c, c) {T = float32}
    s = Switch(v, p) {T = float32}
  )",
                   R"(
    opset tensorflow 1000
    cut
    c = Const() {value = float32[2]}
    v_unfed = PlaceholderWithDefault(c) {dtype = float32, shape = shape[?]}
    p_unfed = Less(c, c) {T = float32}
    s = Switch(v, p) {T = float32} pin fetch
    NetOutput = NetOutput(s:1)
    p = Placeholder() {dtype = bool, shape = shape[2]} pin feed
    v = Placeholder() {dtype = float32, shape = shape[?]} pin feed
  )"));
}

TEST_F(CutTest, TensorFlowAsksForATypeThatItCannotTell) {
  StringRef text = "opset tensorflow 1000 n = Custom() y = Neg(n) {T = int32}";
  EXPECT_TRUE(
      refuses({.feeds = {"n"}}, text,
              {"type of 'n' is not known", "--feed 'n=float32[batch,128]'"}));
  EXPECT_TRUE(refuses({.fetches = {"y:1"}}, text, {"has no output 1"}));
  ASSERT_TRUE(succeeds(apply({{"n=int32[4]"}, {"n:3", "y"}, {}}, text)));
  EXPECT_EQ(toString(graph->findNode("n_0").output().type()), "int32[4]");
}
