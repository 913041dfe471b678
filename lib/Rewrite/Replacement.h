/// \file
/// The edit behind Rewriter::replace.

#ifndef ESPALIER_LIB_REWRITE_REPLACEMENT_H
#define ESPALIER_LIB_REWRITE_REPLACEMENT_H

#include "espalier/IR/Draft.h"

namespace espalier::detail {

/// A copy that can stand beside `original`. Its inputs are unconnected.
Node copyWithoutValueNames(Node original);

EditResult replaceRoot(Node root, ArrayRef<OutDataAnchor> values,
                       ArrayRef<NodeId> matched, Draft &draft, bool isInert);

} // namespace espalier::detail

#endif // ESPALIER_LIB_REWRITE_REPLACEMENT_H
