#include "Tool/ToolTest.h"

using namespace espalier;

namespace {

class InspectingTest : public ToolTest {
protected:
  void SetUp() override {
    ToolTest::SetUp();
    source = write("model.esp", R"(espalier 1
      opset tensorflow 2000
      x = Placeholder() {dtype = float32, shape = shape[2]}
      "it's $y" = Relu(x) {T = float32}
      a/b/spare = Tanh(x) {T = float32}
    )");
  }

  /// Converts a text form to the format that `name` stands for.
  std::string save(const std::string &name, const std::string &text) {
    EXPECT_TRUE(espalier({"opt", write("source.esp", "espalier 1 " + text),
                          "-o", path(name), "--passes", ""})
                    .exits(0));
    return path(name);
  }

  std::string source;
};

} // namespace

TEST_F(InspectingTest, TheCommandOfInfoCanBePasted) {
  ToolRun run = shell(R"sh(eval "$(espalier info model.esp | tail -n 1)")sh");
  EXPECT_TRUE(run.exits(0));
  EXPECT_TRUE(espalier({"info", path("model-opt.esp")})
                  .prints({"\nOutputs\n  it's $y "}));
  EXPECT_TRUE(shell("espalier info model.esp").prints({"-o model-opt2.esp"}));
}

TEST_F(InspectingTest, EachCommandReadsEachFormat) {
  std::string nodeDefs = R"( 27
    x = Placeholder() {dtype = float32, shape = shape[2]}
    y = Relu(x) {T = float32} pin fetch
    NetOutput = NetOutput(y))";
  std::string onnx = R"(opset onnx 17
    %0 = _Input() -> (x: float32[2])
    %1 = Relu(%0) -> (y: float32[2])
    %2 = NetOutput(%1))";
  std::string dump = R"(opset graphengine 0
    x = Data(_) -> (_: float32[2])
    y = Relu(x) -> (_: float32[2])
    out = NetOutput(y))";
  for (const auto &[model, heading] :
       std::vector<std::pair<std::string, StringRef>>{
           {save("m.pb", "opset tensorflow" + nodeDefs),
            "GraphDef, producer version 27"},
           {save("js/model.json", "opset tfjs" + nodeDefs), "TF.js model"},
           {save("sm/saved_model.pb", "opset tensorflow" + nodeDefs),
            "Signature: serving_default"},
           {save("m.onnx", onnx), ", opset 17"},
           {save("m.txt", dump), "GraphEngine dump"}}) {
    SCOPED_TRACE(model);
    EXPECT_TRUE(espalier({"info", model}).prints({heading, "x  float32[2]"}));
    EXPECT_TRUE(espalier({"find", model, "Relu"}).prints({"y  Relu  float32"}));
    EXPECT_TRUE(espalier({"why", model, "x", "--fetch", "y"})
                    .prints({"is read by  y  Relu"}));
    EXPECT_TRUE(espalier({"draw", model, "-o", "-"}).prints({"<b>Relu</b>"}));
    EXPECT_TRUE(espalier({"diff", model, model}).exits(0));
    EXPECT_TRUE(espalier({"diff", model, source}).exits(1));
  }

  write("sm/variables/variables.index", "one");
  ASSERT_TRUE(shell("cp -r sm sm2 && printf two >sm2/variables/*").exits(0));
  EXPECT_TRUE(
      shell("! espalier diff sm sm2")
          .prints(
              {"~ file variables/variables.index: 3 B; the contents differ"}));
}

TEST_F(InspectingTest, FindHasTheStatusOfGrep) {
  EXPECT_TRUE(
      espalier({"find", source, "nothing"}).exits(1, {"nothing matches"}));
  EXPECT_TRUE(espalier({"find", source, "*["}).exits(2, {"the pattern"}));
  EXPECT_TRUE(espalier({"find", source, "*", "--limit", "1"})
                  .exits(0, {"2 more nodes match"}));
}

TEST_F(InspectingTest, WhyNeedsOutputsAndAKnownNode) {
  EXPECT_TRUE(
      espalier({"why", source, "x"}).exits(1, {"--fetch", "espalier info"}));
  EXPECT_TRUE(espalier({"why", source, "spare", "--fetch", "x"})
                  .exits(1, {"did you mean 'a/b/spare'?"}));
  EXPECT_TRUE(
      espalier({"why", source, "a/b/spare", "--fetch", "x", "--json"})
          .prints({R"("removed": true, "rewrites": [{"pass": "prune")"}));
}

TEST_F(InspectingTest, DrawWritesWhatTheExtensionSays) {
  for (auto [name, mark] : std::vector<std::pair<StringRef, StringRef>>{
           {"a.dot", "digraph"}, {"a.svg", "<svg"}, {"a.PNG", "\x89PNG"}}) {
    EXPECT_TRUE(espalier({"draw", source, "-o", path(name)}).exits(0));
    EXPECT_TRUE(StringRef(read(name)).contains(mark)) << name.str();
  }
  EXPECT_TRUE(
      espalier({"draw", source, "-o", path("a.gif")}).exits(2, {".svg"}));
  EXPECT_TRUE(espalier({"draw", source}).exits(2, {"-o OUT is missing"}));
  EXPECT_TRUE(
      espalier({"draw", source, "-o", "-", "--fetch", "x", "--passes", "prune"})
          .prints({"#f7f7f7"}));
}

TEST_F(InspectingTest, DrawSaysWhatToInstall) {
  EXPECT_TRUE(shell(R"(PATH=$PWD "$ESPALIER" draw model.esp -o a.svg)")
                  .exits(1, {"install the package 'graphviz'"}));
  EXPECT_FALSE(exists("a.svg"));
}

TEST_F(InspectingTest, DiffHasTheStatusesOfDiff) {
  std::string other = write("other.esp", "espalier 1 x = Data()");
  EXPECT_EQ(espalier({"diff", source, source}).out, "");
  ToolRun quiet = espalier({"diff", "-q", source, other});
  EXPECT_TRUE(quiet.exits(1));
  EXPECT_EQ(quiet.out, "");
  EXPECT_TRUE(
      espalier({"diff", source, path("absent.pb")}).exits(2, {"absent.pb"}));
  EXPECT_TRUE(espalier({"diff", source}).exits(2, {"B is missing"}));
  EXPECT_TRUE(shell("espalier diff model.esp other.esp >/dev/full")
                  .exits(2, {"cannot write the output"}));
}

TEST_F(InspectingTest, DiffWalksThroughNumberedDumps) {
  std::string first = "opset graphengine 0 x = Data(_) -> (_: float32[2]) ";
  save("d/ge_proto_9_Begin.txt", first + "gone = NoOp()");
  save("d/ge_proto_10_Pruned.txt", first);
  save("d/ge_proto_11_Same.txt", first);
  write("d/ge_onnx_9_Begin.pbtxt", "not read");
  ToolRun run = shell("espalier diff d --stat");
  EXPECT_TRUE(run.exits(1));
  EXPECT_EQ(run.out, "--- d/ge_proto_9_Begin.txt\n"
                     "+++ d/ge_proto_10_Pruned.txt\n"
                     "nodes: 1 removed\n");
}
