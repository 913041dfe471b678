#include "Rewrite/RuleTest.h"

#include "espalier/Instrumentation/PassSelection.h"
#include "espalier/Pass/PassManager.h"

using namespace espalier;

namespace {

class PatternPassTest : public RuleTest {
protected:
  PatternPassTest() {
    registry.add("both", "Two rules", [] {
      auto pass = std::make_unique<PatternPass>();
      pass->addRule("times-one", "x * 1 is x", Trait::Commutative, timesOne);
      pass->addRule("fuse", "One kernel", "Add|AddV2", fuse);
      return pass;
    });
  }

  /// Runs "both", and returns how often each rule applied.
  std::vector<uint64_t> count(StringRef pipeline,
                              const RunOptions &options = {}) {
    PassManager manager =
        llvm::cantFail(PassManager::parse(pipeline, registry));
    EXPECT_TRUE(succeeds(manager.run(*graph, options)));
    std::vector<uint64_t> counts;
    for (const Statistic *statistic : manager.passes()[0]->statistics())
      counts.push_back(statistic->value());
    return counts;
  }

  std::unique_ptr<Graph> graph = graphFrom(R"(
    x = Data()
    one = Const() {value = float32[](1)}
    y = Add(same, x)
    m = MatMul(x, x)
    same = Mul(m, one)
    z = Mul(y, one)
    out = NetOutput(z)
  )");
};

struct RuleWatcher : Instrumentation {
  bool watchesRewrites() const override { return true; }
  bool allowRewrite(const Pass &) override { return seen.size() < limit; }
  void afterRewrite(const RewriteRecord &record) override {
    seen.push_back(record);
  }

  size_t limit = 100;
  std::vector<RewriteRecord> seen;
};

} // namespace

TEST_F(PatternPassTest, CountsRulesAndRevisitsWhatTheyTouch) {
  EXPECT_EQ(count("both"), (std::vector<uint64_t>{2, 1}));
  EXPECT_TRUE(
      matches(*graph, "x = Data() out = NetOutput(y) y = Dense(x, x, x)"));
}

TEST_F(PatternPassTest, SkipsRulesByOption) {
  EXPECT_EQ(count("both{skip=times-one,fuse}"), (std::vector<uint64_t>{0, 0}));
  EXPECT_EQ(count("both{skip=fuse}"), (std::vector<uint64_t>{2, 0}));
  EXPECT_TRUE(rejects("both{skip=fuze}", "", {"'fuze'", "times-one|fuse"}));
}

TEST_F(PatternPassTest, SkipsRulesByInstrumentation) {
  PassManager pipeline = llvm::cantFail(PassManager::parse("both", registry));
  EXPECT_TRUE(succeeds(SkipPasses().add(pipeline, registry, "fuse")));
  EXPECT_EQ(count(pipeline.toString()), (std::vector<uint64_t>{2, 0}));
}

TEST_F(PatternPassTest, AnnouncesEachRewrite) {
  RuleWatcher watcher;
  watcher.limit = 1;
  EXPECT_EQ(count("both", {.instrumentations = {&watcher}}),
            (std::vector<uint64_t>{1, 0}));
  watcher.limit = 3;
  count("both", {.instrumentations = {&watcher}});
  ASSERT_EQ(watcher.seen.size(), 3U);
  EXPECT_EQ(watcher.seen[0].reason, "times-one: x * 1 is x");
  const RewriteRecord &fusion = watcher.seen[1];
  EXPECT_EQ(fusion.changes.nodesAdded, 1U);
  ASSERT_EQ(fusion.removed.size(), 2U);
  EXPECT_EQ(fusion.removed[0].replacement, "y");
  EXPECT_EQ(fusion.removed[1].node, "m");
}

TEST_F(PatternPassTest, ARuleThatGivesUpChangesNothing) {
  define(Trait::Pure, [](Rewriter &rewriter) {
    Node root = rewriter.root();
    Node copy = rewriter.copy(root, {root, root, root}).after(root);
    rewriter.op("Add", {copy, rewriter.constant(Tensor::scalar(1))}).named("n");
    rewriter.op("Neg", {root}).erase();
  });
  EXPECT_TRUE(leavesAlone("fixpoint(rule)", R"(
    x = Data()
    y = Neg(x)
    z = If(y) body then { c = capture x  out = NetOutput(c) }
  )"));
}

TEST_F(PatternPassTest, ARuleMayEditItsRootInPlace) {
  define("Relu", [](Rewriter &rewriter) {
    Node root = rewriter.root();
    root.setOp("Max");
    root.addInput(rewriter.constant(Tensor::scalar(0)));
  });
  EXPECT_TRUE(rewrites("rule", "x = Data() y = Relu(x)", R"(
    x = Data()
    y = Max(x, Const)
    Const = Const() {value = int32[](0)}
  )"));
}
