/// \file
/// One FunctionDef as a graph.
///
/// A control edge to NetOutput is an entry of `control_ret`. Any other node
/// that may have an effect is pinned.
///
/// A function reads "node:output:K", which takes the op's definition to turn
/// into a port. Without one, ports are numbered as they are met. Either way, a
/// port that the op table does not explain is named "output:K".

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_FUNCTIONS_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_FUNCTIONS_H

#include "Formats/TensorFlow/Schema.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier::tensorflow {

/// The position of each of a function's results, by name.
using ResultPositions = llvm::SmallDenseMap<StringRef, unsigned, 2>;
/// By the function's name, for the nodes that use one as their op.
using Callees = llvm::DenseMap<StringRef, ResultPositions>;

inline StringRef signatureOf(StringRef functionDef) {
  return wire::findBytes(functionDef, FunctionDef::signature);
}

/// Nothing if an argument or result is a list or a reference, or two results
/// share a name.
std::optional<ResultPositions> positionResults(StringRef signature);

/// Fills the empty `function`, which is one of `callees`. On failure it is left
/// half built.
bool readFunction(StringRef functionDef, Graph &function,
                  const Callees &callees);

/// Writes the fields of a FunctionDef.
Error writeFunction(wire::Writer &out, const Graph &function);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_FUNCTIONS_H
