/// \file
/// Random graphs that can be run: they have branches, nested loops, functions,
/// control edges and effects, and much that a pass can remove.

#ifndef ESPALIER_UNITTESTS_PASSES_RANDOMPROGRAM_H
#define ESPALIER_UNITTESTS_PASSES_RANDOMPROGRAM_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// The same for a seed on every platform. Its inputs are the int32 scalars `x`
/// and `y`. Beside built-in ops it has Write, an effect, and Read, which is
/// droppable; each of these has a number of its own, the attribute `event`.
std::unique_ptr<Graph> makeRandomProgram(unsigned seed);

} // namespace espalier

#endif // ESPALIER_UNITTESTS_PASSES_RANDOMPROGRAM_H
