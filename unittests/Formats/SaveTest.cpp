/// \file
/// What a save does to the files around it. For faults, see SaveFaultTest.cpp.

#include "Formats/WeightedModels.h"

#include <filesystem>

#include <unistd.h>

using namespace espalier;

namespace {

class SaveTest : public FormatTest {
protected:
  using FileList = std::vector<std::string>;

  /// Returns the model's contents.
  std::string put(const std::string &subfolder, Format format, char mark) {
    writeFiles(folder, subfolder, weightedModel(format, mark));
    return contents(subfolder + "/" + mainFileOf(format));
  }
  std::string contents(const std::string &name) {
    return contentsOfModel(folder.path(name));
  }
  Error trySave(StringRef from, StringRef to) {
    return saveModel(orEmpty(loadModel(folder.path(from))), folder.path(to),
                     saveOptions)
        .takeError();
  }
  void saveAs(StringRef from, StringRef to) {
    EXPECT_TRUE(succeeds(trySave(from, to)));
  }
  void makeLink(StringRef name, const std::string &target) {
    std::filesystem::path link = folder.path(name);
    create_directories(link.parent_path());
    create_symlink(target, link);
  }
  bool isLink(StringRef name) {
    return std::filesystem::is_symlink(folder.path(name));
  }
  void setMode(StringRef name, unsigned mode) {
    permissions(folder.path(name), std::filesystem::perms(mode));
  }
  unsigned modeOf(StringRef name) {
    return unsigned(std::filesystem::status(folder.path(name)).permissions());
  }
};

} // namespace

TEST_F(SaveTest, TheResultDoesNotDependOnWhatWasThere) {
  for (Format format : {Format::Onnx, Format::Tfjs, Format::SavedModel}) {
    std::string top = toString(format).str();
    std::string main = "/" + mainFileOf(format);
    put(top + "/in", format, 'a');
    put(top + "/used", format, 'b');
    std::string in = (Twine(top) + "/in" + main).str();
    saveAs(in, (Twine(top) + "/fresh" + main).str());
    for (const char *place : {"/used", "/used", "/in", "/in"}) {
      saveAs(in, (Twine(top) + place + main).str());
      EXPECT_TRUE(snapshot(folder, top + place) ==
                  snapshot(folder, top + "/fresh"))
          << top << place;
    }
    EXPECT_EQ(folder.files(top), (FileList{"fresh", "in", "used"}));
  }
  EXPECT_EQ(folder.files("tfjs/in"),
            (FileList{"m.json", "m.json.shard1.bin", "m.json.shard2.bin"}));
  EXPECT_EQ(warnings, FileList());
}

TEST_F(SaveTest, WeightsThatAreThereAlreadyAreNotWritten) {
  put("in", Format::Onnx, 'a');
  saveAs("in/m.onnx", "m.onnx");
  std::filesystem::create_hard_link(folder.path("m.onnx.data"),
                                    folder.path("same"));
  saveAs("in/m.onnx", "m.onnx");
  saveAs("m.onnx", "m.onnx");
  EXPECT_EQ(std::filesystem::hard_link_count(folder.path("same")), 2U);
}

TEST_F(SaveTest, SparesTheWeightsThatANeighbourReads) {
  for (Format format : {Format::Onnx, Format::Tfjs}) {
    std::string main = "out/" + mainFileOf(format);
    std::string first = put("out", format, 'a');
    folder.write("out/first.bak", folder.read(main));
    std::string second = put("b", format, 'b');
    saveAs("b/" + mainFileOf(format), main);
    std::filesystem::create_hard_link(folder.path(main),
                                      folder.path(main + ".orig"));
    std::string third = put("c", format, 'c');
    saveAs("c/" + mainFileOf(format), main);
    FileList settled = folder.files("out");
    saveAs(main, main);

    EXPECT_TRUE(contents("out/first.bak") == first);
    EXPECT_TRUE(contents(main + ".orig") == second);
    EXPECT_TRUE(contents(main) == third);
    EXPECT_EQ(folder.files("out"), settled);
  }
}

