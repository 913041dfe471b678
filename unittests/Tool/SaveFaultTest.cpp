/// \file
/// Upsets each call of a save in turn, and looks at what is left.

#include "Formats/WeightedModels.h"
#include "Tool/ToolTest.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <csignal>
#include <filesystem>

using namespace espalier;

namespace {

/// What is at OUT before the save.
enum class Occupant : uint8_t { Nothing, AnotherModel, TheModel, ItsResult };

/// The last says whether the file system is a plain one, such as FAT.
using SaveScenario = std::tuple<Format, Occupant, bool>;

class SaveFaultTest : public ToolTest,
                      public ::testing::WithParamInterface<SaveScenario> {
protected:
  void SetUp() override {
    std::tie(format, occupant, isPlain) = GetParam();
    out = "out/" + mainFileOf(format);
    bool isInPlace = occupant >= Occupant::TheModel;
    model = isInPlace ? out : "in/" + mainFileOf(format);
    writeFiles(*this, isInPlace ? "out" : "in", weightedModel(format, 'a'));
    if (occupant == Occupant::AnotherModel)
      writeFiles(*this, "out", weightedModel(format, 'b'));
    // From now on, the old model has the names that the new one wants.
    if (occupant == Occupant::AnotherModel || occupant == Occupant::ItsResult)
      llvm::cantFail(
          saveModel(llvm::cantFail(loadModel(path(out))), path(out)));
    before = snapshot(*this);
    oldModel = contentsOfModel(path(out));

    calls = save(/*faultAt=*/1000, 0).err;
    after = snapshot(*this);
    newModel = contentsOfModel(path(out));
    ASSERT_TRUE(succeeds(loadModel(path(out)).takeError()));
    ASSERT_TRUE(oldModel != newModel) << calls;
  }

  /// Starts from `before`. Each format's cut changes its graph.
  ToolRun save(size_t faultAt, int signal) {
    for (const std::string &name : files())
      std::filesystem::remove_all(path(name));
    for (const auto &[name, contents] : before)
      if (name.back() != '/')
        write(name, contents);
    StringRef cut = format == Format::Tfjs   ? "--fetch a"
                    : format == Format::Onnx ? "--feed 'a=uint8[2]'"
                                             : "--feed 'a=uint8[2]' --fetch a";
    return shell(("FAULT_AT=" + Twine(faultAt) + " FAULT_SIGNAL=" +
                  Twine(signal) + " FAULT_PLAIN=" + Twine(int(isPlain)) +
                  " LD_PRELOAD='" ESPALIER_FAULT_INJECTOR_PATH
                  "' espalier opt -q --passes '' " +
                  cut + " " + model + " -o " + out + "; exit $?")
                     .str());
  }

  void forEachFault(int signal, function_ref<void(const ToolRun &)> check) {
    size_t numCalls = StringRef(calls).count("call ");
    ASSERT_GE(numCalls, 3U) << calls;
    for (size_t faultAt = 1; faultAt <= numCalls; ++faultAt) {
      ToolRun run = save(faultAt, signal);
      SCOPED_TRACE(run.err);
      ASSERT_TRUE(StringRef(run.err).contains("fault in"));
      check(run);
    }
  }

  Format format = Format::Text;
  Occupant occupant = Occupant::Nothing;
  bool isPlain = false;
  std::string model, out;
  /// Of a save that goes well.
  std::string calls;
  Files before, after;
  std::string oldModel, newModel;
};

using SignalTest = ToolTest;

} // namespace

TEST_P(SaveFaultTest, AnErrorChangesNothing) {
  forEachFault(0, [&](const ToolRun &run) {
    if (run.status != 0) {
      EXPECT_TRUE(run.exits(1, {"cannot write", "No space left"}));
      EXPECT_TRUE(snapshot(*this) == before);
      return;
    }
    EXPECT_TRUE(contentsOfModel(path(out)) == newModel);
    EXPECT_TRUE(snapshot(*this) == after ||
                run.exits(0, {"warning", "No space left"}));
  });
}

