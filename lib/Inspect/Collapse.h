/// \file
/// Which scopes of a picture show their members, and which become one box.

#ifndef ESPALIER_LIB_INSPECT_COLLAPSE_H
#define ESPALIER_LIB_INSPECT_COLLAPSE_H

#include "Inspect/Scopes.h"

#include <vector>

namespace espalier::inspect {

/// For each scope, how many consecutive members share a box; 0 if the scope is
/// collapsed, or lies in one that is. A member is a node or a scope. Scope 0 is
/// the root, and `wanted` are opened at any cost.
std::vector<uint32_t> chooseRunLengths(const ScopeTree &tree,
                                       ArrayRef<ScopeId> wanted,
                                       uint64_t maxBoxes);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_COLLAPSE_H
