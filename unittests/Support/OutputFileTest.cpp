#include "espalier/Support/OutputFile.h"

#include "TestFolder.h"

#include "espalier/Testing/Testing.h"

#include "llvm/Support/FileSystem.h"

using namespace espalier;
namespace fs = llvm::sys::fs;

using OutputFileTest = FolderTest;
using FileNames = std::vector<std::string>;

TEST_F(OutputFileTest, ReplacesTheFileOnlyOnCommit) {
  auto file = llvm::cantFail(OutputFile::create(write("out", "old")));
  file->reserve(100);
  EXPECT_TRUE(succeeds(file->write("ne")));
  EXPECT_TRUE(succeeds(file->write("w")));
  EXPECT_TRUE(succeeds(file->close(/*sync=*/true)));
  EXPECT_EQ(read("out"), "old");
  EXPECT_TRUE(succeeds(file->commit()));
  EXPECT_EQ(read("out"), "new");
  EXPECT_EQ(files(), FileNames{"out"});
}

TEST_F(OutputFileTest, LeavesNothingWithoutACommit) {
  EXPECT_TRUE(succeeds(
      llvm::cantFail(OutputFile::create(path("a/b/out")))->write("x")));
  EXPECT_EQ(files(), FileNames{});
}

TEST_F(OutputFileTest, MakesFoldersWhateverTheyAreCalled) {
  EXPECT_TRUE(succeeds(writeFile(path("100%/a b/out"), "x")));
  EXPECT_EQ(read("100%/a b/out"), "x");
}

TEST_F(OutputFileTest, FollowsALinkAndKeepsTheMode) {
  fs::perms mode = fs::owner_read | fs::owner_write;
  ASSERT_FALSE(fs::setPermissions(write("real", "old"), mode));
  ASSERT_FALSE(fs::create_link(path("real"), path("link")));
  EXPECT_TRUE(succeeds(writeFile(path("link"), "new")));
  EXPECT_EQ(read("real"), "new");
  EXPECT_EQ(*fs::getPermissions(path("real")), mode);
}

TEST_F(OutputFileTest, FollowsLinksThatDangle) {
  ASSERT_FALSE(fs::create_link("second", path("first")));
  ASSERT_FALSE(fs::create_link("new/real", path("second")));
  EXPECT_TRUE(succeeds(writeFile(path("first"), "x")));
  EXPECT_EQ(read("new/real"), "x");

  ASSERT_FALSE(fs::create_link("loop", path("loop")));
  EXPECT_TRUE(failsWith(writeFile(path("loop"), "x"), {"symbolic links"}));
}

TEST_F(OutputFileTest, AppendsARangeOfAnotherFile) {
  int source = -1;
  ASSERT_FALSE(fs::openFileForRead(write("in", "0123456789"), source));
  auto file = llvm::cantFail(OutputFile::create(path("out")));
  uint64_t copied = file->copyFrom(source, 2, 5);
  EXPECT_FALSE(fs::closeFile(source));
  EXPECT_TRUE(succeeds(file->write(StringRef("23456").drop_front(copied))));
  EXPECT_TRUE(succeeds(file->commit()));
  EXPECT_EQ(read("out"), "23456");
}

TEST_F(OutputFileTest, RefusesAtOnceWhatCannotBeAFile) {
  write("folder/file", "");
  for (const std::string &bad :
       {std::string(), path("new/"), path("folder"), path("folder/file/out")})
    EXPECT_TRUE(
        failsWith(OutputFile::create(bad).takeError(), {"cannot write", bad}));
  EXPECT_EQ(files(), FileNames{"folder"});
}
