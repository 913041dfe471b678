#include "Tool/ToolTest.h"

using namespace espalier;

namespace {

class MannersTest : public ToolTest {
protected:
  void SetUp() override {
    ToolTest::SetUp();
    write("m.esp",
          R"(espalier 1 x = Data() "x y" = Neg(x) out = NetOutput("x y"))");
  }

  /// What `command` shows on a terminal.
  std::string onTerminal(const std::string &command) const {
    write("command", command);
    return shell("TERM=xterm NO_COLOR= SHELL=/bin/sh script -qec '. ./command' "
                 "/dev/null")
        .out;
  }

  /// What bash offers for the last of `words`.
  std::string complete(const std::string &words) const {
    return shell("source '" ESPALIER_COMPLETION_PATH "'\n"
                 "COMP_WORDS=(espalier " +
                 words +
                 ")\n"
                 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                 R"(_espalier espalier "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}")"
                 "\n"
                 R"(echo -n "${COMPREPLY[*]}")")
        .out;
  }

  static bool hasEscapes(StringRef text) { return text.contains('\x1b'); }
};

} // namespace

TEST_F(MannersTest, ColourIsForTerminals) {
  EXPECT_TRUE(
      StringRef(onTerminal("espalier info m.esp")).contains("\x1b[1mInputs"));
  EXPECT_TRUE(
      StringRef(onTerminal("espalier info absent")).contains("\x1b[31merror"));
  for (const char *command :
       {"NO_COLOR=1 espalier info -q m.esp", "TERM=dumb espalier info m.esp",
        "espalier info -q m.esp | cat"}) {
    std::string shown = onTerminal(command);
    EXPECT_TRUE(StringRef(shown).contains("Inputs")) << command;
    EXPECT_FALSE(hasEscapes(shown)) << command;
  }
}

TEST_F(MannersTest, LongWorkShowsAProgressLineAndErasesIt) {
  // The model arrives only once the line has been seen.
  write("command", "espalier info pipe --format text");
  ToolRun run = shell(R"(mkfifo pipe
    TERM=xterm SHELL=/bin/sh script -qfec '. ./command' shown &
    until grep -qs 'reading pipe' shown; do sleep 0.1; done
    cat m.esp >pipe
    wait $!)");
  EXPECT_TRUE(run.prints({" s] reading pipe\x1b[K\r\x1b[K", "Inputs"}));
}

TEST_F(MannersTest, QuietLeavesOnlyErrors) {
  ToolRun run = shell("espalier opt -q m.esp -o out.esp");
  EXPECT_TRUE(run.exits(0));
  EXPECT_EQ(run.err, "");
  EXPECT_TRUE(
      shell("espalier opt --quiet absent -o out.esp").exits(1, {"absent"}));
}

TEST_F(MannersTest, AClosedPipeEndsQuietly) {
  // The writer starts once the reader has gone.
  for (std::string command : {"info m.esp", "opt m.esp -o -", "--help"}) {
    ToolRun run =
        shell("exec 3> >(true); wait $!; espalier " + command + " >&3");
    EXPECT_TRUE(run.exits(0)) << command;
    EXPECT_EQ(run.err, "") << command;
  }
}

TEST_F(MannersTest, EachCommandHasHelpWithAnExample) {
  for (std::string command :
       {"info", "find", "draw", "opt", "why", "diff", "analyze", "passes"}) {
    ToolRun run = espalier({command, "--help"});
    EXPECT_TRUE(
        run.prints({"--quiet", "Example:\n  espalier " + command + " "}));
    SmallVector<StringRef> lines;
    StringRef(run.out).split(lines, '\n');
    for (StringRef line : lines)
      EXPECT_LE(line.size(), 80U) << line.str();
  }
}

TEST_F(MannersTest, BashCompletes) {
  EXPECT_EQ(complete("d"), "draw diff");
  EXPECT_EQ(complete("draw --a"), "--around");
  EXPECT_EQ(complete("draw --out"), "--output");
  EXPECT_EQ(complete("analyze fr"), "frames");
  EXPECT_EQ(complete("opt --format on"), "onnx");
  EXPECT_EQ(complete("opt --passes frames,pru"), "frames,prune");
  EXPECT_EQ(complete("opt m.esp --fetch x"), R"(x x\ y)");
  EXPECT_EQ(complete("why m.esp o"), "out");
  EXPECT_EQ(complete("info m"), "");
}
