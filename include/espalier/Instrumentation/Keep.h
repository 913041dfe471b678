/// \file
/// Protects nodes from passes.

#ifndef ESPALIER_INSTRUMENTATION_KEEP_H
#define ESPALIER_INSTRUMENTATION_KEEP_H

#include "espalier/Support/Diagnostics.h"

namespace espalier {

class Graph;

/// Pins the node that each of `names` stands for in the main graph, as in
/// resolveNode, and the nodes called so in bodies and functions. The error
/// lists every name that stands for none, and then nothing is pinned.
Error keepNodes(Graph &graph, ArrayRef<std::string> names);

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_KEEP_H
