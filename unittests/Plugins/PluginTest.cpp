#include "Tool/ToolTest.h"

#include "espalier/Pass/Plugin.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;

namespace {

class PluginTest : public ToolTest {
protected:
  static constexpr auto probe = ESPALIER_PLUGIN_FOLDER "/probe-plugin.so";
  static constexpr auto unresolved =
      ESPALIER_PLUGIN_FOLDER "/unresolved-plugin.so";

  static std::string bytesOf(StringRef plugin) {
    return llvm::MemoryBuffer::getFile(plugin).get()->getBuffer().str();
  }

  /// A copy of `plugin` with `after` written over each `before`.
  std::string patched(StringRef plugin, const std::string &before,
                      const std::string &after) const {
    std::string bytes = bytesOf(plugin);
    for (size_t at = bytes.find(before); at != std::string::npos;
         at = bytes.find(before, at + 1))
      bytes.replace(at, after.size(), after);
    return write("patched.so", bytes);
  }

  ToolRun load(const std::string &plugin) const {
    return espalier({"passes", "--load-plugin", plugin});
  }
};

} // namespace

TEST_F(PluginTest, GetsAllOfTheFrameworkAndOfSupportFromTheTool) {
  std::string model = write("in.esp", "espalier 1 x = Data()");
  ToolRun run = espalier({"opt", model, "-o", "-", "--load-plugin", probe,
                          "--passes", "frames,probe-host"});
  EXPECT_TRUE(run.exits(0, {"Support works", "errors keep their type"}));
  EXPECT_TRUE(run.prints({"built = NoOp()"}));
}

TEST_F(PluginTest, DefinesOpsForAModelFile) {
  std::string text = write("in.esp", R"(espalier 1 opset tensorflow 2000
    y = Custom()
  )");
  ASSERT_TRUE(
      espalier({"opt", text, "-o", path("in.pb"), "--passes", ""}).exits(0));
  EXPECT_TRUE(espalier({"opt", path("in.pb"), "-o", path("out.pb"),
                        "--load-plugin", probe, "--passes", "name-pure"})
                  .exits(0, {"y is pure"}));
  EXPECT_EQ(read("out.pb"), read("in.pb"));
}

TEST_F(PluginTest, NamesThatClashAreNotPickedSilently) {
  EXPECT_TRUE(espalier({"opt", "in.esp", "-o", "-", "--load-plugin", probe,
                        "--load-plugin", probe, "--passes", "name-pure"})
                  .exits(2, {"'name-pure' is registered twice"}));
}

TEST_F(PluginTest, RefusesWhatIsNoLibrary) {
  EXPECT_TRUE(load(path("absent.so")).exits(1, {"absent.so", "No such file"}));
  EXPECT_TRUE(load(path("")).exits(1, {"not a regular file"}));
  EXPECT_TRUE(load(write("empty.so", "")).exits(1, {"not a shared library"}));
  EXPECT_TRUE(load(write("text.so", std::string(200, 'x')))
                  .exits(1, {"not a shared library"}));
}

TEST_F(PluginTest, RefusesATruncatedLibrary) {
  std::string bytes = bytesOf(probe);
  for (size_t size : {size_t(100), bytes.size() / 2, bytes.size() - 1})
    EXPECT_TRUE(load(write("cut.so", bytes.substr(0, size)))
                    .exits(1, {"the file is truncated"}));
}

TEST_F(PluginTest, RefusesALibraryWithoutAnEntryPoint) {
  EXPECT_TRUE(load(patched(probe, ESPALIER_PLUGIN_MARK, "X"))
                  .exits(1, {"no entry point", "ESPALIER_PLUGIN"}));
  // This name has the same hash, so the plugin still finds its own symbol.
  EXPECT_TRUE(load(patched(probe, "espalierRegisterPlugin", "fR"))
                  .exits(1, {"no entry point"}));
}

TEST_F(PluginTest, RefusesOtherVersionsBeforeSymbolsAreMissed) {
  EXPECT_TRUE(load(patched(unresolved, "plugin API 1", "plugin API 0"))
                  .exits(1, {"rebuild it", "API 0", ESPALIER_PLUGIN_ABI}));
  EXPECT_TRUE(load(patched(unresolved, ", Espalier ", ", Espalier 9"))
                  .exits(1, {"rebuild it", "Espalier 9."}));
  EXPECT_TRUE(load(patched(unresolved, ", LLVM ", ", LLVM 99"))
                  .exits(1, {"rebuild it", "LLVM 99"}));
}

TEST_F(PluginTest, NamesAMissingSymbolAtOnce) {
  EXPECT_TRUE(load(unresolved)
                  .exits(1, {"cannot load the plugin", "forgottenFunction",
                             "neither the plugin nor this program"}));
}
