#include "Tool/ToolTest.h"

#include "espalier/Version.h"

using namespace espalier;

using CommandLineTest = ToolTest;

TEST_F(CommandLineTest, PrintsItsVersion) {
  EXPECT_TRUE(espalier({"--version"}).prints({"espalier " ESPALIER_VERSION}));
}
