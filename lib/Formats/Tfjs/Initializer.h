/// \file
/// The graph that TF.js runs once to fill hash tables. It is an exported
/// function without arguments or results, whose outputs are pinned.

#ifndef ESPALIER_LIB_FORMATS_TFJS_INITIALIZER_H
#define ESPALIER_LIB_FORMATS_TFJS_INITIALIZER_H

#include "Formats/Tfjs/Signature.h"

namespace espalier::tfjs {

inline constexpr llvm::StringLiteral initializerName = "_ModelInitializer";

/// Adds the initializer in `model`, if there is one, to the main `graph`.
Error readInitializer(StringRef model, Graph &graph);

/// Whether another graph has a node with the name of one of its tables.
bool sharesTables(const Graph &initializer);

/// Fails if a node has lost the name that tied it to one of the tables.
Error checkTableNames(const Graph &initializer);

/// Writes the fields of its GraphDef.
Error writeInitializer(wire::Writer &out, const Graph &initializer);

/// Writes the initializer's signature in `model`, less the resources that the
/// main graph no longer takes: TF.js counts them against its inputs.
void writeInitializerSignature(wire::Writer &out, StringRef model,
                               const Signature &before,
                               const UpdatedSignature &after);

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_INITIALIZER_H
