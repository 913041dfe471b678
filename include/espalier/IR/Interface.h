/// \file
/// The tensors that a user wants to go in and come out, by name.

#ifndef ESPALIER_IR_INTERFACE_H
#define ESPALIER_IR_INTERFACE_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier {

/// A tensor is spelled as its format spells it, or by a signature's key. It may
/// be followed by a type, as in "name=float32[batch,128]".
struct Interface {
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  /// Nodes that must run.
  std::vector<std::string> targets;

  bool choosesOutputs() const { return !fetches.empty() || !targets.empty(); }
};

/// A tensor that a user has named.
struct NamedTensor {
  std::string name;
  Node node;
  /// Exists in the model, but may be past `node.numOutputs()`, where files
  /// mention only the outputs that are read.
  unsigned port = 0;
  /// The type that the user gave.
  std::optional<TensorType> type;

  bool is(OutDataAnchor value) const {
    return value.node() == node && value.index() == port;
  }
};

struct ResolvedInterface {
  std::vector<NamedTensor> feeds;
  std::vector<NamedTensor> fetches;
  std::vector<Node> targets;
};

/// Finds every name and changes nothing. The error lists each bad name with the
/// nearest real one, and each tensor that is fed twice.
Expected<ResolvedInterface> resolve(const Graph &graph,
                                    const Interface &interface);

/// The node called `name`, or else the producer of the tensor called so. The
/// error suggests the nearest name.
Expected<Node> resolveNode(const Graph &graph, StringRef name);

/// The nodes whose results nothing reads, as a guess at the outputs of a graph
/// that declares none. The likeliest come first.
std::vector<Node> likelyOutputs(const Graph &graph);

/// Fails, and lists the likely outputs, if the graph declares none.
Error requireOutputs(const Graph &graph);

} // namespace espalier

#endif // ESPALIER_IR_INTERFACE_H
