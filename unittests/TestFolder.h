/// \file
/// A place for the files of a test.

#ifndef ESPALIER_UNITTESTS_TESTFOLDER_H
#define ESPALIER_UNITTESTS_TESTFOLDER_H

#include "espalier/Support/LLVM.h"

#include "llvm/ADT/SmallString.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace espalier {

/// An empty folder, which goes with this object. Names are relative to it.
class TestFolder {
public:
  TestFolder();
  TestFolder(const TestFolder &) = delete;
  TestFolder &operator=(const TestFolder &) = delete;
  ~TestFolder();

  std::string path(StringRef name) const;
  /// Makes the file, and the folders above it. Returns its path.
  std::string write(StringRef name, StringRef contents) const;
  /// A missing file fails the test.
  std::string read(StringRef name) const;
  bool exists(StringRef name) const;
  /// The sorted names of what is directly in the folder, or in `subfolder`.
  std::vector<std::string> files(StringRef subfolder = {}) const;

private:
  /// Holds the test's folder, so that there is room for files beside it.
  llvm::SmallString<128> root;
};

class FolderTest : public ::testing::Test, protected TestFolder {};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_TESTFOLDER_H
