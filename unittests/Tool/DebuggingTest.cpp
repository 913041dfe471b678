#include "Tool/ToolTest.h"

using namespace espalier;

namespace {

class DebuggingTest : public ToolTest {
protected:
  /// Runs `passes` on a graph whose frames are malformed until it is pruned.
  ToolRun opt(const std::string &passes, std::vector<std::string> flags) const {
    std::string model = write("in.esp", R"(espalier 1
      k = Const() {value = int8[17](7)}
      gate = Const()
      y = Neg(k, ^gate)
      stray = Exit(k)
      out = NetOutput(y)
    )");
    flags.insert(flags.begin(), {"opt", model, "-o", "-", "--passes", passes});
    return espalier(flags);
  }
};

} // namespace

TEST_F(DebuggingTest, PrintsThePipelineWithoutAModel) {
  EXPECT_TRUE(espalier({"opt", "--print-pipeline"}).prints({"prune{"}));
  EXPECT_EQ(espalier({"opt", "--print-pipeline", "--passes",
                      "fixpoint(PrunePass,frames)", "--skip", "frames"})
                .out,
            "fixpoint(prune)\n");
}

TEST_F(DebuggingTest, SkipsAndKeeps) {
  EXPECT_TRUE(opt("prune", {"--skip", "prune"}).prints({"stray"}));
  EXPECT_TRUE(opt("prune", {"--keep", "stray"}).prints({"Exit(k) pin root"}));
  EXPECT_TRUE(opt("prune", {"--keep", "stay"}).exits(1, {"mean 'stray'"}));
  for (const char *flag : {"--skip", "--print-before", "--print-after"})
    EXPECT_TRUE(opt("prune", {flag, "prun"}).exits(2, {flag, "mean 'prune'"}));
}

TEST_F(DebuggingTest, PrintsWithoutWeightsAndDumpsWithThem) {
  EXPECT_TRUE(opt("prune", {"--print-changed"})
                  .exits(0, {"# after pass 'prune'", "int8[17]}"}));
  EXPECT_TRUE(opt("prune", {"--print-before", "all", "--elide-above", "17"})
                  .exits(0, {"# before pass 'prune'", "int8[17](7)"}));

  EXPECT_TRUE(opt("prune,frames,UselessControlOutRemovePass",
                  {"--dump-dir", path("dumps")})
                  .exits(0));
  EXPECT_EQ(files("dumps"), (std::vector<std::string>{
                                "0001-after-prune.esp",
                                "0002-after-useless-control-out-remove.esp"}));
  EXPECT_TRUE(espalier({"opt", path("dumps/0001-after-prune.esp"), "-o", "-",
                        "--passes", ""})
                  .prints({"int8[17](7)"}));
  EXPECT_TRUE(
      opt("prune", {"--dump-dir", path("in.esp")}).exits(1, {"in.esp"}));
}

TEST_F(DebuggingTest, ReportsOnThePasses) {
  EXPECT_TRUE(
      opt("prune,prune", {"--timing", "--statistics", "--remarks", "--progress",
                          "--verify-each", "--separate-walks", "--threads", "2",
                          "--bisect-limit", "5"})
          .exits(0, {"-nodes", "reachability (analysis)",
                     "1  prune.removed  Nodes removed",
                     "note: pass 'prune' removed 'stray' (Exit)",
                     "step 2, pass 'prune': 0 of 4 nodes",
                     "malformed before any pass", "1 rewrite in all"}));
}

TEST_F(DebuggingTest, WritesAndReplaysAReproducer) {
  std::string file = path("failure.esp");
  EXPECT_TRUE(opt("prune,frames", {"--reproducer", file}).exits(0));
  EXPECT_FALSE(exists("failure.esp"));

  EXPECT_TRUE(opt("useless-control-out-remove,frames", {"--reproducer", file})
                  .exits(1, {"wrote the reproducer", "pass 'frames'"}));
  EXPECT_TRUE(espalier({"opt", "--replay", file})
                  .exits(1, {"pass 'frames'", "'stray'"}));
  ToolRun rest = espalier({"opt", "--replay", file, "--skip", "frames"});
  EXPECT_TRUE(rest.prints({"y = Neg(k)\n"}));
}

TEST_F(DebuggingTest, RefusesMisuseOfReproducers) {
  EXPECT_TRUE(opt("frames", {"--reproducer", path("in.esp")})
                  .exits(2, {"would overwrite the model"}));
  EXPECT_TRUE(opt("frames", {"--replay"}).exits(2, {"--passes"}));
  EXPECT_TRUE(espalier({"opt", "--replay", path("in.esp")})
                  .exits(2, {"not a reproducer"}));
}
