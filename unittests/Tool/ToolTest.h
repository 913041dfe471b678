/// \file
/// The fixture for tests that run the built tool, as a user does.

#ifndef ESPALIER_UNITTESTS_TOOL_TOOLTEST_H
#define ESPALIER_UNITTESTS_TOOL_TOOLTEST_H

#include "TestFolder.h"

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

/// The tool does not run in the test's folder, so hand it what `path` and
/// `write` return.
class ToolTest : public FolderTest {
protected:
  /// Runs `espalier` with these arguments, and nothing on standard input.
  ToolRun espalier(const std::vector<std::string> &arguments) const;

  /// Runs a bash script in the test's folder, with the tool on the PATH and in
  /// $ESPALIER.
  ToolRun shell(const std::string &script) const;

private:
  ToolRun execute(ArrayRef<StringRef> words) const;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_TOOL_TOOLTEST_H
