#include "Support/Shell.h"

#include "Support/Compat.h"
#include "Support/Printable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace espalier;

std::string espalier::shellWord(StringRef text) {
  if (!text.empty() && llvm::all_of(text, [](char c) {
        return llvm::isAlnum(c) || StringRef("_-./:").contains(c);
      }))
    return text.str();
  std::string word;
  for (char c : text)
    word += c == '\'' ? R"('\'')" : StringRef(&c, 1);
  return "'" + escapeUnprintable(word, R"('$'\x)", "''") + "'";
}

std::string espalier::shellOption(StringRef name, StringRef value) {
  return (name + (startsWith(value, "-") ? "=" : " ") + shellWord(value)).str();
}