TEST_F(SaveTest, SparesTheWeightsOfTheSource) {
  std::string model = put(".", Format::Onnx, 'a');
  saveAs("m.onnx", "m.onnx");
  std::filesystem::rename(folder.path("m.onnx"), folder.path("old.onnx"));
  saveAs("old.onnx", "m.onnx");
  EXPECT_EQ(folder.files(),
            (FileList{"m.onnx", "m.onnx.2.data", "m.onnx.data", "old.onnx"}));
  EXPECT_TRUE(failsWith(trySave("old.onnx", "m.onnx.data"), {"part of"}));
  EXPECT_TRUE(contents("old.onnx") == model);
}

TEST_F(SaveTest, DeletesNothingButWeightsInItsFolder) {
  put("in", Format::Tfjs, 'a');
  for (const char *name : {"out/notes.txt", "other.bin", "out/unused.bin"})
    folder.write(name, "mine");
  folder.write(
      "out/m.json",
      R"({"weightsManifest":[{"paths":["notes.txt","../other.bin"]}]})");
  saveAs("in/m.json", "out/m.json");
  for (const char *name : {"out/notes.txt", "other.bin", "out/unused.bin"})
    EXPECT_EQ(folder.read(name), "mine");
}

TEST_F(SaveTest, OneModelCanBeSavedOverItsFilesAgainAndAgain) {
  for (Format format : {Format::Onnx, Format::Tfjs, Format::SavedModel}) {
    std::string main = "in/" + mainFileOf(format);
    for (const char *used : {"in", "other"})
      std::filesystem::remove_all(folder.path(used));
    std::string expected = put("in", format, 'a');
    Model model = orEmpty(loadModel(folder.path(main)));
    for (char other : {'b', 'c'}) {
      put("other", format, other);
      saveAs("other/" + mainFileOf(format), main);
      EXPECT_TRUE(succeeds(saveModel(model, folder.path(main)).takeError()));
      EXPECT_TRUE(contents(main) == expected) << main;
    }
  }
}

TEST_F(SaveTest, ASavedModelInsideItsSourceDoesNotGrow) {
  put("in", Format::SavedModel, 'a');
  saveAs("in", "in/small");
  Files once = snapshot(folder);
  saveAs("in", "in/small");
  EXPECT_TRUE(snapshot(folder) == once);
}

TEST_F(SaveTest, AModelBehindALinkLoadsByBothPaths) {
  std::string model = put("in", Format::Onnx, 'a');
  makeLink("out/latest.onnx", "../store/v1.onnx");
  for (int round = 0; round < 2; ++round) {
    saveAs("in/m.onnx", "out/latest.onnx");
    EXPECT_TRUE(isLink("out/latest.onnx"));
    EXPECT_TRUE(contents("out/latest.onnx") == model);
    EXPECT_TRUE(contents("store/v1.onnx") == model);
    EXPECT_EQ(folder.files("store"), (FileList{"latest.onnx.data", "v1.onnx"}));
  }
}

TEST_F(SaveTest, FollowsALinkToASavedModelAndKeepsTheModes) {
  put("a", Format::SavedModel, 'a');
  std::string model = put("b", Format::SavedModel, 'b');
  makeLink("latest", "store/1");
  saveAs("a", "latest");
  setMode("store/1", 0750);
  setMode("store/1/variables/variables.index", 0600);
  saveAs("b", "latest");
  EXPECT_TRUE(isLink("latest"));
  EXPECT_TRUE(contents("store/1") == model);
  EXPECT_EQ(modeOf("store/1"), 0750U);
  EXPECT_EQ(modeOf("store/1/variables/variables.index"), 0600U);
}

TEST_F(SaveTest, NewWeightsAreAsPrivateAsTheModel) {
  put(".", Format::Onnx, 'a');
  setMode("m.onnx", 0640);
  saveAs("m.onnx", "m.onnx");
  EXPECT_EQ(modeOf("m.onnx"), 0640U);
  EXPECT_EQ(modeOf("m.onnx.data"), 0640U);
}

