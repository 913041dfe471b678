#include "IR/GraphFixture.h"

#include "espalier/IR/NodeSet.h"

using namespace espalier;

namespace {

class EditTest : public GraphFixture {
protected:
  EditResult eraseAll(ArrayRef<StringRef> names) {
    NodeSet doomed;
    for (StringRef name : names)
      doomed.insert(node(name));
    return graph->erase(doomed);
  }

  /// Both are about the node called "n".
  ::testing::AssertionResult bypasses(StringRef before, StringRef after,
                                      ArrayRef<unsigned> forwarded = {}) {
    load(before);
    if (EditResult result = node("n").bypass(forwarded); !result)
      return ::testing::AssertionFailure() << result.reason().str();
    return becomes(after);
  }
  ::testing::AssertionResult refusesBypass(Refusal why, StringRef text,
                                           ArrayRef<unsigned> forwarded = {}) {
    load(text);
    graph->setOpSet(OpSet::builtin().define("Touchy", Trait::NoControlInputs));
    return refuses(why, [&] { return node("n").bypass(forwarded); });
  }
};

struct EventLog final : GraphListener {
  void nodeAdded(Node node) override { log += " +" + node.label(); }
  void nodeUpdated(Node node) override { log += " ~" + node.label(); }
  void nodeErasing(Node node) override { log += " -" + node.label(); }
  void edgeAdded(Node from, Node to) override {
    log += " +" + from.label() + ">" + to.label();
  }
  void edgeRemoved(Node from, Node to) override {
    log += " -" + from.label() + ">" + to.label();
  }

  std::string log;
};

} // namespace

TEST_F(EditTest, EraseRelinksNothing) {
  load("a = Data() b = NoOp() n = Op(a, n, ^b, ^n) c = NoOp(^n)");
  Node erased = node("n");
  EXPECT_TRUE(erased.erase());
  EXPECT_TRUE(erased.isErased());
  EXPECT_TRUE(becomes("a = Data() b = NoOp() c = NoOp()"));
}

TEST_F(EditTest, EraseRefusesWhatIsReadOrPinned) {
  load("a = Data() b = Neg(a) pin fetch  free = Data()");
  EXPECT_TRUE(refuses(Refusal::StillRead, [&] { return node("a").erase(); }));
  EXPECT_TRUE(refuses(Refusal::Pinned, [&] { return node("b").erase(); }));
  EXPECT_TRUE(
      refuses(Refusal::StillRead, [&] { return eraseAll({"free", "a"}); }));
  EXPECT_TRUE(refuses(Refusal::Pinned, [&] { return eraseAll({"a", "b"}); }));
}

TEST_F(EditTest, ErasesACycleAtOnce) {
  load("x = Data() a = Add(x, b) b = Neg(a, ^a, ^x) c = NoOp(^b, ^x)");
  EXPECT_TRUE(eraseAll({"a", "b"}));
  EXPECT_TRUE(becomes("x = Data() c = NoOp(^x)"));
  EXPECT_EQ(graph->mutations(), (MutationCounts{0, 2, 0, 6, 0}));
}

TEST_F(EditTest, ReplaceUsesSparesTheReplacementAndControlEdges) {
  load("x = Data() cast = Neg(x) a = Add(x, x, ^x)");
  EXPECT_TRUE(node("x").output().replaceUses(node("cast")));
  EXPECT_TRUE(becomes("x = Data() cast = Neg(x) a = Add(cast, cast, ^x)"));
  EXPECT_TRUE(refuses(Refusal::NothingToForward,
                      [&] { return node("x").output().replaceUses({}); }));
}

TEST_F(EditTest, ReplaceUsesLeavesAFetchAtTheOutput) {
  load("x = Data() y = Identity(x) pin fetch z = Neg(y) o = NetOutput(y, z)");
  EXPECT_TRUE(node("y").output().replaceUses(node("x")));
  EXPECT_TRUE(becomes(
      "x = Data() y = Identity(x) pin fetch z = Neg(x) o = NetOutput(y, z)"));
}

TEST_F(EditTest, APinnedNodeIsReplacedByTakingItsIdentity) {
  load("y = Slow() -> (v: int8) pin fetch  n = Fast()  o = NetOutput(y)");
  Node old = node("y");
  Node fresh = node("n");
  EXPECT_TRUE(
      refuses(Refusal::Pinned, [&] { return old.takeIdentityOf(fresh); }));
  EXPECT_TRUE(fresh.takeIdentityOf(old));
  EXPECT_TRUE(old.output().replaceUses(fresh));
  EXPECT_TRUE(old.erase());
  EXPECT_TRUE(becomes("y = Fast() -> (v: int8) pin fetch  o = NetOutput(y)"));
}

TEST_F(EditTest, BypassKeepsThePortThatWasRead) {
  EXPECT_TRUE(bypasses("x = Data() s = Switch(x, x) n = Identity(s:1) "
                       "y = Neg(n)",
                       "x = Data() s = Switch(x, x) y = Neg(s:1)"));
}

