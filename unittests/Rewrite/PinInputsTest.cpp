#include "espalier/Rewrite/PinInputs.h"

#include "BuiltinPassTest.h"

#include "espalier/IR/Text.h"

using namespace espalier;

namespace {

class PinInputsTest : public BuiltinPassTest {
protected:
  /// The constant that an input with `attributes` becomes, or the error.
  std::string pinned(StringRef attributes, StringRef value) {
    std::unique_ptr<Graph> graph = parse(("x = Data() " + attributes).str());
    if (Error error = pinInputs(*graph, {("x=" + value).str()}))
      return llvm::toString(std::move(error));
    return toString(graph->findNode("x").attr("value"));
  }
};

} // namespace

TEST_F(PinInputsTest, TurnsATrainingGraphIntoOneForInference) {
  std::unique_ptr<Graph> graph = parse(R"(
    x = Data() usually = Const() {value = bool[](true)}
    is_training = Data(usually) {dtype = bool}
    s = Switch(x, is_training) dropped = Dropout(s:1) m = Merge(s, dropped)
    y = Relu(m) out = NetOutput(y)
  )");
  ASSERT_TRUE(succeeds(pinInputs(*graph, {"is_training=false"})));
  ASSERT_TRUE(succeeds(run("cleanup", *graph)));
  EXPECT_TRUE(matches(*graph, "x = Data() y = Relu(x) out = NetOutput(y)"));
}

TEST_F(PinInputsTest, TheInputGivesTheTypeAndShape) {
  EXPECT_EQ(pinned("{dtype = bool}", "True"), "bool[](true)");
  EXPECT_EQ(pinned("{dtype = float32, shape = shape[2,3]}", "0.5"),
            "float32[2,3](0.5)");
  EXPECT_EQ(pinned("{dtype = int64, shape = shape[?]}", "[1,2]"),
            "int64[2](1, 2)");
  EXPECT_EQ(pinned("{dtype = int32, shape = shape[2,1]}", "[1, 2]"),
            "int32[2,1](1, 2)");
  EXPECT_EQ(pinned("{dtype = string}", "a=\"b\", c"),
            R"(string[]("a=\"b\", c"))");
  EXPECT_EQ(pinned("", "int8[1](7)"), "int8[1](7)");
}

TEST_F(PinInputsTest, RefusesAValueThatDoesNotFit) {
  auto says = [&](StringRef attributes, StringRef value, StringRef cause) {
    return StringRef(pinned(attributes, value)).contains(cause);
  };
  EXPECT_TRUE(says("", "1", "its type is not known"));
  EXPECT_TRUE(says("{dtype = bool}", "int8[](1)", "the input is bool"));
  EXPECT_TRUE(says("{dtype = int32, shape = shape[3]}", "[1,2]", "int32[3]"));
  EXPECT_TRUE(says("{dtype = int32, shape = shape[3]}", "1,2", "brackets"));
  EXPECT_TRUE(says("{dtype = int32, shape = shape[3]}", "", "pin 'x='"));
  EXPECT_TRUE(says("{dtype = bool}", "3", "'true' or 'false'"));
  EXPECT_TRUE(says("{dtype = int8}", "300", "pin 'x=300'"));
  EXPECT_TRUE(says("{dtype = bool}", "maybe", "pin 'x=maybe'"));
}

TEST_F(PinInputsTest, AnErrorLeavesTheGraphAsItWas) {
  StringRef text = "flag = Data() {dtype = bool} y = Not(flag) "
                   "file = Data() {dtype = string} pin root";
  for (auto [assignment, cause] :
       {std::pair("flog=true", "did you mean 'flag'"),
        std::pair("flag", "expected a value"),
        std::pair("flag=false", "pinned twice"),
        std::pair("y=true", "is not an input"),
        std::pair("file=a", "to stay an input")}) {
    std::unique_ptr<Graph> graph = parse(text);
    EXPECT_TRUE(
        failsWith(pinInputs(*graph, {"flag=true", assignment}), {cause}));
    EXPECT_TRUE(matches(*graph, text));
  }
}