TEST_F(SaveTest, NeverWritesWeightsThroughALink) {
  put("in", Format::Onnx, 'a');
  makeLink("out/m.onnx.data", folder.write("shared", "theirs"));
  saveAs("in/m.onnx", "out/m.onnx");
  EXPECT_EQ(folder.read("shared"), "theirs");

  put("a", Format::SavedModel, 'a');
  std::string other = put("b", Format::SavedModel, 'b');
  makeLink("c/variables", "../b/variables");
  EXPECT_TRUE(failsWith(trySave("a", "c"), {"symbolic link"}));
  EXPECT_TRUE(contents("b") == other);
}

TEST_F(SaveTest, TheWorkingDirectoryIsNotExchanged) {
  std::string model = put("in", Format::SavedModel, 'a');
  put("out", Format::SavedModel, 'b');
  std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path("out"));
  saveAs("in", "out");
  EXPECT_TRUE(contentsOfModel(".") == model);
  std::filesystem::current_path(before);
}

TEST_F(SaveTest, ADeviceTakesOnlyOneFile) {
  put(".", Format::Onnx, 'a');
  put(".", Format::GraphDef, 'a');
  makeLink("null", "/dev/null");
  saveAs("m.pb", "null");
  EXPECT_TRUE(failsWith(trySave("m.onnx", "null"), {"several files"}));
}

TEST_F(SaveTest, AnObstacleChangesNothing) {
  put("in", Format::Tfjs, 'a');
  put("out", Format::Tfjs, 'b');
  folder.write("out/m.json.shard2.bin/file", "");
  Files before = snapshot(folder);
  EXPECT_TRUE(failsWith(trySave("in/m.json", "out/m.json"),
                        {"m.json.shard2.bin", "directory"}));
  EXPECT_TRUE(snapshot(folder) == before);
}

TEST_F(SaveTest, AnUnwritableFolderChangesNothing) {
  put("out", Format::Onnx, 'a');
  Files before = snapshot(folder);
  Model model = orEmpty(loadModel(folder.path("out/m.onnx")));
  setMode("..", 0755);
  setMode("out/m.onnx", 0666);
  setMode("out", 0555);
  // Root may write anywhere.
  constexpr uid_t nobody = 65534;
  uid_t user = geteuid();
  if (user == 0 && seteuid(nobody) != 0)
    GTEST_SKIP() << "there is no other user";
  EXPECT_TRUE(failsWith(saveModel(model, folder.path("out/m.onnx")).takeError(),
                        {"Permission denied"}));
  ASSERT_EQ(seteuid(user), 0);
  setMode("out", 0755);
  EXPECT_TRUE(snapshot(folder) == before);
}

TEST_F(SaveTest, RefusesWeightsThatHaveChangedSinceLoading) {
  put(".", Format::Onnx, 'a');
  Model model = orEmpty(loadModel(folder.path("m.onnx")));
  folder.write("weights.data", "short");
  EXPECT_TRUE(failsWith(saveModel(model, folder.path("out.onnx")).takeError(),
                        {"weights.data", "has been changed"}));
  EXPECT_FALSE(folder.exists("out.onnx"));
}

TEST_F(SaveTest, PathsMayBeSpelledAsPeopleDo) {
  for (Format format :
       {Format::GraphDef, Format::Onnx, Format::Tfjs, Format::SavedModel}) {
    std::string main = mainFileOf(format);
    std::string top = "modèle " + toString(format).str() + "/";
    std::string model = put(top, format, 'a');
    std::string shouted = top + "100% 模型/" + StringRef(main).upper();
    saveAs(top + main, shouted);
    EXPECT_TRUE(contents(shouted) == model) << shouted;
  }
}

TEST_F(SaveTest, WeightsThatWereNotFetchedAreNamed) {
  for (Format format : {Format::Onnx, Format::Tfjs, Format::SavedModel}) {
    Files files = weightedModel(format, 'a');
    std::string main = mainFileOf(format);
    std::string graph = files.extract(main).mapped();
    files.rbegin()->second = "version https://git-lfs.github.com/spec/v1\n";
    EXPECT_TRUE(failsWith(loadError(main, graph, files),
                          {files.rbegin()->first, "git lfs pull"}));
  }
}
