/// \file
/// The fixture for tests that need files.

#ifndef ESPALIER_UNITTESTS_FOLDERTEST_H
#define ESPALIER_UNITTESTS_FOLDERTEST_H

#include "espalier/Support/LLVM.h"

#include "llvm/ADT/SmallString.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace espalier {

/// Gives each test an empty folder of its own.
class FolderTest : public ::testing::Test {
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

private:
  /// Holds the test's folder, so that there is room for files beside it.
  llvm::SmallString<128> root;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_FOLDERTEST_H
