/// \file
/// Keeps what is not text away from terminals and XML parsers.

#ifndef ESPALIER_LIB_SUPPORT_PRINTABLE_H
#define ESPALIER_LIB_SUPPORT_PRINTABLE_H

#include "espalier/Support/LLVM.h"

#include <string>

namespace espalier {

/// `text`, but each byte that belongs to a control character or is not UTF-8
/// becomes two hexadecimal digits between `before` and `after`.
std::string escapeUnprintable(StringRef text, StringRef before = "\\x",
                              StringRef after = "");

} // namespace espalier

#endif // ESPALIER_LIB_SUPPORT_PRINTABLE_H
