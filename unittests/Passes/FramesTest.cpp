#include "BuiltinPassTest.h"
#include "TestGraphs.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/Pass/PassManager.h"

using namespace espalier;

using FramesPassTest = BuiltinPassTest;

TEST_F(FramesPassTest, FillsTheCacheAndChangesNothing) {
  std::unique_ptr<Graph> graph = graphFrom(nestedLoops);
  AnalysisManager analyses;
  PassManager manager =
      llvm::cantFail(PassManager::parse("IdentifyFrames", registry));
  EXPECT_TRUE(succeeds(manager.run(*graph, analyses)));
  EXPECT_EQ(graph->revision(), 0U);
  const auto *frames = analyses.getCached<FrameAnalysis>(*graph);
  ASSERT_NE(frames, nullptr);
  EXPECT_EQ(frames->frames().size(), 2U);
}

TEST_F(FramesPassTest, AcceptsASourceAndASink) {
  EXPECT_TRUE(succeeds(
      run("fixup-source-sink,frames",
          *graphFrom(R"(x = Data() e = Enter(x) {frame_name = "f"})"))));
}

TEST_F(FramesPassTest, FailsOnMalformedFramesInAnyGraph) {
  EXPECT_TRUE(rejects("frames", "function f { x = Data() e = Exit(x) }",
                      {"pass 'frames' in function 'f': 'e' (Exit)"}));
}
