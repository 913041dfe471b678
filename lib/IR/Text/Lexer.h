/// \file
/// The tokens of the text form.

#ifndef ESPALIER_LIB_IR_TEXT_LEXER_H
#define ESPALIER_LIB_IR_TEXT_LEXER_H

#include "espalier/IR/Attribute.h"
#include "espalier/IR/GraphStorage.h"
#include "espalier/IR/Text.h"
#include "espalier/Support/Diagnostics.h"

#include "llvm/Support/Allocator.h"

#include <array>

namespace espalier::text {

inline constexpr int64_t version = 1;

/// In the order of Pin.
inline constexpr std::array<llvm::StringLiteral, 4> pinNames = {
    "root", "feed", "fetch", "effect"};

/// The length of the bare word at the start of `text`.
size_t wordLength(StringRef text);

/// Reads tokens. After the first failure it reads nothing more and `ok` is
/// false, so a parser need only check that in its loops.
class Lexer {
public:
  /// Strings with escapes are decoded into `strings`.
  Lexer(StringRef text, llvm::BumpPtrAllocator &strings);

  bool ok() const { return !failure; }
  Error takeError();

  /// The text from the next token on.
  StringRef upcoming() const { return rest; }
  const char *position() const { return rest.data(); }
  bool atEnd() const { return rest.empty(); }
  char peek() const { return rest.empty() ? '\0' : rest.front(); }

  bool accept(StringRef punctuation);
  void expect(StringRef punctuation);

  /// Not if '=' follows: then the word is the name of a node.
  bool acceptKeyword(StringRef keyword);

  /// Empty if no bare word comes next.
  StringRef takeWord();
  /// A bare word or a string. `what` is for the message.
  StringRef takeName(StringRef what);
  StringRef takeString();
  /// The characters of a number, which may be none.
  StringRef takeNumber();
  int64_t takeInteger(int64_t lowest, int64_t highest);

  /// Calls `item` for each item of a list, up to and including `close`.
  void takeList(StringRef close, function_ref<void()> item);

  void fail(const Twine &message) { failAt(position(), message); }
  void failAt(const char *where, const Twine &message);

private:
  StringRef advance(size_t length);

  StringRef text;
  StringRef rest;
  llvm::BumpPtrAllocator &strings;
  std::optional<std::string> failure;
};

/// Values, in ValueParser.cpp and ValuePrinter.cpp.
/// @{
TensorType parseType(Lexer &lexer);
/// "{name = value, ...}", if it comes next.
std::vector<NamedAttribute> parseAttributes(Lexer &lexer, unsigned depth = 0);

void printName(raw_ostream &os, StringRef name);
void printString(raw_ostream &os, StringRef string);
void printType(raw_ostream &os, const TensorType &type);
void printAttributes(raw_ostream &os, ArrayRef<NamedAttribute> attributes,
                     const PrintOptions &options);
/// @}

} // namespace espalier::text

#endif // ESPALIER_LIB_IR_TEXT_LEXER_H