TEST_F(EditTest, BypassKeepsTheOrderOfExecution) {
  EXPECT_TRUE(bypasses(
      "x = Data() g = NoOp() n = Identity(x, ^g) y = Neg(n) z = NoOp(^n)",
      "x = Data() g = NoOp() y = Neg(x, ^g) z = NoOp(^x, ^g)"));
  EXPECT_TRUE(bypasses(
      "a = Data() b = Data() n = IdentityN(a, b) y = Neg(n) z = Neg(n:1)",
      "a = Data() b = Data() y = Neg(a, ^b) z = Neg(b, ^a)"));
}

TEST_F(EditTest, BypassForwardsOneInputToSeveralOutputs) {
  EXPECT_TRUE(bypasses("c = Const() x = Data() n = Op(c, x) y = Add(n, n:1)",
                       "c = Const() x = Data() y = Add(x, x)", {1, 1}));
}

TEST_F(EditTest, BypassAddsNoOrderWhereTheOpSetHasNone) {
  EXPECT_TRUE(
      bypasses("opset values 1 a = Data() b = Data() n = Op(a, b) y = Neg(n)",
               "opset values 1 a = Data() b = Data() y = Neg(a)"));
}

TEST_F(EditTest, BypassRefusesWhatItCannotKeep) {
  EXPECT_TRUE(
      refusesBypass(Refusal::Pinned, "x = Data() n = Identity(x) pin root"));
  EXPECT_TRUE(refusesBypass(Refusal::ControlFlow, "x = Data() n = Enter(x)"));
  EXPECT_TRUE(refusesBypass(Refusal::NothingToForward,
                            "x = Data() n = Split(x) a = Add(n, n:1)"));
  EXPECT_TRUE(refusesBypass(Refusal::NothingToForward,
                            "x = Data() n = Identity(x) a = Neg(n)", {5}));
  EXPECT_TRUE(
      refusesBypass(Refusal::NothingToForward, "n = Identity(n) a = Neg(n)"));
  EXPECT_TRUE(refusesBypass(
      Refusal::WouldLoseBranch,
      "x = Data() s = Switch(x, x) n = Identity(s:1) c = Const(^n)"));
  EXPECT_TRUE(refusesBypass(
      Refusal::WouldOrderMerge,
      "x = Data() g = NoOp() n = Identity(x, ^g) m = Merge(n, x)"));
  EXPECT_TRUE(
      refusesBypass(Refusal::NoControlInputs,
                    "x = Data() g = NoOp() n = Identity(x, ^g) t = Touchy(n)"));
}

TEST_F(EditTest, ReportsEachMutation) {
  load("a = Data() b = Data()");
  EventLog events;
  graph->addListener(events);
  Node n = graph->addNode("Neg", {node("a")}, "n");
  n.input(0).connect(node("b"));
  n.outControl().add(node("a"));
  n.setAttr("k", 1);
  n.erase();
  graph->removeListener(events);
  node("a").pin();
  EXPECT_EQ(events.log, " +n +a>n -a>n +b>n +n>a ~n -n -b>n -n>a");
  EXPECT_EQ(graph->mutations(), (MutationCounts{1, 1, 3, 3, 2}));
}

TEST_F(EditTest, ReportsOnlyTheBorderOfAnErasedRegion) {
  load("x = Data() a = Neg(x) b = Neg(a) c = NoOp(^b)");
  EventLog events;
  graph->addListener(events);
  eraseAll({"a", "b"});
  graph->removeListener(events);
  EXPECT_EQ(events.log, " -a -b -x>a -b>c");
}

TEST_F(EditTest, AnEditThatChangesNothingIsNoMutation) {
  load(R"(x = Data() n = Neg(x, ^x) -> (v: int8) {k = nan} on "d" pin root)");
  Node n = node("n");
  n.setOp("Neg");
  n.setAttr("k", n.attr("k"));
  n.removeAttr("absent");
  n.setDevice("d");
  n.pin();
  n.unpin(Pin::Feed);
  n.setNumOutputs(1);
  n.takeIdentityOf(n);
  n.input(0).connect(node("x"));
  n.inControl().add(node("x"));
  n.output().setName("v");
  n.output().setType({ElementType::Int8, Shape()});
  graph->setCut(false);
  EXPECT_EQ(graph->revision(), 0U);
}

TEST_F(EditTest, MarksWhatAWriterMayNoLongerCopy) {
  load("a = Data() b = Neg(a) c = NoOp(^a) d = Neg(b)");
  node("a").setName("x");
  node("d").setDevice("gpu");
  EXPECT_EQ(node("x").staleParts(), StaleParts(Stale::Name));
  EXPECT_EQ(node("b").staleParts(), StaleParts(Stale::Inputs));
  EXPECT_EQ(node("c").staleParts(), StaleParts(Stale::Inputs));
  EXPECT_EQ(node("d").staleParts(), StaleParts(Stale::Device));
}
