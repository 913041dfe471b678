#include "Instrumentation/InstrumentationTest.h"

using namespace espalier;

namespace {

class VerifyEachTest : public InstrumentationTest {
protected:
  VerifyEachTest() {
    addEdit([this](Graph &on) { edit(on); });
    verification.warn = [this](StringRef text) { complaint = text.str(); };
  }

  ::testing::AssertionResult blames(std::function<void(Graph &)> harm,
                                    StringRef cause, StringRef text = sample) {
    edit = std::move(harm);
    return rejects("frames,edit,prune", text,
                   {"pass 'edit' broke the graph: ", cause});
  }

  std::function<void(Graph &)> edit;
  std::string complaint;
};

void addBareSwitch(Graph &graph) { graph.addNode("Switch", {}, "bare"); }

void addStrayExit(Graph &graph) {
  graph.addNode("Exit", OutDataAnchor(graph.findNode("x")), "stray");
}

} // namespace

TEST_F(VerifyEachTest, AcceptsSoundRewrites) {
  edit = [](Graph &on) {
    Node old = on.findNode("y");
    Node fresh = on.addNode("Relu", old.operand(0));
    fresh.takeIdentityOf(old);
    old.output().replaceUses(fresh);
  };
  EXPECT_TRUE(succeeds(run("forward,edit,prune", *graph)));
  EXPECT_TRUE(rewrites("prune{drop-inputs=true}",
                       "idle = Data() x = Data() out = NetOutput(x)",
                       "x = Data() out = NetOutput(x)"));
}

TEST_F(VerifyEachTest, ChecksStructureAndFrames) {
  EXPECT_TRUE(blames(addBareSwitch, "'bare' (Switch) needs a value"));
  EXPECT_TRUE(blames(addStrayExit, "'stray'"));
  EXPECT_TRUE(blames([](Graph &on) { addStrayExit(*on.findFunction("f")); },
                     "in function 'f'", "function f { x = _Argument() }"));
}

TEST_F(VerifyEachTest, ChecksInputs) {
  EXPECT_TRUE(blames([](Graph &on) { on.findNode("x").setName("z"); },
                     "the input 'x' is gone"));
  EXPECT_TRUE(blames([](Graph &on) { on.findNode("x").setOp("Const"); },
                     "the input 'x' is gone"));
  EXPECT_TRUE(blames([](Graph &on) { on.addNode("Data", {}, "more"); },
                     "there is a new input 'more'"));
}

TEST_F(VerifyEachTest, ChecksOutputs) {
  EXPECT_TRUE(blames([](Graph &on) { on.findNode("out").removeInput(0); },
                     "the number of outputs went from 1 to 0"));
  EXPECT_TRUE(
      blames([](Graph &on) { on.findNode("out").input(0).disconnect(); },
             "output 0 is no longer connected"));
  EXPECT_TRUE(blames(
      [](Graph &on) { on.findNode("out").input(0).connect(on.findNode("a")); },
      "output 0 is no longer the fetch 'y'"));
}

TEST_F(VerifyEachTest, ChecksPinsAndExportedFunctions) {
  constexpr llvm::StringLiteral text = R"(
    init = NoOp() pin root
    function f exported { x = _Argument() out = NetOutput(x) }
  )";
  EXPECT_TRUE(blames([](Graph &on) { on.findNode("init").unpin(Pin::Root); },
                     "'init' was pinned", text));
  EXPECT_TRUE(blames(
      [](Graph &on) { on.eraseFunctions([](const Graph &) { return true; }); },
      "the exported function 'f' is gone", text));
  EXPECT_TRUE(
      blames([](Graph &on) { on.findFunction("f")->addNode("_Argument"); },
             "'f' has other arguments or results", text));
}

TEST_F(VerifyEachTest, ChecksCanBeTurnedOff) {
  verification.frames = verification.interface = false;
  edit = [](Graph &on) {
    addStrayExit(on);
    on.addNode("Data");
  };
  EXPECT_TRUE(succeeds(run("edit", *graph)));
}

TEST_F(VerifyEachTest, AsksTheBackend) {
  verification.backend = [](Graph &on) {
    return on.findNode("odd") ? makeError("no kernel") : Error::success();
  };
  EXPECT_TRUE(
      blames([](Graph &on) { on.addNode("Odd", {}, "odd"); }, "no kernel"));
}

TEST_F(VerifyEachTest, BlamesNoPassForWhatWasMalformedBefore) {
  addStrayExit(*graph);
  EXPECT_TRUE(succeeds(run("forward", *graph)));
  EXPECT_TRUE(StringRef(complaint).contains("before any pass has run"));

  // Once pruning has mended it, the check counts.
  edit = addStrayExit;
  EXPECT_TRUE(failsWith(run("prune,edit", *graph), {"pass 'edit' broke"}));
}

TEST_F(VerifyEachTest, NamesThePassesThatChangedTheGraphOnASharedWalk) {
  registry.addNodePass("idle", "", [](Node, PassContext &) {});
  registry.addNodePass("harm", "", [](Node node, PassContext &) {
    if (node.op() == "Neg")
      node.setOp("Switch");
  });
  EXPECT_TRUE(rejects("idle,harm", sample, {"pass 'harm' broke"}));
  EXPECT_TRUE(rejects(
      "forward,idle,harm", sample,
      {"one of the passes 'forward', 'harm' broke", "--separate-walks"}));
}
