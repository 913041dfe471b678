#include "espalier/IR/Interface.h"

#include "IR/GraphFixture.h"

using namespace espalier;

namespace {

class InterfaceTest : public GraphFixture {
protected:
  /// "node:port", then any type; or the error.
  std::string lookUp(StringRef spec) const {
    Expected<ResolvedInterface> found = resolve(*graph, {{}, {spec.str()}, {}});
    if (!found)
      return llvm::toString(found.takeError());
    const NamedTensor &tensor = found->fetches.front();
    return tensor.node.label() + ":" + std::to_string(tensor.port) +
           (tensor.type ? " " + toString(*tensor.type) : "");
  }
};

} // namespace

TEST_F(InterfaceTest, ReadsNodePortAndType) {
  load(R"(s = Split() -> 2  "a=b" = Data()  "s:7" = Data())");
  EXPECT_EQ(lookUp("s"), "s:0");
  EXPECT_EQ(lookUp("s:1"), "s:1");
  EXPECT_EQ(lookUp("s:1=int8[n,2]"), "s:1 int8[n,2]");
  EXPECT_EQ(lookUp("a=b"), "a=b:0");
  EXPECT_EQ(lookUp("a=b=bool"), "a=b:0 bool");
  EXPECT_EQ(lookUp("s:7"), "s:7:0");
}

TEST_F(InterfaceTest, ExplainsWhatIsNoTensor) {
  load("logits = Split() -> 2  init = NoOp()  hidden = _Argument()");
  EXPECT_EQ(lookUp("logit:1"),
            "fetch: no tensor is called 'logit:1'; did you mean 'logits'?");
  EXPECT_EQ(lookUp("logits:2"),
            "fetch: 'logits' (Split) has no output 2: it has 2 outputs");
  EXPECT_EQ(lookUp("init"), "fetch: 'init' (NoOp) has no outputs; to run it, "
                            "make it a target");
  EXPECT_EQ(lookUp("logits=qwerty"),
            "fetch: 'logits': unknown element type 'qwerty'");
  for (const char *spec :
       {"", "hidden", "^logits", "logits:", "logits:-1", "logits:4294967296"})
    EXPECT_TRUE(failsWith(resolve(*graph, {{spec}, {}, {}}).takeError(),
                          {"feed: no tensor is called"}));
}

TEST_F(InterfaceTest, AKeyServesWhereNoTensorHasTheName) {
  load(R"(alias key "a:1"  alias key "a:1"  alias b a  alias both a
          alias both b  a = Split() -> 2  b = Data())");
  EXPECT_EQ(lookUp("key=bool"), "a:1 bool");
  EXPECT_EQ(lookUp("b"), "b:0");
  EXPECT_EQ(lookUp("both"),
            "fetch: the key 'both' stands for both 'a' and 'b'");
}

TEST_F(InterfaceTest, UsesValueNamesWhereTheOpSetHasThem) {
  load("opset values 1  alias key left  split = Split() -> (left, right)");
  EXPECT_EQ(lookUp("right=int8"), "split:1 int8");
  EXPECT_EQ(lookUp("key"), "split:0");
  EXPECT_EQ(lookUp("rigth"),
            "fetch: no tensor is called 'rigth'; did you mean 'right'?");
  EXPECT_EQ(lookUp("split"), "fetch: 'split' is a node, not a tensor; did you "
                             "mean 'left', 'right'?");
  EXPECT_EQ(llvm::cantFail(resolveNode(*graph, "right")), node("split"));
}

TEST_F(InterfaceTest, ATargetMayBeSpelledAsAnInput) {
  load("init = NoOp()");
  for (StringRef name : {"init", "^init", "init:0"})
    EXPECT_EQ(llvm::cantFail(resolveNode(*graph, name)), node("init"));
}

TEST_F(InterfaceTest, ListsEveryBadName) {
  load("x = Data()");
  EXPECT_TRUE(failsWith(
      resolve(*graph, {{"x", "x:0", "one"}, {"two"}, {"three"}}).takeError(),
      {"fed twice, as 'x' and 'x:0'", "feed: no tensor is called 'one'",
       "fetch: no tensor is called 'two'",
       "target: no node is called 'three'"}));
}

TEST_F(InterfaceTest, GuessesPureShallowEndsFirst) {
  load(R"(x = Data() idle = Data() c = Const() init = NoOp()
          save = Save(x) grad/a/b = Neg(x) waited = Neg(x) y = Neg(x, ^waited))");
  EXPECT_EQ(labelsOf(likelyOutputs(*graph)), "y grad/a/b save");
}
