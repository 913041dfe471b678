/// \file
/// How subgraphs are tied to the ports of their owner: by the attribute
/// `_parent_node_index` of each Data node and of each input of the NetOutput.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_SUBGRAPHS_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_SUBGRAPHS_H

#include "espalier/IR/Graph.h"

namespace espalier::ge {

/// An attribute that is not in the file. On an owner or a subgraph's NetOutput,
/// it lists which of the inputs that it was loaded with are left.
inline constexpr llvm::StringLiteral keptInputs = "ge.kept_inputs";

/// Nothing unless the ties agree with the order of arguments and results, and
/// `owner` has no memory plan.
std::optional<CallSite> describeSubgraphs(Node owner);

/// Keeps the ties true for when `owner` has lost these inputs and outputs.
void renumberSubgraphPorts(Node owner, ArrayRef<unsigned> inputs,
                           ArrayRef<unsigned> outputs);

/// The descriptor of a result, tied to the output `index`.
std::string withParentIndex(StringRef descriptor, unsigned index);

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_SUBGRAPHS_H
