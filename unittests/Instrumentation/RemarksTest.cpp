#include "Instrumentation/InstrumentationTest.h"

#include "espalier/Instrumentation/Remarks.h"

using namespace espalier;

namespace {

class RemarksTest : public InstrumentationTest {
protected:
  std::string linesOf(StringRef passes) {
    EXPECT_TRUE(succeeds(runWith(remarks, passes)));
    std::string lines;
    for (const Remark &remark : remarks.all())
      lines += toString(remark) + "\n";
    return lines;
  }

  Remarks remarks;
};

/// Works on the whole model from the main graph.
struct EmptyFunctions final : GraphPass {
  Error run(Graph &graph, PassContext &context) override {
    Node inner = graph.findFunction("f")->findNode("k");
    if (context.rewrite(inner, "nothing calls it") && inner.erase())
      graph.eraseFunctions([](const Graph &) { return true; });
    return Error::success();
  }
  bool runsOnNestedGraphs() const override { return false; }
};

struct ChangeLog final : Instrumentation {
  bool watchesRewrites() const override { return true; }
  void afterRewrite(const RewriteRecord &record) override {
    changes.push_back(record.changes);
  }

  std::vector<MutationCounts> changes;
};

} // namespace

TEST_F(RemarksTest, SayWhoRemovedWhatAndWhy) {
  EXPECT_EQ(
      linesOf("forward,prune"),
      "pass 'forward' replaced 'a' (Identity) with 'x': it only forwards\n"
      "pass 'forward' replaced 'b' (Identity) with 'x': it only forwards\n"
      "pass 'prune' removed 'dead' (Tanh): no output depends on it\n"
      "pass 'prune' removed 'deader' (Tanh): no output depends on it\n");
  std::vector<Remark> found = remarks.about("b");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].kind, Remark::Kind::Replaced);
  EXPECT_EQ(found[0].replacement, "x");
  EXPECT_TRUE(remarks.about("y").empty());
}

TEST_F(RemarksTest, CreditThePassThatTookTheReadersAway) {
  graph = graphFrom("x = Data() n = Neg(x) -> (value) out = NetOutput(n)");
  addEdit([](Graph &on) {
    on.findNode("n").output().replaceUses(on.findNode("x"));
  });
  EXPECT_EQ(linesOf("edit,prune"),
            "pass 'edit' replaced 'n' (Neg) with 'x'\n"
            "pass 'prune' removed 'n' (Neg): no output depends on it\n");
  EXPECT_EQ(remarks.about("value").size(), 2U);
}

TEST_F(RemarksTest, UseTheNameThatAReplacementTookOver) {
  registry.addNodePass("lower", "", [](Node node, PassContext &) {
    if (node.op() != "Neg")
      return;
    Node fresh = node.graph().addNode("Relu", node.operand(0));
    fresh.takeIdentityOf(node);
    node.output().replaceUses(fresh);
    node.erase();
  });
  EXPECT_EQ(linesOf("lower"), "pass 'lower' replaced 'y' (Neg) with 'y'\n");
}

TEST_F(RemarksTest, MentionRewritesThatRemoveNothing) {
  addEdit([](Graph &on) { on.findNode("a").setDevice("gpu"); });
  registry.addNodePass("place", "", [](Node node, PassContext &) {
    if (node.name() == "b")
      node.setDevice("gpu");
  });
  EXPECT_EQ(linesOf("edit,place"),
            "pass 'edit' changed the graph\npass 'place' changed 'b'\n");
}

TEST_F(RemarksTest, NameAFunctionThatIsGoneByThen) {
  graph = graphFrom("function f { k = Const() }");
  registry.add<EmptyFunctions>("empty", "");
  EXPECT_EQ(linesOf("empty"), "pass 'empty' removed 'k' (Const) in function "
                              "'f': nothing calls it\n");
}

TEST_F(RemarksTest, ARecordCountsTheChangesToEveryGraph) {
  graph = graphFrom("function f { k = Const() x = Data() n = Neg(x) }");
  registry.add<EmptyFunctions>("empty", "");
  MutationCounts before = graph->allMutations();
  ChangeLog log;
  EXPECT_TRUE(succeeds(runWith(log, "empty")));
  ASSERT_EQ(log.changes.size(), 1U);
  EXPECT_EQ(log.changes.front().nodesErased, 3U);
  EXPECT_EQ(log.changes.front(), graph->allMutations() - before);
}
