#include "BuiltinPassTest.h"

using namespace espalier;

using RequireOutputsTest = BuiltinPassTest;

TEST_F(RequireOutputsTest, AsksOnlyTheMainGraph) {
  EXPECT_TRUE(leavesAlone("require-outputs",
                          "out = NetOutput() function f { x = Data() }"));
}

TEST_F(RequireOutputsTest, ListsTheLikelyOutputs) {
  for (StringRef pipeline : {"require-outputs", "default"})
    EXPECT_TRUE(rejects(pipeline, "x = Data() save = Save(x) y = Neg(x)",
                        {"--fetch", "likely outputs: 'y', 'save'"}));
  EXPECT_TRUE(rejects("require-outputs", "", {"declares no outputs"}));
}
