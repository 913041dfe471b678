/// \file
/// The registry, options, and pipelines as text.

#include "espalier/Pass/PassManager.h"
#include "espalier/Testing/Testing.h"

using namespace espalier;

namespace {

struct TunablePass final : GraphPass {
  enum class Mode : uint8_t { Slow, Fast };

  Error run(Graph &, PassContext &) override { return Error::success(); }

  Option<bool> on{*this, "on", ""};
  Option<int64_t> shift{*this, "shift", "", -4};
  Option<uint64_t> limit{*this, "limit", ""};
  Option<double> ratio{*this, "ratio", "", 0.5};
  Option<std::string> text{*this, "text", ""};
  Option<std::vector<std::string>> ops{*this, "ops", ""};
  ChoiceOption<Mode> mode{*this, "mode", "", {"slow", "fast"}};
};

class PipelineTest : public ::testing::Test {
protected:
  PipelineTest() {
    registry.addPipeline("both", "", "plain,tunable{on}");
    registry.add<TunablePass>("tunable", "", {"TunablePass"});
    registry.addNodePass("plain", "", [](Node, PassContext &) {});
  }

  /// The pipeline as it prints, or the error.
  std::string reprinted(StringRef text) const {
    Expected<PassManager> parsed = PassManager::parse(text, registry);
    return parsed ? parsed->toString() : llvm::toString(parsed.takeError());
  }

  /// `marked` has a '|' before the mistake.
  ::testing::AssertionResult pointsAt(StringRef marked,
                                      StringRef message) const {
    auto [before, after] = marked.split('|');
    std::string text = (before + after).str();
    return failsWith(
        PassManager::parse(text, registry).takeError(),
        {message, text + "\n  " + std::string(before.size(), ' ') + "^"});
  }

  PassRegistry registry;
};

} // namespace

TEST_F(PipelineTest, PrintsBackAsItWasWritten) {
  for (StringRef text : {"", "plain", "TunablePass,both,plain",
                         "tunable{mode=fast on=false ops=A,B ratio=1e-3}",
                         R"(tunable{text="a \"b\" {c} \\"},tunable{text=""})",
                         "fixpoint(plain,fixpoint{max-rounds=3}(both)),plain"})
    EXPECT_EQ(reprinted(text), text);
}

TEST_F(PipelineTest, NormalizesBlanksAndBareOptions) {
  EXPECT_EQ(reprinted(" \n"), "");
  EXPECT_EQ(reprinted(" fixpoint ( plain {} ,\r\n tunable { on shift = 1 } ) "),
            "fixpoint(plain,tunable{on=true shift=1})");
}

