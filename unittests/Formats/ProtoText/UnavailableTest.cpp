#include "Formats/FormatTest.h"

using namespace espalier;

using NoProtoTextTest = FormatTest;

TEST_F(NoProtoTextTest, NamesTheBuildOption) {
  StringRef option = "ESPALIER_PROTOBUF_TEXT";
  EXPECT_TRUE(failsWith(loadError("m.pbtxt", "node {}"), option));
  EXPECT_TRUE(failsWith(loadError("m.txt", "graph {}"), option));
  Model model = load("m.pb", Proto().bytes(1, Proto().bytes(1, "x")));
  EXPECT_TRUE(failsWith(saveError(model, "m.pbtxt"), option));
}
