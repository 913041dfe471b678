/// \file
/// Giving inputs constant shapes.

#ifndef ESPALIER_REWRITE_FIXSHAPES_H
#define ESPALIER_REWRITE_FIXSHAPES_H

#include "espalier/Support/Diagnostics.h"

#include <string>

namespace espalier {

class Graph;

/// Each of `assignments` is "input=1,3,224,224", where a size may be "?" to
/// stay as it is. A size that is constant already cannot change. An error
/// leaves the graph as it was.
Error fixShapes(Graph &graph, ArrayRef<std::string> assignments);

} // namespace espalier

#endif // ESPALIER_REWRITE_FIXSHAPES_H
