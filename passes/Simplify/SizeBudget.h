/// \file
/// Keeps passes from making a model much larger than it was.

#ifndef ESPALIER_PASSES_SIMPLIFY_SIZEBUDGET_H
#define ESPALIER_PASSES_SIMPLIFY_SIZEBUDGET_H

#include "espalier/Analysis/Shapes.h"
#include "espalier/IR/NodeSet.h"

namespace espalier {

/// About how many bytes `node` takes in a file: for a loaded constant, never
/// more than it does, and for a computed one, never less.
int64_t estimateBytes(Node node, Shapes &shapes);

/// What the elements of a value would take, spelled out. Saturates.
int64_t denseBytes(const ValueFacts &facts);

/// How much `mainGraph` may yet grow. If it has no size limit, it gets one now:
/// a twentieth more than it takes, and 32 KB.
int64_t spareBytes(Graph &mainGraph, int64_t estimate);

} // namespace espalier

#endif // ESPALIER_PASSES_SIMPLIFY_SIZEBUDGET_H
