#include "espalier/Support/Json.h"

#include "Support/Format.h"

#include "llvm/Support/ConvertUTF.h"

std::string espalier::jsonString(StringRef text) {
  std::string json = "\"";
  while (!text.empty()) {
    uint8_t first = *text.bytes_begin();
    size_t size = 1;
    if (first == '"' || first == '\\') {
      json += {'\\', char(first)};
    } else if (first < 0x20) {
      json += formatText("\\u{:04x}", first);
    } else if (first < 0x80) {
      json += char(first);
    } else if (llvm::isLegalUTF8Sequence(text.bytes_begin(),
                                         text.bytes_end())) {
      size = llvm::getNumBytesForUTF8(first);
      json += text.take_front(size);
    } else {
      json += "\\ufffd";
    }
    text = text.drop_front(size);
  }
  return json + '"';
}
