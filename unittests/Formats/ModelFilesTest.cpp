#include "Formats/Commit.h"
#include "Formats/Destination.h"
#include "Formats/FormatTest.h"
#include "Formats/ModelSource.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;
using llvm::MemoryBuffer;
using llvm::sys::fs::create_link;

namespace {

class ModelFilesTest : public FormatTest {
protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(
        ModelSource::open(folder.write("in/main", "graph")).moveInto(source)));
  }

  StringRef read(StringRef name) {
    StringRef bytes;
    EXPECT_TRUE(succeeds(source->read(name).moveInto(bytes)));
    return bytes;
  }

  std::shared_ptr<ModelSource> source;
};

} // namespace

TEST_F(ModelFilesTest, ReadsEachFileOnce) {
  ASSERT_FALSE(
      create_link(folder.write("in/sub/data", "abc"), folder.path("in/link")));
  EXPECT_EQ(read("sub/data").data(), read("./sub/../sub/data").data());
  EXPECT_EQ(source->totalSize(), 8U);
  EXPECT_EQ(read("link"), "abc");
  EXPECT_EQ(llvm::cantFail(source->list()),
            (std::vector<std::string>{"link", "main", "sub/data"}));
}

TEST_F(ModelFilesTest, PathsStayInTheFolder) {
  std::string outside = folder.write("inside/secret", "x");
  ASSERT_FALSE(create_link(outside, folder.path("in/file")));
  ASSERT_FALSE(create_link(folder.path("inside"), folder.path("in/folder")));
  for (const char *path : {"..", "../inside/secret", "a/../../inside/secret",
                           "file", "folder/secret", outside.c_str()})
    EXPECT_TRUE(failsWith(source->read(path).takeError(), {"leaves", path}));

  folder.write("in/sub/data", "");
  EXPECT_TRUE(failsWith(source->read("sub").takeError(), {"not a regular"}));
  for (StringRef path : {StringRef("missing"), StringRef("main\0x", 6)})
    EXPECT_TRUE(failsWith(source->read(path).takeError(), {"cannot read"}));
}

TEST_F(ModelFilesTest, BuffersStandForAFolder) {
  auto adopt = [](ArrayRef<StringRef> names) {
    ModelBuffers buffers;
    for (StringRef name : names)
      buffers.push_back(MemoryBuffer::getMemBufferCopy(name, name));
    return ModelSource::adopt(std::move(buffers));
  };
  std::string onDisk = folder.path("in/main");
  ASSERT_TRUE(succeeds(adopt({"main", "./data"}).moveInto(source)));
  EXPECT_EQ(read("data"), "./data");
  EXPECT_FALSE(source->locate(read("data")));
  EXPECT_TRUE(failsWith(source->read("other").takeError(), {"cannot read"}));
  EXPECT_TRUE(failsWith(source->read(onDisk).takeError(), {"leaves"}));
  EXPECT_TRUE(failsWith(adopt({}).takeError(), {"missing"}));
  EXPECT_TRUE(failsWith(adopt({"a", "./a"}).takeError(), {"two buffers"}));
}

TEST_F(ModelFilesTest, CopiesLargeRangesOverTheirOwnFile) {
  std::string weights;
  for (int number = 0; weights.size() < 600000; ++number)
    weights += std::to_string(number);
  folder.write("in/data", weights);
  StringRef mapped = read("data").drop_front(5);
  EXPECT_EQ(source->locate(mapped).value_or(ModelSource::Place()).offset, 5U);

  Destination destination(folder.path("in/main"), graphDefFormat, source.get());
  ModelOutput output("main", &destination);
  Rope &data = output.addFile("data");
  data.copy("head");
  data.borrow(mapped);
  data.borrow(weights);
  std::string expected = "head" + weights.substr(5) + weights;
  EXPECT_TRUE(succeeds(commitModel(destination, output, {})));
  EXPECT_TRUE(folder.read("in/data") == expected);
  EXPECT_TRUE(mapped == weights.substr(5));
}

TEST_F(ModelFilesTest, ASideFileSparesThoseOfTheSource) {
  folder.write("in/out.data", "");
  folder.write("in/main.data", "");
  read("out.data");
  read("main.data");
  auto sideFile = [&](StringRef name) {
    Destination destination(folder.path(name), graphDefFormat, source.get());
    return ModelOutput(name, &destination).nameSideFile(".data");
  };
  EXPECT_EQ(sideFile("in/out"), "out.2.data");
  EXPECT_EQ(sideFile("in/main"), "main.data");
  EXPECT_EQ(sideFile("elsewhere/out"), "out.data");
}
