/// \file
/// The nodes and functions that a meta graph names outside its signatures.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_ROOTS_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_ROOTS_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier::savedmodel {

/// Where a loader looks for the init op, if no signature names it.
inline constexpr llvm::StringLiteral mainOpCollection = "saved_model_main_op";

struct Roots {
  std::vector<StringRef> nodes;
  /// Those of `nodes` that a loader runs.
  std::vector<StringRef> runOnLoad;
  /// The one of those that the init op's signature names.
  StringRef initOp;
  /// Relative to the folder "assets".
  std::vector<StringRef> assetFiles;
};

/// Pins what the saver, the assets, the collections and the init op name. A
/// tensor that a loader feeds is pinned as a feed too, constant or not.
Roots pinRoots(StringRef metaGraph, Graph &graph);

/// Refuses a graph that a loader could no longer open.
Error checkRoots(const Graph &graph, const Roots &roots);

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_ROOTS_H