TEST_F(PipelineTest, PointsAtEachKindOfMistake) {
  EXPECT_TRUE(
      pointsAt("plain,|plian", "unknown pass 'plian'; did you mean 'plain'?"));
  EXPECT_TRUE(pointsAt("plain,|", "expected the name of a pass"));
  EXPECT_TRUE(pointsAt("plain |plain", "expected ',' or the end"));
  EXPECT_TRUE(pointsAt("|fixpiont(plain)", "did you mean 'fixpoint'"));
  EXPECT_TRUE(pointsAt("fixpoint|", "expected '('"));
  EXPECT_TRUE(pointsAt("fixpoint(|)", "expected the name of a pass"));
  EXPECT_TRUE(pointsAt("fixpoint(plain|", "expected ',' or ')'"));
  EXPECT_TRUE(pointsAt("fixpoint{|rounds=1}(plain)", "has 'max-rounds'"));
  EXPECT_TRUE(pointsAt("fixpoint{max-rounds=|0}(plain)", "positive integer"));
  EXPECT_TRUE(pointsAt("tunable{on|", "the name of an option, or '}'"));
  EXPECT_TRUE(pointsAt("tunable{on |on}", "given twice"));
  EXPECT_TRUE(pointsAt("tunable{text=|}", "expected a value"));
  EXPECT_TRUE(pointsAt(R"(tunable{text=|"a\)", "never closed"));
  EXPECT_TRUE(pointsAt("tunable{|limt=1}", "did you mean 'limit'?"));
  EXPECT_TRUE(pointsAt("tunable{|qqqqqq}", "this pass has 'on', 'shift'"));
  EXPECT_TRUE(pointsAt("plain{|on}", "this pass has none"));
  EXPECT_TRUE(pointsAt("both{|on}", "the pipeline 'both' has no options"));
}

TEST_F(PipelineTest, SaysWhatAnOptionTakes) {
  EXPECT_TRUE(pointsAt("tunable{on=|yes}", "takes true|false, not 'yes'"));
  EXPECT_TRUE(pointsAt("tunable{shift=|1.5}", "takes INTEGER"));
  EXPECT_TRUE(pointsAt("tunable{limit=|-1}", "takes COUNT"));
  EXPECT_TRUE(pointsAt("tunable{limit=|18446744073709551616}", "takes COUNT"));
  EXPECT_TRUE(pointsAt("tunable{ratio=|1x}", "takes NUMBER"));
  EXPECT_TRUE(pointsAt("tunable{mode=|quick}", "takes slow|fast"));
}

TEST_F(PipelineTest, OptionsReachThePassTyped) {
  PassManager manager = llvm::cantFail(PassManager::parse(
      R"(tunable{on limit=7 ratio=0.25 text="a b" ops=A,,B mode=fast},tunable)",
      registry));
  const auto &given = *static_cast<const TunablePass *>(manager.passes()[0]);
  EXPECT_TRUE(*given.on);
  EXPECT_EQ(*given.limit, 7U);
  EXPECT_EQ(*given.ratio, 0.25);
  EXPECT_EQ(*given.text, "a b");
  EXPECT_EQ(*given.ops, (std::vector<std::string>{"A", "B"}));
  EXPECT_EQ(*given.mode, TunablePass::Mode::Fast);

  std::string defaults;
  for (const OptionBase *option : manager.passes()[1]->options())
    defaults += option->spelling() + ";";
  EXPECT_EQ(defaults, "false;-4;0;0.5;;;slow;");
}

TEST_F(PipelineTest, APipelineMadeInCodePrintsToo) {
  PassManager body;
  auto &pass = body.add<TunablePass>("tunable");
  EXPECT_TRUE(succeeds(pass.setOption("shift", "1")));
  EXPECT_TRUE(succeeds(pass.setOption("shift", "2")));
  PassManager manager;
  manager.addFixpoint(std::move(body), 5);
  EXPECT_EQ(manager.toString(), "fixpoint{max-rounds=5}(tunable{shift=2})");
}

TEST_F(PipelineTest, ListsPassesUnderTheirOwnNames) {
  PassManager manager = llvm::cantFail(
      PassManager::parse("TunablePass,fixpoint(both)", registry));
  std::string names;
  for (const Pass *pass : manager.passes())
    names += pass->name().str() + " ";
  EXPECT_EQ(names, "tunable plain tunable ");
}

TEST_F(PipelineTest, RefusesEndlessNesting) {
  registry.addPipeline("again", "", "again,again");
  EXPECT_TRUE(failsWith(PassManager::parse("again", registry).takeError(),
                        {"in the pipeline 'again'", "nested too deeply"}));
  std::string deep;
  for (int level = 0; level < 100'000; ++level)
    deep += "fixpoint(";
  EXPECT_TRUE(failsWith(PassManager::parse(deep, registry).takeError(),
                        {"nested too deeply"}));
}

TEST_F(PipelineTest, ANameRegisteredTwiceIsAmbiguous) {
  registry.add<TunablePass>("other", "", {"plain"});
  EXPECT_TRUE(pointsAt("other,|plain", "'plain' is registered twice"));
  EXPECT_TRUE(failsWith(registry.findAnalysis("plain").takeError(),
                        {"unknown analysis 'plain'"}));
}
