#include "espalier/Inspect/Style.h"

#include "Support/Format.h"
#include "Support/Printable.h"

#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace espalier;

std::string Palette::operator()(Tone tone, StringRef text) const {
  static constexpr std::array codes = {0, 1, 2, 32, 31, 33, 36};
  if (!hasColour || tone == Tone::Plain || text.empty())
    return text.str();
  return formatText("\x1b[{}m{}\x1b[0m", codes[size_t(tone)], text);
}

static bool isPlainAscii(StringRef text) {
  // Without an early exit, this is vectorized.
  uint8_t isSpecial = 0;
  for (char c : text)
    isSpecial |= uint8_t(c - ' ') > uint8_t('~' - ' ');
  return !isSpecial;
}

void Palette::print(raw_ostream &os, Tone tone, StringRef text) const {
  if (!hasColour && isPlainAscii(text))
    os << text;
  else
    os << (*this)(tone, printable(text));
}

std::string espalier::printable(StringRef text) {
  return isPlainAscii(text) ? text.str() : escapeUnprintable(text);
}

std::string espalier::grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3; at -= 3)
    digits.insert(at - 3, ",");
  return digits;
}
