#include "Formats/TensorFlow/Schema.h"
#include "Formats/Tfjs/Signature.h"
#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"

using namespace espalier;
using namespace espalier::tfjs;
using tensorflow::MapEntry;

std::optional<int64_t> SignatureEntry::resourceId() const {
  auto id = wire::findField(info, TensorInfo::resourceId);
  return id ? std::optional(id->asInt()) : std::nullopt;
}

OutDataAnchor tfjs::findTensor(const Graph &graph, StringRef name) {
  auto [nodeName, digits] = name.rsplit(':');
  unsigned port = 0;
  if (digits.getAsInteger(10, port))
    nodeName = name;
  Node node = graph.findNode(nodeName);
  return {node && !node.is(Trait::Implicit) ? node : Node(), port};
}

std::vector<SignatureEntry> tfjs::entriesOf(StringRef signature, Key side,
                                            const Graph &graph) {
  std::vector<SignatureEntry> entries;
  for (wire::Field entry : wire::fields(signature)) {
    if (entry.key != side)
      continue;
    StringRef info = wire::findBytes(entry.bytes, MapEntry::value);
    StringRef tensor = wire::findBytes(info, TensorInfo::name);
    entries.push_back({wire::findBytes(entry.bytes, MapEntry::key), info,
                       tensor, findTensor(graph, tensor).node().id()});
  }
  return entries;
}

std::vector<Node> tfjs::unreadNodes(const Graph &graph) {
  std::vector<Node> unread;
  for (Node node : graph.nodes()) {
    bool isRead = false;
    node.forEachSuccessor(
        [&](Node successor) { isRead |= !successor.is(Trait::Implicit); });
    if (!isRead && !node.is(Trait::Implicit))
      unread.push_back(node);
  }
  return unread;
}

static Error addOutput(Node outputs, OutDataAnchor value) {
  Node node = value.node();
  node.pin(Pin::Fetch);
  if (node.is(Trait::NoOutputs)) {
    outputs.inControl().add(node);
    return Error::success();
  }
  unsigned port = value.index();
  if (port >= node.numOutputs() &&
      port >= node.graph().semantics().countOutputs(node).value_or(UINT32_MAX))
    return formatError(
        "the signature names output {} of {}, which does not exist", port,
        describe(node));
  if (!GraphLoader::provideOutput(node, port))
    return formatError("output {} of {} is past the limit on outputs", port,
                       describe(node));
  outputs.addInput(value);
  return Error::success();
}

Error Signature::read(StringRef model, Graph &graph,
                      const WarningHandler &warn) {
  auto overriding = wire::findField(wire::findBytes(model, ModelJson::metadata),
                                    Metadata::signature);
  message = overriding ? overriding->bytes
                       : wire::findBytes(model, ModelJson::signature);
  inputs = entriesOf(message, SignatureDef::inputs, graph);
  outputs = entriesOf(message, SignatureDef::outputs, graph);

  for (const SignatureEntry &input : inputs) {
    if (!input.node)
      continue;
    graph.addAlias({input.key.str(), input.tensor.str()});
    // TF.js lets callers feed any node, so its own value means nothing.
    if (Node node = graph.node(input.node); !node.is(Trait::Input))
      node.pin(Pin::Feed);
  }

  std::vector<OutDataAnchor> values;
  if (outputs.empty())
    for (Node node : unreadNodes(graph))
      values.emplace_back(node);
  for (const SignatureEntry &output : outputs) {
    if (output.node) {
      graph.addAlias({output.key.str(), output.tensor.str()});
      values.push_back(findTensor(graph, output.tensor));
    } else if (warn) {
      warn(formatText("the signature has the output {}, but no node has that "
                      "name",
                      quote(output.tensor)));
    }
  }
  if (values.empty())
    return Error::success();
  Node netOutput = graph.addNode(structural::netOutput);
  for (OutDataAnchor value : values)
    if (Error error = addOutput(netOutput, value))
      return error;
  return Error::success();
}
