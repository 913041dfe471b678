/// \file
/// Random programs must do the same before and after the passes.

#include "BuiltinPassTest.h"
#include "Passes/Interpreter.h"
#include "Passes/RandomProgram.h"

#include "espalier/IR/Text.h"

#include <random>

using namespace espalier;

namespace {

class DifferentialTest : public BuiltinPassTest {
protected:
  static constexpr auto passes = std::to_array<const char *>(
      {"bypass-forwarding", "bypass-no-ops", "reduce-control-edges",
       "merge-duplicates", "useless-control-out-remove", "remove-dead-branches",
       "remove-dead-branches,flatten-frames", "simplify-merges",
       "remove-dead-branches,simplify-merges", "inline-branches",
       "inline-calls", "trim-bodies", "remove-unused-functions", "strip-debug",
       "prune"});

  /// The environment variable ESPALIER_SEED_FACTOR asks for a longer search.
  static unsigned numSeeds(unsigned usual) {
    const char *factor = std::getenv("ESPALIER_SEED_FACTOR");
    unsigned times = 1;
    return factor && !StringRef(factor).getAsInteger(10, times) ? usual * times
                                                                : usual;
  }

  /// Makes `original` the program for `seed`, and runs it.
  void start(unsigned seed);
  /// Makes `result` a copy of it after `pipeline`, and compares the two.
  ::testing::AssertionResult agreesAfter(StringRef pipeline);
  bool hasChanged() const {
    return result->allMutations().total() != original->allMutations().total();
  }

  static constexpr std::array<std::array<int32_t, 2>, 2> feeds = {
      {{1, 40}, {70, -3}}};

  Interpreter interpreter;
  std::unique_ptr<Graph> original;
  std::unique_ptr<Graph> result;
  std::vector<Behaviour> expected;
};

} // namespace

void DifferentialTest::start(unsigned seed) {
  interpreter = {};
  original = makeRandomProgram(seed);
  expected.clear();
  for (ArrayRef<int32_t> inputs : feeds) {
    expected.push_back(interpreter.run(*original, inputs));
    EXPECT_FALSE(llvm::is_contained(expected.back().outputs, std::nullopt))
        << "the program for seed " << seed << " does not run";
  }
}

::testing::AssertionResult DifferentialTest::agreesAfter(StringRef pipeline) {
  result = original->clone();
  ::testing::AssertionResult agrees = succeeds(run(pipeline, *result));
  for (size_t index = 0; agrees && hasChanged() && index < feeds.size();
       ++index)
    agrees = interpreter.refines(interpreter.run(*result, feeds[index]),
                                 expected[index]);
  if (!agrees)
    agrees << "\nafter " << pipeline.str() << " on\n"
           << toString(*original) << "which gives\n"
           << toString(*result);
  return agrees;
}

TEST_F(DifferentialTest, EachPass) {
  std::map<StringRef, unsigned> changes;
  for (unsigned seed = 0; seed < numSeeds(25); ++seed) {
    start(seed);
    for (StringRef pass : passes) {
      ASSERT_TRUE(agreesAfter(pass)) << "seed " << seed;
      changes[pass] += hasChanged();
    }
  }
  // Only after other passes can a function be unused.
  changes.erase("remove-unused-functions");
  for (auto [pass, count] : changes)
    EXPECT_GT(count, 0U) << pass.str() << " was never put to the test";
}

TEST_F(DifferentialTest, RandomPipelines) {
  for (unsigned seed = 0; seed < numSeeds(40); ++seed) {
    start(1'000'000 + seed);
    std::mt19937 random(seed);
    std::string pipeline = "frames";
    for (unsigned length = 2 + random() % 10; length > 0; --length)
      pipeline.append(",").append(passes[random() % passes.size()]);
    ASSERT_TRUE(agreesAfter(pipeline)) << "seed " << seed;
  }
}

TEST_F(DifferentialTest, CleanupAndThenNothingMore) {
  for (unsigned seed = 0; seed < numSeeds(25); ++seed) {
    start(2'000'000 + seed);
    ASSERT_TRUE(agreesAfter("cleanup")) << "seed " << seed;
    // Through the text form, so that the nodes get other ids.
    std::string text = toString(*result);
    opSets = [&](StringRef, int64_t) { return original->opSet(); };
    ASSERT_TRUE(leavesAlone("cleanup", text)) << "seed " << seed << "\n"
                                              << text;
  }
}

TEST_F(DifferentialTest, Default) {
  for (unsigned seed = 0; seed < numSeeds(15); ++seed) {
    start(3'000'000 + seed);
    ASSERT_TRUE(agreesAfter("default")) << "seed " << seed;
  }
}
