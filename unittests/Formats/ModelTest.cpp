#include "Formats/FormatInfo.h"
#include "Formats/TensorFlow/GraphDefTest.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;
using namespace espalier::tfproto;

namespace {

class ModelTest : public FormatTest {
protected:
  std::string frozen = graphDef({placeholder("x")});
};

} // namespace

TEST_F(ModelTest, FormatsHaveNames) {
  for (const FormatInfo *info : allFormats())
    EXPECT_EQ(llvm::cantFail(parseFormat(toString(info->format).upper())),
              info->format);
  EXPECT_TRUE(failsWith(parseFormat("h5").takeError(), {"'h5'", "graphdef"}));
  EXPECT_FALSE(findOpSet("nothing", 1));
}

TEST_F(ModelTest, TheOptionThenThePathThenTheBytesTellTheFormat) {
  EXPECT_EQ(load("model", frozen).format(), Format::GraphDef);
  EXPECT_EQ(load("A.PB", frozen).format(), Format::GraphDef);
  EXPECT_TRUE(
      failsWith(loadError("a.esp", frozen),
                {"a.esp", "looks like a GraphDef", "--format graphdef"}));
  loadOptions.format = Format::GraphDef;
  EXPECT_EQ(load("a.esp", frozen).graph().numNodes(), 1U);
}

TEST_F(ModelTest, SaysWhyNothingCanBeLoaded) {
  EXPECT_TRUE(failsWith(loadError("a.pb", ""), {"empty"}));
  EXPECT_TRUE(failsWith(loadError("a.pbtxt", "\xef\xbb\xbf\r\n"), {"empty"}));
  EXPECT_TRUE(failsWith(loadError("a", "hello"), {"cannot tell"}));
  EXPECT_TRUE(failsWith(loadError("a", "GGUF"), {"looks like a GGUF"}));
  EXPECT_TRUE(failsWith(loadError("a.pb", "version https://git-lfs..."),
                        {"not a GraphDef", "git lfs pull"}));
  EXPECT_TRUE(
      failsWith(loadModel(folder.path("a.pb")).takeError(), {"cannot read"}));
  EXPECT_TRUE(failsWith(loadModel(folder.path("")).takeError(), {"neither"}));
  loadOptions.signatures = {"key"};
  EXPECT_TRUE(failsWith(loadError("a.pb", frozen), {"only a SavedModel"}));
}

TEST_F(ModelTest, RecognizesACheckpointByAnyOfItsNames) {
  for (const char *name : {"checkpoint", "w.index", "w.data-00000-of-00001"})
    folder.write(name, "bytes");
  for (const char *name : {"", "w", "w.data-00000-of-00001"})
    EXPECT_TRUE(failsWith(loadModel(folder.path(name)).takeError(),
                          {"is a TensorFlow checkpoint"}));
  EXPECT_TRUE(succeeds(loadModel(folder.write("w", frozen)).takeError()));
}

TEST_F(ModelTest, RecognizesFilesByTheirBytes) {
  for (const auto &[bytes, expected] :
       Files{{"\x89HDF\r\n", "Keras"},
             {"....TFL3", "Lite"},
             {"\x01\x57\xfb\x80\x8b\x24\x75\x47\xdb", "checkpoint"},
             {"\xef\xbb\xbf # comment\r\nnode {", "text GraphDef"},
             {"<html>", "HTML"},
             {"404: Not Found\n", "failed download: '404: Not Found'"},
             {"\x80\x04\x95", "pickle"},
             {std::string("\x10\0\0\0\0\0\0\0{\"", 10), "safetensors"},
             {"espalier 1", "Espalier"},
             {"ir_version: 8", "ONNX model in protobuf text"},
             {"meta_graphs {", "SavedModel in protobuf text"},
             {Proto().varint(1, 1).bytes(2, frozen), "SavedModel"},
             {entry(entry("", frozen), frozen), "MetaGraphDef"}})
    EXPECT_TRUE(StringRef(sniff(bytes).description).contains(expected))
        << expected;
  for (StringRef bytes : {"\x01\x02", "\x10\x01", "\x0a\x7f\x01"})
    EXPECT_EQ(sniff(bytes).description, "");
}

TEST_F(ModelTest, ACloneOutlivesTheModelAndItsFile) {
  Model model = orEmpty(loadModel(folder.write("a.pb", frozen)));
  EXPECT_EQ(model.sizeOnDisk(), frozen.size());
  Model copy = model.clone();
  model.graph().findNode("x").setName("y");
  EXPECT_EQ(llvm::cantFail(saveModel(model, folder.path("a.pb"))),
            frozen.size());
  model = Model(nullptr);
  EXPECT_EQ(folder.read("a.pb"), graphDef({placeholder("y")}).str());
  EXPECT_EQ(save(copy, "a.pb"), frozen);
}

TEST_F(ModelTest, LoadsOneBuffer) {
  Model model = orEmpty(loadModel(llvm::MemoryBuffer::getMemBuffer(frozen)));
  EXPECT_EQ(save(model, "out"), frozen);
  EXPECT_EQ(save(model, "saved_model.pb"), frozen);
}

TEST_F(ModelTest, OnlyTheTextFormIsConverted) {
  Model model = load("a.pb", frozen);
  EXPECT_EQ(save(load("a.esp", save(model, "a.esp")), "a.pb"), frozen);
  EXPECT_EQ(warnings.size(), 1U);

  EXPECT_TRUE(failsWith(saveError(modelFrom("x = Data()"), "a.pb"),
                        {"'builtin'", "'tensorflow'"}));
  EXPECT_TRUE(failsWith(saveModel(model, "").takeError(), {"empty"}));
  saveOptions.format = Format::SavedModel;
  EXPECT_TRUE(failsWith(saveError(model, "out"), {"not converted"}));
}
