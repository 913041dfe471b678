/// \file
/// Turning inputs into constants.

#ifndef ESPALIER_REWRITE_PININPUTS_H
#define ESPALIER_REWRITE_PININPUTS_H

#include "espalier/Support/Diagnostics.h"

#include <string>

namespace espalier {

class Graph;

/// Each of `assignments` is "input=value". The input becomes a constant of the
/// same name and element type. A value is one element, which fills the input's
/// shape; a list, as in "[1,2,3]"; or a tensor in the text form, as in
/// "float32[2,1](0.5, 2)". An error leaves the graph as it was.
Error pinInputs(Graph &graph, ArrayRef<std::string> assignments);

} // namespace espalier

#endif // ESPALIER_REWRITE_PININPUTS_H
