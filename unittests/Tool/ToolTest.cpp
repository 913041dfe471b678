#include "Tool/ToolTest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace espalier;
using ::testing::AssertionResult;
namespace fs = llvm::sys::fs;

static AssertionResult checkRun(const ToolRun &run, int status, StringRef text,
                                ArrayRef<StringRef> fragments) {
  auto failure = [&](const Twine &what) {
    return ::testing::AssertionFailure() << what.str() << "\nstandard output:\n"
                                         << run.out << "\nstandard error:\n"
                                         << run.err;
  };
  if (run.status != status)
    return failure("the status is " + Twine(run.status));
  for (StringRef fragment : fragments)
    if (!text.contains(fragment))
      return failure("'" + fragment + "' was not printed");
  return ::testing::AssertionSuccess();
}

AssertionResult ToolRun::exits(int expected,
                               ArrayRef<StringRef> fragments) const {
  return checkRun(*this, expected, err, fragments);
}

AssertionResult ToolRun::prints(ArrayRef<StringRef> fragments) const {
  return checkRun(*this, 0, out, fragments);
}

ToolRun ToolTest::espalier(const std::vector<std::string> &arguments) const {
  SmallVector<StringRef> words = {ESPALIER_TOOL_PATH};
  llvm::append_range(words, arguments);
  return execute(words);
}

ToolRun ToolTest::shell(const std::string &script) const {
  return execute(
      {"/bin/bash", "-c",
       R"(cd "$1" && ESPALIER=$2 && PATH=${2%/*}:$PATH || exit; )" + script,
       "bash", path(""), ESPALIER_TOOL_PATH});
}

ToolRun ToolTest::execute(ArrayRef<StringRef> words) const {
  constexpr unsigned secondsUntilHung = 120;
  std::string out = path("../stdout");
  std::string err = path("../stderr");

  ToolRun run;
  run.status = llvm::sys::ExecuteAndWait(
      words.front(), words, {}, {StringRef(""), StringRef(out), StringRef(err)},
      secondsUntilHung);
  run.out = read("../stdout");
  run.err = read("../stderr");
  // A redirection does not truncate.
  EXPECT_FALSE(fs::remove(out));
  EXPECT_FALSE(fs::remove(err));
  return run;
}
