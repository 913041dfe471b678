#include "Instrumentation/InstrumentationTest.h"

#include "espalier/Instrumentation/Progress.h"
#include "espalier/Instrumentation/Reproducer.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;

namespace {

class ReproducerTest : public InstrumentationTest {
protected:
  ReproducerTest() {
    llvm::sys::fs::createUniquePath("espalier-%%%%%%%%.esp", path, true);
  }
  ~ReproducerTest() override { std::ignore = llvm::sys::fs::remove(path); }

  /// Runs `passes`, and then the reproducer, which must fail the same way.
  Reproducer reproduce(StringRef passes, StringRef expectedGraph) {
    ReproducerWriter writer(path, {.separateWalks = true});
    std::string error = llvm::toString(runWith(writer, passes));
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file || !writer.hasWritten()) {
      ADD_FAILURE() << "there is no reproducer for: " << error;
      return {};
    }
    Reproducer reproducer = llvm::cantFail(Reproducer::read(path));
    graph = graphFrom((*file)->getBuffer());
    EXPECT_TRUE(matches(*graph, expectedGraph));
    EXPECT_EQ(reproducer.error, error);
    EXPECT_TRUE(reproducer.separateWalks);
    EXPECT_EQ(llvm::toString(run(reproducer.pipeline, *graph)), error);
    return reproducer;
  }

  llvm::SmallString<128> path;
};

/// As release 0.1 wrote it. Never change this: such files must always open.
constexpr llvm::StringLiteral firstVersion = R"(#! reproducer 1
#! pipeline "prune{drop-inputs=true},frames"
#! verify-each
#! separate-walks
#! error "pass 'frames': \"quoted\"\nsecond line"
espalier 1
x = Data() {dtype = float32, shape = shape[?,2]} pin feed
k = Const() {value = float32[2](1, 2.5)}
y = Exit(x, ^k) pin fetch
out = NetOutput(y)
)";

} // namespace

TEST_F(ReproducerTest, HoldsTheFailedStepAndTheGraphBeforeIt) {
  Reproducer reproducer = reproduce("prune,forward,refuse,frames", R"(
    x = Data()
    a = Identity(x)
    b = Identity(a)
    y = Neg(b) pin fetch
    out = NetOutput(y)
  )");
  EXPECT_EQ(reproducer.pipeline, "forward,refuse");
}

TEST_F(ReproducerTest, HoldsTheWholeRunIfAFixedPointIsNotReached) {
  addEdit([](Graph &on) { on.addNode("NoOp"); });
  EXPECT_EQ(
      reproduce("forward,fixpoint{max-rounds=2}(edit),prune", sample).pipeline,
      "forward,fixpoint{max-rounds=2}(edit)");
}

TEST_F(ReproducerTest, IsNotWrittenOnSuccessOrCancellation) {
  ReproducerWriter writer(path);
  EXPECT_TRUE(succeeds(runWith(writer, "prune")));
  Cancellation cancellation;
  cancellation.cancel();
  EXPECT_TRUE(failsWith(
      pipeline.run(*graph, {.instrumentations = {&writer, &cancellation}}),
      {"cancelled"}));
  EXPECT_FALSE(llvm::sys::fs::exists(path));
}

TEST_F(ReproducerTest, AFileThatCannotBeWrittenDoesNotHideTheFailure) {
  reproduce("refuse", sample);
  ReproducerWriter writer((path + "/within-a-file").str());
  EXPECT_TRUE(
      failsWith(runWith(writer, "refuse"), {"pass 'refuse'", "no reproducer"}));
  EXPECT_FALSE(writer.hasWritten());
}

TEST_F(ReproducerTest, OpensTheFirstVersion) {
  std::string fromWindows = "\xef\xbb\xbf# A note.\r\n";
  for (char c : firstVersion)
    fromWindows += c == '\n' ? "\r\n" : std::string(1, c);
  for (StringRef text : {StringRef(firstVersion), StringRef(fromWindows)}) {
    Reproducer reproducer = llvm::cantFail(Reproducer::parse(text));
    EXPECT_EQ(reproducer.pipeline, "prune{drop-inputs=true},frames");
    EXPECT_TRUE(reproducer.verifyEach && reproducer.separateWalks);
    EXPECT_EQ(reproducer.error, "pass 'frames': \"quoted\"\nsecond line");
    EXPECT_TRUE(rejects(reproducer.pipeline, text, {"pass 'frames'", "'y'"}));
  }
}

TEST_F(ReproducerTest, RefusesWhatItCannotRead) {
  auto refuses = [](StringRef text, StringRef cause) {
    return failsWith(Reproducer::parse(text).takeError(), cause);
  };
  EXPECT_TRUE(refuses("", "not a reproducer"));
  EXPECT_TRUE(refuses("espalier 1\n#! reproducer 1", "not a reproducer"));
  EXPECT_TRUE(refuses("#! reproducer 99", "reads up to version 1"));
  EXPECT_TRUE(refuses("#! reproducer 1\nespalier 1", "expected 'pipeline'"));
  EXPECT_TRUE(refuses("#! reproducer 1\n#! pipeline \"a", "line 2, column 13"));
  EXPECT_TRUE(refuses("#! reproducer 1\n#! pipeline \"\"\n#! odd", "line 3"));
  EXPECT_TRUE(failsWith(Reproducer::read(path).takeError(), {"cannot read"}));
}
