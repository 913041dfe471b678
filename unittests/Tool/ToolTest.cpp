#include "Tool/ToolTest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <fstream>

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

static std::string contentsOf(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (buffer)
    return (*buffer)->getBuffer().str();
  ADD_FAILURE() << "cannot read " << path;
  return {};
}

void ToolTest::SetUp() {
  ASSERT_FALSE(fs::createUniqueDirectory("espalier-test", root));
  ASSERT_FALSE(fs::create_directory(path("")));
}

void ToolTest::TearDown() { EXPECT_FALSE(fs::remove_directories(root)); }

std::string ToolTest::path(StringRef name) const {
  return (root + "/files/" + name).str();
}

std::string ToolTest::write(StringRef name, StringRef contents) const {
  std::string file = path(name);
  EXPECT_FALSE(fs::create_directories(llvm::sys::path::parent_path(file)));
  EXPECT_TRUE(std::ofstream(file, std::ios::binary) << contents.str());
  return file;
}

std::string ToolTest::read(StringRef name) const {
  return contentsOf(path(name));
}

bool ToolTest::exists(StringRef name) const { return fs::exists(path(name)); }

std::vector<std::string> ToolTest::files(StringRef subfolder) const {
  std::vector<std::string> names;
  std::error_code failed;
  for (fs::directory_iterator entry(path(subfolder), failed), end;
       !failed && entry != end; entry.increment(failed))
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  EXPECT_FALSE(failed);
  llvm::sort(names);
  return names;
}

ToolRun ToolTest::espalier(const std::vector<std::string> &arguments) const {
  constexpr unsigned secondsUntilHung = 120;
  SmallVector<StringRef> words = {ESPALIER_TOOL_PATH};
  llvm::append_range(words, arguments);
  std::string out = (root + "/stdout").str();
  std::string err = (root + "/stderr").str();

  ToolRun run;
  run.status = llvm::sys::ExecuteAndWait(
      words.front(), words, {}, {StringRef(""), StringRef(out), StringRef(err)},
      secondsUntilHung);
  run.out = contentsOf(out);
  run.err = contentsOf(err);
  // A redirection does not truncate.
  EXPECT_FALSE(fs::remove(out));
  EXPECT_FALSE(fs::remove(err));
  return run;
}
