/// \file
/// Text that stays text inside JSON.

#ifndef ESPALIER_SUPPORT_JSON_H
#define ESPALIER_SUPPORT_JSON_H

#include "espalier/Support/LLVM.h"

#include <string>

namespace espalier {

/// `text` as a JSON string, quotes included. Bytes that are not UTF-8 become
/// U+FFFD, since JSON has no way to carry them.
std::string jsonString(StringRef text);

} // namespace espalier

#endif // ESPALIER_SUPPORT_JSON_H
