#include "Support/Printable.h"

#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace espalier;

/// The size of the character at the start of `text`, or 0 if it is not
/// printable.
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

std::string espalier::escapeUnprintable(StringRef text, StringRef before,
                                        StringRef after) {
  std::string escaped;
  while (!text.empty()) {
    size_t size = sizeOfPrintable(text);
    if (size)
      escaped += text.take_front(size);
    else
      escaped += formatText("{}{:02x}{}", before, *text.bytes_begin(), after);
    text = text.drop_front(std::max<size_t>(size, 1));
  }
  return escaped;
}
