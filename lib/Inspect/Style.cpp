#include "espalier/Inspect/Style.h"

#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <array>

using namespace espalier;

std::string Palette::operator()(Tone tone, StringRef text) const {
  static constexpr std::array codes = {0, 1, 2, 32, 31, 33, 36};
  if (!hasColour || tone == Tone::Plain || text.empty())
    return text.str();
  return formatText("\x1b[{}m{}\x1b[0m", codes[size_t(tone)], text);
}

/// The size of the character at the start of `text`, or 0 if a terminal or an
/// XML parser would not take it for text.
static size_t sizeOfPrintable(StringRef text) {
  if (llvm::isASCII(text.front()))
    return llvm::isPrint(text.front()) ? 1 : 0;
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK ||
      code < 0xa0 || code == 0xfffe || code == 0xffff)
    return 0;
  return size_t(next - text.bytes_begin());
}

std::string espalier::printable(StringRef text) {
  // Without an early exit, this is vectorized.
  uint8_t isSpecial = 0;
  for (char c : text)
    isSpecial |= uint8_t(c - ' ') > uint8_t('~' - ' ');
  if (!isSpecial)
    return text.str();

  std::string shown;
  while (!text.empty()) {
    size_t size = sizeOfPrintable(text);
    shown += size ? text.take_front(size).str()
                  : formatText("\\x{:02x}", *text.bytes_begin());
    text = text.drop_front(std::max<size_t>(size, 1));
  }
  return shown;
}

std::string espalier::grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3; at -= 3)
    digits.insert(at - 3, ",");
  return digits;
}
