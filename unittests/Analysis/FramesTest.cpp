#include "espalier/Analysis/Frames.h"

#include "TestGraphs.h"

#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

class FrameAnalysisTest : public ::testing::Test {
protected:
  Expected<FrameAnalysis> analyze(StringRef text) {
    graph = graphFrom(text);
    return FrameAnalysis::compute(*graph, analyses);
  }
  std::string shown(StringRef text, bool json = false) {
    Expected<FrameAnalysis> frames = analyze(text);
    if (!frames)
      return llvm::toString(frames.takeError());
    std::string printed;
    llvm::raw_string_ostream os(printed);
    json ? frames->printJson(os) : frames->print(os);
    return printed;
  }

  std::unique_ptr<Graph> graph;
  AnalysisManager analyses;
};

} // namespace

TEST_F(FrameAnalysisTest, EnterAndExitAreInsideTheirFrame) {
  EXPECT_EQ(shown(nestedLoops, /*json=*/true), R"({"frames": [
  {"name": "outer", "parent": null, "nodes": ["enter", "merge", "limit", "less", "switch", "next", "exit"]},
  {"name": "inner", "parent": 0, "nodes": ["in/enter", "in/merge", "in/switch", "in/next", "in/exit"]}
]}
)");
  FrameAnalysis frames = llvm::cantFail(analyze(nestedLoops));
  EXPECT_EQ(frames.describe(frames.frameAfter(graph->findNode("in/exit"))),
            "frame 'outer'");
  EXPECT_FALSE(frames.frameAfter(graph->findNode("exit")));
}

TEST_F(FrameAnalysisTest, AFrameIsKnownByItsNameAndParent) {
  EXPECT_EQ(shown(R"(x = Data()
                     a = Enter(x) {frame_name = "f"}
                     b = Enter(x) {frame_name = "g"}
                     c = Enter(x) {frame_name = "f"}
                     d = Enter(c) {frame_name = "f"}
                     sum = Add(a, c))"),
            "top level: 1 node\n"
            "  'f': 3 nodes\n"
            "    'f': 1 node\n"
            "  'g': 1 node\n");
}

TEST_F(FrameAnalysisTest, NodesMayComeBeforeTheirInputs) {
  EXPECT_EQ(shown(R"(y = Neg(exit) exit = Exit(n) n = Neg(enter)
                     enter = Enter(x) {frame_name = "f"} x = Data())"),
            "top level: 2 nodes\n  'f': 3 nodes\n");
}

TEST_F(FrameAnalysisTest, OutputsAndClosedCyclesAreAtTheTopLevel) {
  EXPECT_EQ(shown(R"(x = Data() e = Enter(x) {frame_name = "f"}
                     a = Neg(b) b = Neg(a) out = NetOutput(e, a))"),
            "top level: 4 nodes\n  'f': 1 node\n");
  EXPECT_EQ(shown("a = Neg(a)", /*json=*/true), "{\"frames\": []}\n");
}

TEST_F(FrameAnalysisTest, NamesBothInputsAndBothFrames) {
  EXPECT_EQ(shown(R"(x = Data() e = Enter(x) {frame_name = "f"}
                     assign = Assign() n = Neg(e, ^assign))"),
            "'n' (Neg) has inputs from different frames: 'e' from frame 'f', "
            "and 'assign' from the top level");
  EXPECT_EQ(shown(R"(x = Data() e = Enter(x) {frame_name = "f"}
                     m = Merge(e, deep) deep = Enter(m) {frame_name = "g"})"),
            "'m' (Merge) has inputs from different frames: 'e' from frame "
            "'f', and 'deep' from frame 'g'");
}

TEST_F(FrameAnalysisTest, RejectsMalformedEntersAndExits) {
  EXPECT_EQ(shown("x = Data() e = Exit(x)"),
            "'e' (Exit) leaves a frame, but is at the top level");
  EXPECT_EQ(shown("x = Data() e = Enter(x) {frame_name = 1}"),
            "'e' (Enter) has no 'frame_name'");
  EXPECT_EQ(shown(R"(e = Enter() {frame_name = "f"})"),
            "'e' (Enter) enters frame 'f' without an input");
  EXPECT_EQ(shown("m = Merge(n) n = NextIteration(m) e = Exit(m)"),
            "the frame of 'e' (Exit) is unknown: it depends only on a cycle "
            "that nothing leads into");
}

TEST_F(FrameAnalysisTest, HandlesAndPrintsTenThousandLevels) {
  std::string text = "e0 = Data()\n";
  for (int level = 10'000; level > 0; --level)
    text += "e" + std::to_string(level) + " = Enter(e" +
            std::to_string(level - 1) + ") {frame_name = \"f\"}\n";
  std::string tree = shown(text);
  EXPECT_TRUE(StringRef(tree).contains("(depth 10000) 'f': 1 node"));
  EXPECT_LT(tree.size(), 1'000'000U);
}
