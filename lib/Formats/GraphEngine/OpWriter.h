/// \file
/// Writing a node as an OpDef.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_OPWRITER_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_OPWRITER_H

#include "Formats/Wire.h"

#include "espalier/IR/Node.h"

namespace espalier::ge {

/// What only the whole graph or model can decide about an op.
struct OpPlacement {
  /// For a node that was not loaded as part of its graph.
  std::optional<int64_t> id;
  /// For an input whose position is to be set.
  std::optional<int64_t> index;
  /// Those of the node's bodies.
  SmallVector<StringRef, 2> subgraphNames;
};

/// Writes the fields of `node`, keeping all that is still true of it. Sets
/// `outdatesPlan` if it reads something else than its memory plan assumes.
Error writeOpDef(wire::Writer &out, Node node, const OpPlacement &placement,
                 bool &outdatesPlan);

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_OPWRITER_H
