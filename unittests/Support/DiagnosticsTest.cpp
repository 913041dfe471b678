#include "espalier/Support/Diagnostics.h"
#include "espalier/Support/Json.h"

#include <gtest/gtest.h>

using namespace espalier;

TEST(DiagnosticsTest, AddsContextOnlyToFailures) {
  EXPECT_EQ(llvm::toString(addContext(makeError("cause"), "file")),
            "file: cause");
  EXPECT_FALSE(bool(addContext(Error::success(), "file")));
}

TEST(DiagnosticsTest, QuotesWithoutControlCharactersOrExcess) {
  EXPECT_EQ(quote("caf\xc3\xa9"), "'caf\xc3\xa9'");
  EXPECT_EQ(quote("a\n\x1b[0m\x7f"), R"('a\x0a\x1b[0m\x7f')");
  EXPECT_EQ(quote(std::string(600, 'x')), "'" + std::string(500, 'x') + "...'");
}

TEST(DiagnosticsTest, ListsSomeAndCountsTheRest) {
  EXPECT_EQ(listSome({}), "");
  EXPECT_EQ(listSome({"a", "b"}, 2), "a, b");
  EXPECT_EQ(listSome({"a", "b", "c", "d"}, 2), "a, b and 2 more");
}

TEST(DiagnosticsTest, PutsTheCaretUnderTheOffset) {
  EXPECT_EQ(showCaret("one\r\ntwo\r\nthree", 6), "  two\n   ^");
  EXPECT_EQ(showCaret("end", 3), "  end\n     ^");
  EXPECT_EQ(showCaret("\xc3\xa9\tx", 3), "  \xc3\xa9 x\n    ^");
  EXPECT_LT(showCaret(std::string(9000, 'x'), 4000).size(), 400U);
}

static std::string suggest(StringRef typo, ArrayRef<StringRef> candidates) {
  NearestName nearest(typo);
  for (StringRef candidate : candidates)
    nearest.consider(candidate);
  return nearest.suggestion();
}

TEST(NearestNameTest, PicksTheClosestIfAnyIsClose) {
  EXPECT_EQ(suggest("prun", {"frames", "prunes", "prune"}),
            "; did you mean 'prune'?");
  EXPECT_EQ(suggest("LOGITS", {"logit", "logits"}), "; did you mean 'logits'?");
  EXPECT_EQ(suggest("softmax", {"model/head/Softmax"}),
            "; did you mean 'model/head/Softmax'?");
  EXPECT_EQ(suggest("weights", {"prune", ""}), "");
  EXPECT_EQ(suggest("", {"x"}), "");
}

TEST(JsonTest, EscapesWhatWouldEndOrBreakAString) {
  EXPECT_EQ(jsonString(""), R"("")");
  EXPECT_EQ(jsonString("a\"b\\c\n"), R"("a\"b\\c\u000a")");
  EXPECT_EQ(jsonString("\xe2\x82\xac"), "\"\xe2\x82\xac\"");
  EXPECT_EQ(jsonString("\xff!\xe2\x82"), "\"\\ufffd!\\ufffd\\ufffd\"");
}
