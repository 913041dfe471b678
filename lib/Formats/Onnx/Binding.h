/// \file
/// A node of a function may take an attribute from the function's call, or else
/// from the function's defaults. Inlining has to put the value in its place.

#ifndef ESPALIER_LIB_FORMATS_ONNX_BINDING_H
#define ESPALIER_LIB_FORMATS_ONNX_BINDING_H

#include "espalier/IR/Graph.h"

namespace espalier::onnx {

/// Whether each such attribute of `node` has an exact value, or none at all.
bool canBindAttributes(Node node, Node call, const Graph &function);

/// Gives `node`, and the nodes in its bodies, those values.
void bindAttributes(Node node, Node call, const Graph &function);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_BINDING_H
