#include "IR/Text/Lexer.h"

#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::text;

size_t text::wordLength(StringRef text) {
  auto starts = [](char c) { return llvm::isAlpha(c) || c == '_' || c == '/'; };
  if (text.empty() || !starts(text.front()))
    return 0;
  size_t length = 1;
  while (length < text.size()) {
    char c = text[length];
    if (starts(c) || llvm::isDigit(c) || c == '.' ||
        (c == '-' && text.substr(length, 2) != "->"))
      ++length;
    else if (text.substr(length, 2) == "::")
      length += 2;
    else
      break;
  }
  return length;
}

static StringRef skipBlanks(StringRef text) {
  for (;;) {
    text = text.drop_while([](char c) { return llvm::isSpace(c); });
    if (!text.consume_front("#"))
      return text;
    text = text.drop_until([](char c) { return c == '\n' || c == '\r'; });
  }
}

Lexer::Lexer(StringRef text, llvm::BumpPtrAllocator &strings)
    : text(text), strings(strings) {
  this->text.consume_front("\xef\xbb\xbf");
  rest = skipBlanks(this->text);
}

Error Lexer::takeError() {
  return failure ? makeError(*failure) : Error::success();
}

void Lexer::failAt(const char *where, const Twine &message) {
  if (failure)
    return;
  StringRef before = text.take_front(size_t(where - text.data()));
  failure = formatText("line {}, column {}: {}\n{}", before.count('\n') + 1,
                       before.size() - before.rfind('\n'), message.str(),
                       showCaret(text, before.size()));
  rest = rest.take_back(0);
}

StringRef Lexer::advance(size_t length) {
  StringRef token = rest.take_front(length);
  rest = skipBlanks(rest.drop_front(length));
  return token;
}

bool Lexer::accept(StringRef punctuation) {
  if (rest.take_front(punctuation.size()) != punctuation)
    return false;
  advance(punctuation.size());
  return true;
}

void Lexer::expect(StringRef punctuation) {
  if (!accept(punctuation))
    fail("expected " + quote(punctuation));
}

bool Lexer::acceptKeyword(StringRef keyword) {
  if (rest.take_front(keyword.size()) != keyword ||
      wordLength(rest) != keyword.size() ||
      skipBlanks(rest.drop_front(keyword.size())).take_front() == "=")
    return false;
  advance(keyword.size());
  return true;
}

StringRef Lexer::takeWord() { return advance(wordLength(rest)); }

StringRef Lexer::takeName(StringRef what) {
  if (peek() == '"')
    return takeString();
  StringRef word = takeWord();
  if (word.empty())
    fail("expected " + what);
  return word;
}

StringRef Lexer::takeString() {
  const char *start = position();
  if (!rest.consume_front("\"")) {
    fail("expected a string");
    return {};
  }
  auto isSpecial = [](char c) { return c == '"' || c == '\\' || c == '\n'; };
  std::string decoded;
  for (;;) {
    StringRef plain = rest.take_until(isSpecial);
    rest = rest.drop_front(plain.size());
    if (accept("\""))
      return decoded.empty() ? plain
                             : StringRef(decoded += plain).copy(strings);
    decoded += plain;

    uint8_t byte = 0;
    if (peek() != '\\') {
      failAt(start, "this string does not end on its line");
      return {};
    }
    if (size_t known = StringRef("\"\\nt").find(rest.substr(1, 1));
        known != StringRef::npos && rest.size() > 1) {
      decoded += "\"\\\n\t"[known];
      rest = rest.drop_front(2);
    } else if (rest.size() >= 4 && rest[1] == 'x' &&
               !rest.substr(2, 2).getAsInteger(16, byte)) {
      decoded += char(byte);
      rest = rest.drop_front(4);
    } else {
      fail(R"(unknown escape; there are \", \\, \n, \t and \xHH)");
      return {};
    }
  }
}

StringRef Lexer::takeNumber() {
  return advance(rest.take_while([](char c) {
                       return llvm::isAlnum(c) || c == '.' || c == '-' ||
                              c == '+';
                     })
                     .size());
}

int64_t Lexer::takeInteger(int64_t lowest, int64_t highest) {
  const char *start = position();
  int64_t number = 0;
  if (!takeNumber().getAsInteger(10, number) && number >= lowest &&
      number <= highest)
    return number;
  failAt(start,
         formatText("expected an integer from {} to {}", lowest, highest));
  return lowest;
}

void Lexer::takeList(StringRef close, function_ref<void()> item) {
  while (ok() && !accept(close)) {
    item();
    if (accept(close))
      return;
    if (!accept(","))
      fail("expected ',' or " + quote(close));
  }
}
