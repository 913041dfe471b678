#include "TestFolder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fstream>

using namespace espalier;
namespace fs = llvm::sys::fs;

TestFolder::TestFolder() {
  EXPECT_FALSE(fs::createUniqueDirectory("espalier-test", root));
  EXPECT_FALSE(fs::create_directory(path("")));
}

TestFolder::~TestFolder() { EXPECT_FALSE(fs::remove_directories(root)); }

std::string TestFolder::path(StringRef name) const {
  return (root + "/files/" + name).str();
}

std::string TestFolder::write(StringRef name, StringRef contents) const {
  std::string file = path(name);
  EXPECT_FALSE(fs::create_directories(llvm::sys::path::parent_path(file)));
  EXPECT_TRUE(std::ofstream(file, std::ios::binary) << contents.str());
  return file;
}

std::string TestFolder::read(StringRef name) const {
  auto buffer = llvm::MemoryBuffer::getFile(path(name));
  if (buffer)
    return (*buffer)->getBuffer().str();
  ADD_FAILURE() << "cannot read " << path(name);
  return {};
}

bool TestFolder::exists(StringRef name) const { return fs::exists(path(name)); }

std::vector<std::string> TestFolder::files(StringRef subfolder) const {
  std::vector<std::string> names;
  std::error_code failed;
  for (fs::directory_iterator entry(path(subfolder), failed), end;
       !failed && entry != end; entry.increment(failed))
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  EXPECT_FALSE(failed);
  llvm::sort(names);
  return names;
}
