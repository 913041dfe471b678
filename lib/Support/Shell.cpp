#include "Support/Shell.h"

#include "Support/Compat.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;

std::string espalier::shellWord(StringRef text) {
  if (!text.empty() && llvm::all_of(text, [](char c) {
        return llvm::isAlnum(c) || StringRef("_-./:").contains(c);
      }))
    return text.str();
  std::string word = "'";
  for (char c : text) {
    if (c == '\'')
      word += R"('\'')";
    else if (llvm::isASCII(c) && !llvm::isPrint(c))
      word += formatText(R"('$'\x{:02x}'')", unsigned(c));
    else
      word += c;
  }
  return word + "'";
}

std::string espalier::shellOption(StringRef name, StringRef value) {
  return (name + (startsWith(value, "-") ? "=" : " ") + shellWord(value)).str();
}
