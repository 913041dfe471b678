/// \file
/// What some nodes need, in all graphs of a model.

#ifndef ESPALIER_LIB_INSPECT_LIVENESS_H
#define ESPALIER_LIB_INSPECT_LIVENESS_H

#include "espalier/IR/NodeSet.h"

#include "llvm/ADT/MapVector.h"

namespace espalier::inspect {

/// The live nodes of each live graph, the main graph first.
using Liveness = llvm::MapVector<const Graph *, NodeSet>;

enum class LiveFor : uint8_t {
  /// The outputs alone.
  Outputs,
  /// Also the pinned nodes, the exported functions, and the inputs. As in a
  /// cut, the main graph's inputs do not count if there are `roots`.
  WholeModel,
};

/// `roots` are further outputs of the main graph. Goes on from `liveness`,
/// which may be the result for a lesser goal.
Liveness findLiveNodes(Graph &mainGraph, ArrayRef<Node> roots, LiveFor goal,
                       Liveness liveness = {});

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_LIVENESS_H
