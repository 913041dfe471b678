/// \file
/// How text for people looks.

#ifndef ESPALIER_INSPECT_STYLE_H
#define ESPALIER_INSPECT_STYLE_H

#include "espalier/Support/LLVM.h"

#include <string>

namespace espalier {

enum class Tone : uint8_t { Plain, Strong, Faint, Good, Bad, Notice, Command };

/// Colours text with a terminal's escape codes, or leaves it as it is.
class Palette {
public:
  explicit Palette(bool hasColour = false) : hasColour(hasColour) {}

  std::string operator()(Tone tone, StringRef text) const;

  /// Prints `printable(text)` in a tone, if possible without copying it.
  void print(raw_ostream &os, Tone tone, StringRef text) const;

private:
  bool hasColour;
};

/// `text` with "\xHH" for control characters and bytes that are not UTF-8.
std::string printable(StringRef text);

/// "1,234,567".
std::string grouped(uint64_t number);

} // namespace espalier

#endif // ESPALIER_INSPECT_STYLE_H
