/// \file
/// A GraphEngine ModelDef in the wire format.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_GRAPHENGINE_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_GRAPHENGINE_H

#include "Formats/FormatInfo.h"
#include "Formats/GraphEngine/Schema.h"

namespace espalier::ge {

/// What a ModelDef holds beside the root graph and its subgraphs.
struct ModelDefEnvelope : Envelope {
  void describe(const Graph &graph, ModelMetadata &metadata) const override;

  std::vector<StringRef> otherFields;
  /// The GraphDefs that no node owns. They are only data.
  std::vector<StringRef> strayGraphs;
};

/// An entry of a list of inputs or outputs.
struct Endpoint {
  static constexpr int controlPort = -1;

  /// Parses "node:0" and "node:-1".
  static std::optional<Endpoint> parse(StringRef text) {
    auto [name, digits] = text.rsplit(':');
    int port = 0;
    if (digits.getAsInteger(10, port) || port < controlPort)
      return std::nullopt;
    return Endpoint{name, port};
  }

  static std::string spell(Node node, int port) {
    return (node.name() + ":" + Twine(port)).str();
  }
  /// Empty for a null value.
  static std::string spell(OutDataAnchor value) {
    return value ? spell(value.node(), int(value.index())) : "";
  }

  /// The output of `graph` that `text` names, or null.
  static OutDataAnchor find(const Graph &graph, StringRef text) {
    std::optional<Endpoint> endpoint = parse(text);
    Node node = endpoint ? graph.findNode(endpoint->node) : Node();
    if (!node || unsigned(endpoint->port) >= node.numOutputs())
      return {};
    return node.output(unsigned(endpoint->port));
  }

  StringRef node;
  int port;
};

/// `message` is as proto::parseText encodes it, and must outlive the graph.
Expected<ReadResult> readModelDef(StringRef message);

/// `envelope` is null if no dump was loaded.
Error writeModelDef(wire::Writer &out, const Graph &root,
                    const ModelDefEnvelope *envelope,
                    const WarningHandler &warn);

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_GRAPHENGINE_H
