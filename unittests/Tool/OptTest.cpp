/// \file
/// `espalier opt` and `espalier analyze`.

#include "Tool/ToolTest.h"

using namespace espalier;

namespace {

class OptTest : public ToolTest {
protected:
  void SetUp() override {
    ToolTest::SetUp();
    model = write("model.esp", modelText);
    out = write("out.esp", "old");
  }

  ToolRun opt(std::vector<std::string> words) const {
    words.insert(words.begin(), {"opt", model, "-o", out});
    return espalier(words);
  }

  /// Also checks that no file was changed, and none left behind.
  ::testing::AssertionResult fails(const std::vector<std::string> &words,
                                   int status, ArrayRef<StringRef> fragments) {
    std::vector<std::string> before = files();
    ToolRun run = opt(words);
    EXPECT_EQ(read("model.esp"), modelText);
    EXPECT_EQ(read("out.esp"), "old");
    EXPECT_EQ(files(), before);
    EXPECT_EQ(run.out, "");
    return run.exits(status, fragments);
  }

  static constexpr const char *modelText = "espalier 1\n"
                                           "x = Data()\n"
                                           "label = Data()\n"
                                           "y = Relu(x)\n"
                                           "loss = Sub(y, label)\n";
  std::string model;
  std::string out;
};

using AnalyzeTest = OptTest;

} // namespace

TEST_F(OptTest, CutsPrunesAndSumsUp) {
  ToolRun run = opt({"--fetch", "y"});
  EXPECT_TRUE(run.exits(0, {"nodes             4 -> 3 (-25.0%)\n",
                            "edges             3 -> 2 (-33.3%)\n",
                            "bytes            70 -> 73 "}));
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(read("out.esp"), "espalier 1\ncut\nx = Data()\n"
                             "y = Relu(x) pin fetch\n"
                             "NetOutput = NetOutput(y)\n");
}

TEST_F(OptTest, AnEmptyPipelineLosesNothingEvenInPlace) {
  out = model;
  EXPECT_TRUE(opt({"--passes", ""}).exits(0, {"4 -> 4\n"}));
  EXPECT_EQ(read("model.esp"), modelText);
}

TEST_F(OptTest, ADashPrintsTheTextForm) {
  out = "-";
  EXPECT_EQ(opt({"--passes="}).out, modelText);
}

TEST_F(OptTest, WarningsAndNotesGoToStandardError) {
  EXPECT_TRUE(opt({"--passes", "prune"})
                  .exits(0, {"espalier: warning: pass 'prune': nothing is"}));
  EXPECT_TRUE(opt({"--feed=y=int8[2]", "--target", "y", "--fetch", "loss"})
                  .exits(0, {"espalier: note: the feed 'y' is now the input"}));
}

TEST_F(OptTest, ReportsEachStep) {
  EXPECT_TRUE(opt({"--fetch", "y", "--passes", "PrunePass", "--report",
                   path("new/report.json")})
                  .exits(0));
  std::string report = read("new/report.json");
  size_t position = report.find(R"({"steps": [)");
  for (std::string name : {"read", "cut", "reachability", "prune", "write"})
    position = report.find(R"({"name": ")" + name + '"', position);
  EXPECT_NE(position, std::string::npos) << report;
}

TEST_F(OptTest, AWrongPipelineIsStatus2WithACaret) {
  EXPECT_TRUE(fails({"--passes", "frames,prnue"}, 2,
                    {"did you mean 'prune'?\n"
                     "    frames,prnue\n"
                     "           ^\n"}));
}

TEST_F(OptTest, ARequestThatCannotBeServedIsStatus1) {
  EXPECT_TRUE(fails({"--report", path("report.json")}, 1,
                    {"declares no outputs", "likely outputs: 'loss'"}));
  EXPECT_TRUE(fails({"--fetch", "los", "--feed", "lable"}, 1,
                    {"did you mean 'loss'?", "did you mean 'label'?"}));
  EXPECT_TRUE(fails({"--signature", "key"}, 1, {"only a SavedModel"}));
}

TEST_F(OptTest, ABadModelIsStatus1) {
  model = path("absent.esp");
  EXPECT_TRUE(fails({}, 1, {"absent.esp", "No such file"}));
  model = write("empty.esp", "");
  EXPECT_TRUE(fails({}, 1, {"empty.esp: the file is empty"}));
  model = write("broken.esp", "espalier 1\nx = Data(");
  EXPECT_TRUE(fails({}, 1, {"broken.esp: line 2, column 10"}));
}

TEST_F(OptTest, AnOutputThatCannotBeWrittenIsStatus1) {
  out = path("model.esp/out.esp");
  EXPECT_TRUE(fails({"--fetch", "y"}, 1, {"cannot write", out}));
}

TEST_F(OptTest, AReportNeverSpoilsAModel) {
  EXPECT_TRUE(fails({"--fetch", "y", "--report", path("./model.esp")}, 1,
                    {"would overwrite the model"}));
  for (const std::string &bad : {std::string(), path("folder/")})
    EXPECT_TRUE(fails({"--fetch", "y", "--report", bad}, 1, {"cannot write"}));
  out = path("new.esp");
  EXPECT_TRUE(fails({"--fetch", "y", "--report", path("./new.esp")}, 2,
                    {"would overwrite OUT"}));
}

TEST_F(AnalyzeTest, PrintsTextOrJsonOfTheCutGraph) {
  EXPECT_EQ(espalier({"analyze", "frames", model}).out, "top level: 4 nodes\n");
  EXPECT_TRUE(espalier({"analyze", "reachability", model, "--fetch", "y",
                        "--json", "--report", path("report.json")})
                  .prints({R"("dead": ["label", "loss"])"}));
  EXPECT_TRUE(StringRef(read("report.json")).contains(R"("reachability")"));
}

TEST_F(AnalyzeTest, AFailedAnalysisIsStatus1) {
  ToolRun run = espalier({"analyze", "frames",
                          write("bad.esp", "espalier 1 x = A() e = Exit(x)")});
  EXPECT_TRUE(run.exits(1, {"'e' (Exit) leaves a frame"}));
  EXPECT_EQ(run.out, "");
}

TEST_F(OptTest, PinsAnInput) {
  model = write("flag.esp", "espalier 1 x = Data() p = Data() {dtype = bool} "
                            "s = Switch(x, p) a = Neg(s) b = Relu(s:1) "
                            "m = Merge(a, b) y = Tanh(m)");
  EXPECT_TRUE(fails({"--pin", "p=maybe"}, 1, {"pin 'p=maybe'"}));
  EXPECT_TRUE(opt({"--pin", "p=true", "--fetch", "y"}).exits(0));
  std::string result = read("out.esp");
  EXPECT_TRUE(StringRef(result).contains("b = Relu(x)\ny = Tanh(b)")) << result;
}
