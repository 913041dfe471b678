/// \file
/// Checks that a graph is consistent.

#ifndef ESPALIER_IR_VERIFIER_H
#define ESPALIER_IR_VERIFIER_H

#include "espalier/Support/Diagnostics.h"

namespace espalier {

class Graph;

/// Checks `graph` and all within it: that its edge lists, counts and names
/// agree, that nodes have the anchors that their traits call for, and that
/// captures match their owners. Cycles are legal. Loop frames are checked by
/// FrameAnalysis.
Error verify(const Graph &graph);

} // namespace espalier

#endif // ESPALIER_IR_VERIFIER_H
