/// \file
/// Replays the fuzzer's seeds, and each input that ever was a finding.

#include "Targets.h"

#include "espalier/Testing/Testing.h"

#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

using namespace espalier;
using namespace espalier::fuzz;

namespace {

class FuzzReplay : public ::testing::TestWithParam<size_t> {};

} // namespace

TEST_P(FuzzReplay, KeepsEveryPromise) {
  const Target &target = allTargets()[GetParam()];
  size_t numAccepted = 0;
  for (const auto &file : std::filesystem::directory_iterator(
           ESPALIER_FUZZ_INPUTS "/" + target.name.str())) {
    auto input = llvm::MemoryBuffer::getFile(file.path().string());
    ASSERT_TRUE(input) << file.path();
    Outcome outcome = Outcome::Refused;
    EXPECT_TRUE(succeeds(target.run((*input)->getBuffer()).moveInto(outcome)))
        << file.path();
    numAccepted += outcome == Outcome::Accepted;
  }
  EXPECT_GT(numAccepted, 0U) << "no seed gets through the passes";
}

INSTANTIATE_TEST_SUITE_P(, FuzzReplay,
                         ::testing::Range<size_t>(0, allTargets().size()),
                         [](const ::testing::TestParamInfo<size_t> &index) {
                           return allTargets()[index.param].name.str();
                         });