TEST_P(SaveFaultTest, AnInterruptLeavesNoTrace) {
  int signal = occupant == Occupant::Nothing ? SIGINT : SIGTERM;
  std::signal(signal, SIG_DFL);
  forEachFault(signal, [&](const ToolRun &run) {
    EXPECT_TRUE(run.exits(128 + signal));
    bool isEarly = StringRef(run.err).contains("fault in write") &&
                   !StringRef(run.err).contains("rename");
    Files left = snapshot(*this);
    if (left == before)
      return;
    EXPECT_FALSE(isEarly);
    EXPECT_TRUE(contentsOfModel(path(out)) == newModel);
    EXPECT_EQ(left.size(), after.size());
  });
}

TEST_P(SaveFaultTest, AKillLeavesTheOldModelOrTheNew) {
  // Only a save in place is safe from a power cut too.
  EXPECT_EQ(StringRef(calls).split("rename").first.contains("fsync"),
            model == out)
      << calls;
  bool cannotExchange = isPlain && format == Format::SavedModel &&
                        occupant == Occupant::AnotherModel;
  forEachFault(SIGKILL, [&](const ToolRun &run) {
    EXPECT_TRUE(run.exits(128 + SIGKILL));
    if (cannotExchange && !exists(out))
      return;
    std::string left = contentsOfModel(path(out));
    EXPECT_TRUE(left == oldModel || left == newModel) << left.substr(0, 200);
    // ONNX's own loader refuses weights that have two names.
    if (format == Format::Onnx && exists(out)) {
      for (const std::string &name : files("out"))
        EXPECT_EQ(std::filesystem::hard_link_count(path("out/" + name)), 1U);
    }
  });
}

static std::vector<SaveScenario> saveScenarios() {
  std::vector<SaveScenario> scenarios;
  for (bool isPlain : {false, true}) {
    for (Format format :
         {Format::GraphDef, Format::Onnx, Format::Tfjs, Format::SavedModel})
      for (Occupant occupant :
           {Occupant::Nothing, Occupant::AnotherModel, Occupant::TheModel})
        scenarios.emplace_back(format, occupant, isPlain);
    for (Format format : {Format::Onnx, Format::Tfjs})
      scenarios.emplace_back(format, Occupant::ItsResult, isPlain);
  }
  return scenarios;
}

static std::string
nameOfScenario(const ::testing::TestParamInfo<SaveScenario> &test) {
  constexpr std::array occupants = {"OverNothing", "OverAnother", "InPlace",
                                    "InPlaceAgain"};
  auto [format, occupant, isPlain] = test.param;
  return toString(format).str() + occupants[size_t(occupant)] +
         (isPlain ? "OnPlainDisk" : "");
}

INSTANTIATE_TEST_SUITE_P(, SaveFaultTest, ::testing::ValuesIn(saveScenarios()),
                         nameOfScenario);

TEST_F(SignalTest, AFileSizeLimitIsAnError) {
  writeFiles(*this, ".", weightedModel(Format::Onnx, 'a'));
  Files before = snapshot(*this);
  EXPECT_TRUE(shell("ulimit -f 8; espalier opt m.onnx -o m.onnx --passes ''")
                  .exits(1, {"cannot write", "too large"}));
  EXPECT_TRUE(snapshot(*this) == before);
}

TEST_F(SignalTest, AnIgnoredInterruptStaysIgnored) {
  writeFiles(*this, ".", weightedModel(Format::GraphDef, 'a'));
  EXPECT_TRUE(shell("trap '' HUP; FAULT_AT=1 FAULT_SIGNAL=1 "
                    "LD_PRELOAD='" ESPALIER_FAULT_INJECTOR_PATH "' "
                    "espalier opt m.pb -o out.pb --passes ''")
                  .exits(0, {"fault in"}));
  EXPECT_TRUE(read("out.pb") == read("m.pb"));
}

TEST_F(SignalTest, AModelThatShrinksInUseIsAnError) {
  // diff has mapped the first model by the time that it opens the second.
  writeFiles(*this, ".", weightedModel(Format::GraphDef, 'a'));
  EXPECT_TRUE(shell("cp m.pb copy.pb; mkfifo pipe.pb; "
                    "{ : >m.pb; cat copy.pb; } >pipe.pb & "
                    "espalier diff m.pb pipe.pb")
                  .exits(2, {"a file was cut short"}));
}
