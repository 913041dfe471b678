/// \file
/// Also built alone, without the formats, to run under ThreadSanitizer.

#include "espalier/IR/Text.h"
#include "espalier/IR/Verifier.h"
#include "espalier/Instrumentation/Progress.h"
#include "espalier/Instrumentation/Statistics.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Pass/Timing.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Testing/Testing.h"

#include <future>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

using namespace espalier;

namespace {

class LocalNodePass final : public NodePass {
public:
  using Function = std::function<void(Node, PassContext &)>;
  explicit LocalNodePass(Function function) : function(std::move(function)) {}

  void run(Node node, PassContext &context) override {
    function(node, context);
  }
  bool isLocal() const override { return true; }

private:
  Function function;
};

/// Adds nodes, names and bodies, so that every allocator is at work.
void expandSubtraction(Node node, PassContext &context) {
  if (node.op() != "Sub")
    return;
  context.warn("expanding");
  Graph &graph = node.graph();
  Node negated = graph.addNode("Neg", node.operand(1));
  Node sum = graph.addNode("Add", {node.operand(0), negated});
  Graph &note = sum.addBody("note");
  note.addNode("NetOutput", OutDataAnchor(note.addNode("Const")));
  node.output().replaceUses(sum);
  node.erase();
}

bool isFaulty(Node node) {
  StringRef function = node.graph().name();
  return node.name() == "y" && (function == "f7" || function == "f11");
}

/// Functions, each with a body that captures a value that it does not need.
std::string manyGraphs(unsigned count) {
  std::string text = "x = Data()\nout = NetOutput(x)\n";
  for (unsigned index = 0; index < count; ++index)
    text += "function f" + std::to_string(index) + R"( {
      x = _Argument()
      k = Const() {value = int32[](1)}
      dead = Neg(x)
      y = Sub(x, x, ^k)
      z = If(y) body then {
        used = capture x
        unused = capture dead
        d = Sub(used, used)
        out = NetOutput(d)
      }
      out = NetOutput(z)
    })" + "\n";
  return text;
}

class ParallelTest : public ::testing::Test {
protected:
  ParallelTest() {
    registerBuiltinPasses(registry);
    addLocal("expand", expandSubtraction);
    addLocal("fail", [](Node node, PassContext &context) {
      if (isFaulty(node))
        context.fail("no good");
    });
    addLocal("throw", [](Node node, PassContext &) {
      if (!isFaulty(node))
        return;
      node.graph().addNode("Switch", OutDataAnchor(node));
      throw std::runtime_error("out of luck");
    });
  }

  void addLocal(StringRef name, const LocalNodePass::Function &function) {
    registry.add(name, "", [function] {
      return std::make_unique<LocalNodePass>(function);
    });
  }

  static RunOptions onThreads(unsigned threads) {
    return {.threads = threads, .minNodesForThreads = 0};
  }

  Error run(StringRef pipeline, Graph &graph, const RunOptions &options) const {
    return llvm::cantFail(PassManager::parse(pipeline, registry))
        .run(graph, options);
  }

  /// All that a run on a copy of `model` shows to its host.
  std::string transcript(StringRef pipeline, unsigned threads) const {
    std::string text;
    llvm::raw_string_ostream os(text);
    std::unique_ptr<Graph> graph = model->clone();
    PassManager manager =
        llvm::cantFail(PassManager::parse(pipeline, registry));
    Timing timing;
    RunOptions options = onThreads(threads);
    options.warn = [&](StringRef message) { os << message << '\n'; };
    options.instrumentations = {&timing};

    std::string error = llvm::toString(manager.run(*graph, options));
    os << "error: " << error << '\n';
    EXPECT_TRUE(succeeds(verify(*graph)));
    printGraph(*graph, os);
    printStatistics(manager, os);
    for (const Timing::Row &row : timing.rows())
      os << row.name << ' ' << row.runs << ' ' << row.changes.total() << '\n';
    return text;
  }

