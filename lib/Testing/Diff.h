/// \file
/// The difference between two texts, for a person to read.

#ifndef ESPALIER_LIB_TESTING_DIFF_H
#define ESPALIER_LIB_TESTING_DIFF_H

#include "espalier/Support/LLVM.h"

#include <string>

namespace espalier::detail {

/// Marks the lines that only `expected` has with '-', and those that only
/// `actual` has with '+'. Shared lines far from any of these become "...".
std::string diffLines(StringRef expected, StringRef actual);

} // namespace espalier::detail

#endif // ESPALIER_LIB_TESTING_DIFF_H
