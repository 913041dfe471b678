/// \file
/// What the passes that bypass nodes have in common.

#ifndef ESPALIER_PASSES_BYPASSING_H
#define ESPALIER_PASSES_BYPASSING_H

#include "espalier/Pass/Pass.h"

namespace espalier {

/// Bypasses each node that `wanted` accepts, unless that would add more edges
/// than it removes. `otherwise` gets the accepted nodes that had to stay.
/// Returns how many went. Takes linear time, also on chains of such nodes.
Expected<size_t> bypassWhere(PassContext &context, StringRef reason,
                             function_ref<bool(Node)> wanted,
                             function_ref<void(Node)> otherwise = nullptr);

} // namespace espalier

#endif // ESPALIER_PASSES_BYPASSING_H
