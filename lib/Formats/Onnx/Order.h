/// \file
/// The order in which ONNX wants nodes listed.

#ifndef ESPALIER_LIB_FORMATS_ONNX_ORDER_H
#define ESPALIER_LIB_FORMATS_ONNX_ORDER_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier::onnx {

/// Calls `visit` on the nodes in their own order, except that a node is brought
/// forward to precede its first reader. A cycle is an error.
Error visitInOrder(const Graph &graph, function_ref<void(Node)> visit);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_ORDER_H
