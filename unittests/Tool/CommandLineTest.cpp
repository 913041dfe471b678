#include "Tool/ToolTest.h"

#include "espalier/Version.h"

using namespace espalier;

using CommandLineTest = ToolTest;

TEST_F(CommandLineTest, PrintsItsVersion) {
  EXPECT_TRUE(espalier({"--version"}).prints({"espalier " ESPALIER_VERSION}));
}

TEST_F(CommandLineTest, PrintsHelpOnRequest) {
  for (const char *word : {"--help", "-h", "help"})
    EXPECT_TRUE(espalier({word}).prints({"opt", "analyze", "passes"}));
  EXPECT_TRUE(espalier({"help", "analyze"}).prints({"NAME MODEL", "--json"}));

  ToolRun run = espalier({"opt", "--nonsense", "--help"});
  EXPECT_TRUE(run.prints({"-o, --output OUT", "--feed TENSOR", "Example:"}));
}

TEST_F(CommandLineTest, ListsPassesOptionsPipelinesAndAnalyses) {
  EXPECT_TRUE(
      espalier({"passes"})
          .prints({"(also PrunePass)", "drop-inputs=false|true|after-cut",
                   "Pipelines:", "default", "fixpoint(",
                   "Analyses:", "reachability"}));
}

TEST_F(CommandLineTest, AWrongCommandIsStatus2) {
  EXPECT_TRUE(espalier({}).exits(2, {"Usage: espalier COMMAND"}));
  EXPECT_TRUE(espalier({"analyse"}).exits(2, {"did you mean 'analyze'?"}));
  EXPECT_TRUE(espalier({"analyze", "frame", path("absent.esp")})
                  .exits(2, {"did you mean 'frames'?"}));
}

TEST_F(CommandLineTest, WrongArgumentsAreStatus2) {
  auto refuses = [&](std::vector<std::string> words, StringRef message) {
    words.insert(words.begin(), "opt");
    return espalier(words).exits(2, {message});
  };
  std::string model = path("model.esp");
  EXPECT_TRUE(refuses({"-o", "-"}, "MODEL is missing"));
  EXPECT_TRUE(refuses({model}, "-o OUT is missing"));
  EXPECT_TRUE(refuses({model, "extra"}, "unexpected argument 'extra'"));
  EXPECT_TRUE(refuses({model, "--fecth", "y"}, "did you mean '--fetch'?"));
  EXPECT_TRUE(refuses({model, "--fetch"}, "--fetch needs a value: TENSOR"));
  EXPECT_TRUE(refuses({model, "-o", "--fetch", "y"}, "-o needs a value"));
  EXPECT_TRUE(refuses({model, "-o", "-", "--output=-"}, "given twice"));
  EXPECT_TRUE(refuses({model, "--format", "png"}, "unknown format 'png'"));
  EXPECT_TRUE(espalier({"analyze", "frames", model, "--json=no"})
                  .exits(2, {"--json takes no value"}));
}

TEST_F(CommandLineTest, TwoDashesEndTheOptions) {
  EXPECT_TRUE(espalier({"opt", "-o", "-", "--", "--help"})
                  .exits(1, {"espalier: error: ", "--help"}));
}
