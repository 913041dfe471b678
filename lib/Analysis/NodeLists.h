/// \file
/// How analyses print lists of nodes.

#ifndef ESPALIER_LIB_ANALYSIS_NODELISTS_H
#define ESPALIER_LIB_ANALYSIS_NODELISTS_H

#include "espalier/IR/Node.h"
#include "espalier/Support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace espalier {

/// Prints the labels of nodes or values as a JSON array.
template <typename Range>
void printJsonLabels(raw_ostream &os, const Range &items) {
  llvm::ListSeparator comma;
  os << '[';
  for (auto item : items)
    os << comma << jsonString(item.label());
  os << ']';
}

} // namespace espalier

#endif // ESPALIER_LIB_ANALYSIS_NODELISTS_H
