/// \file
/// The fixture for tests that run the built tool, as a user does.

#ifndef ESPALIER_UNITTESTS_TOOL_TOOLTEST_H
#define ESPALIER_UNITTESTS_TOOL_TOOLTEST_H

#include "espalier/Support/LLVM.h"

#include "llvm/ADT/SmallString.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace espalier {

/// How a run of the tool ended.
struct ToolRun {
  /// Negative if the tool crashed, hung or could not be started.
  int status = -1;
  std::string out;
  std::string err;

  /// Whether the status is `expected`, and standard error has each fragment.
  ::testing::AssertionResult exits(int expected,
                                   ArrayRef<StringRef> fragments = {}) const;
  /// Whether the status is 0, and standard output has each fragment.
  ::testing::AssertionResult prints(ArrayRef<StringRef> fragments) const;
};

/// Gives each test an empty folder of its own. The tool does not run in that
/// folder, so hand it what `path` and `write` return.
class ToolTest : public ::testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  std::string path(StringRef name) const;
  /// Makes the file, and the folders above it. Returns its path.
  std::string write(StringRef name, StringRef contents) const;
  /// A missing file fails the test.
  std::string read(StringRef name) const;
  bool exists(StringRef name) const;
  /// The sorted names of what is directly in the folder, or in `subfolder`.
  std::vector<std::string> files(StringRef subfolder = {}) const;

  /// Runs `espalier` with these arguments, and nothing on standard input.
  ToolRun espalier(const std::vector<std::string> &arguments) const;

private:
  /// Holds the test's folder, and beside it what the tool printed.
  llvm::SmallString<128> root;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_TOOL_TOOLTEST_H
