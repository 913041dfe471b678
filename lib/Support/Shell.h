/// \file
/// Text that stays text in a command that the user pastes.

#ifndef ESPALIER_LIB_SUPPORT_SHELL_H
#define ESPALIER_LIB_SUPPORT_SHELL_H

#include "espalier/Support/LLVM.h"

#include <string>

namespace espalier {

/// `text` as one word of a shell, in printable UTF-8.
std::string shellWord(StringRef text);

/// "--name value", or "--name=value" if the value looks like an option.
std::string shellOption(StringRef name, StringRef value);

} // namespace espalier

#endif // ESPALIER_LIB_SUPPORT_SHELL_H