  void expectSameOnAnyThreads(StringRef pipeline, StringRef fragment) const {
    std::string alone = transcript(pipeline, 1);
    EXPECT_TRUE(StringRef(alone).contains(fragment)) << alone;
    for (unsigned threads : {0U, 2U, 3U, 8U})
      EXPECT_EQ(transcript(pipeline, threads), alone) << threads << " threads";
  }

  PassRegistry registry;
  std::unique_ptr<Graph> model = graphFrom(manyGraphs(24));
};

constexpr llvm::StringLiteral busyPipeline =
    "frames,fixpoint(expand,useless-control-out-remove,prune),"
    "fixup-source-sink,frames";

} // namespace

TEST_F(ParallelTest, OutputAndWarningsDoNotDependOnThreads) {
  expectSameOnAnyThreads(
      busyPipeline,
      "pass 'expand' in function 'f23' at 'y' (Sub): expanding\nerror: \n");
}

TEST_F(ParallelTest, TheFirstErrorInModelOrderWins) {
  expectSameOnAnyThreads(
      "fail,expand",
      "error: pass 'fail' in function 'f7' at 'y' (Sub): no good\n");
}

TEST_F(ParallelTest, AnExceptionOnAWorkerNamesThePass) {
  expectSameOnAnyThreads("throw,expand",
                         "error: pass 'throw' in function 'f7' at 'y' (Sub): "
                         "threw an exception: out of luck\n");
}

TEST_F(ParallelTest, TwoGraphsAreWorkedOnAtOnce) {
  std::promise<void> secondBegun;
  addLocal("meet", [&](Node node, PassContext &) {
    if (node.name() == "y" && node.graph().name() == "f1")
      secondBegun.set_value();
    if (node.name() == "y" && node.graph().name() == "f0") {
      EXPECT_EQ(secondBegun.get_future().wait_for(std::chrono::minutes(1)),
                std::future_status::ready);
    }
  });
  EXPECT_TRUE(succeeds(run("meet", *model, onThreads(2))));
}

TEST_F(ParallelTest, SmallModelsAndOtherPassesStayOnTheCallingThread) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  auto record = [&](Node, PassContext &) {
    std::this_thread::yield();
    std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  };
  addLocal("local", record);
  registry.addNodePass("global", "", record);
  EXPECT_TRUE(succeeds(run("local", *model, {.threads = 8})));
  EXPECT_TRUE(succeeds(run("local,global", *model, onThreads(8))));
  EXPECT_EQ(threads, std::set{std::this_thread::get_id()});
}

TEST_F(ParallelTest, TwoManagersShareNothing) {
  std::string expected = transcript(busyPipeline, 1);
  auto other = std::async(std::launch::async,
                          [&] { return transcript(busyPipeline, 2); });
  EXPECT_EQ(transcript(busyPipeline, 2), expected);
  EXPECT_EQ(other.get(), expected);
}

TEST_F(ParallelTest, HooksNeverOverlap) {
  unsigned calls = 0;
  ProgressCallback progress([&](const Progress &now) {
    ++calls;
    EXPECT_LE(now.done, now.total);
  });
  RunOptions options = onThreads(4);
  options.instrumentations = {&progress};
  EXPECT_TRUE(succeeds(run("frames", *model, options)));
  EXPECT_EQ(calls, model->allGraphs().size());
}

TEST_F(ParallelTest, AnotherThreadCancelsARun) {
  std::promise<void> begun;
  std::once_flag once;
  addLocal("endless", [&](Node, PassContext &context) {
    std::call_once(once, [&] { begun.set_value(); });
    while (!context.shouldStop())
      std::this_thread::yield();
  });
  Cancellation cancellation;
  std::thread canceller([&, ready = begun.get_future()] {
    ready.wait();
    cancellation.cancel();
  });
  RunOptions options = onThreads(3);
  options.instrumentations = {&cancellation};
  EXPECT_TRUE(failsWith(run("endless,prune", *model, options),
                        {"cancelled at pass 'endless'"}));
  canceller.join();
  EXPECT_TRUE(matches(*model, manyGraphs(24)));
}
