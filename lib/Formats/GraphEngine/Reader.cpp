#include "Formats/GraphEngine/Attributes.h"
#include "Formats/GraphEngine/GraphEngine.h"
#include "Formats/GraphEngine/Semantics.h"
#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

using namespace espalier;
using namespace espalier::ge;

namespace {

/// Loads the root graph, then each subgraph once a node has claimed it.
class ModelReader {
public:
  Expected<ReadResult> read(StringRef message);

private:
  struct Subgraph {
    StringRef message;
    Node owner;
  };

  Error readGraph(Graph &graph, StringRef message);
  Error readOp(GraphLoader &loader, StringRef message);
  Error claim(Node owner, StringRef name);

  llvm::StringMap<Subgraph> subgraphs;
  std::deque<std::pair<Graph *, StringRef>> pending;
};

} // namespace

Error ModelReader::claim(Node owner, StringRef name) {
  // GraphEngine leaves the name empty for a subgraph that is not set.
  if (name.empty())
    return Error::success();
  auto found = subgraphs.find(name);
  if (found == subgraphs.end())
    return formatError("{} owns the subgraph {}, but no subgraph has that name",
                       describe(owner), quote(name));
  if (Node first = std::exchange(found->second.owner, owner))
    return formatError("the subgraph {} belongs to both {} and {}", quote(name),
                       describe(first), describe(owner));
  pending.emplace_back(&owner.addBody(name), found->second.message);
  return Error::success();
}

static Error readInput(GraphLoader &loader, Node node, StringRef input) {
  std::optional<Endpoint> endpoint = Endpoint::parse(input);
  if (input.empty())
    loader.addInput(OutDataAnchor());
  else if (!endpoint)
    return formatError("{} has the input {}, which is not 'node:port'",
                       describe(node), quote(input));
  else if (endpoint->port == Endpoint::controlPort)
    loader.addControlInput(endpoint->node);
  else
    loader.addInput(endpoint->node, unsigned(endpoint->port));
  return Error::success();
}

Error ModelReader::readOp(GraphLoader &loader, StringRef message) {
  Node node = loader.addNode(wire::findBytes(message, OpDef::name),
                             wire::findBytes(message, OpDef::type), message);
  SmallVector<StringRef> outputs;
  for (wire::Field field : wire::fields(message))
    if (field.key == OpDef::outputDesc)
      outputs.push_back(field.record);
  loader.fixNumOutputs(node, unsigned(outputs.size()));
  for (OutDataAnchor value : node.outputs())
    loader.describeValue(value, {}, outputs[value.index()]);

  for (StringRef input : findAll(message, OpDef::input))
    if (Error error = readInput(loader, node, input))
      return error;
  for (StringRef name : findAll(message, OpDef::subgraphName))
    if (Error error = claim(node, name))
      return error;
  return Error::success();
}

static Error resolveInterface(Graph &graph) {
  for (wire::Field field : wire::fields(graph.source())) {
    if (field.key != GraphDef::input && field.key != GraphDef::output)
      continue;
    OutDataAnchor value = Endpoint::find(graph, field.bytes);
    if (!value)
      return formatError("the graph has the {} {}, but no node has such a port",
                         field.key == GraphDef::input ? "input" : "output",
                         quote(field.bytes));
    if (field.key == GraphDef::output)
      value.node().pin(graph.isMain() ? Pin::Fetch : Pin::Root);
  }
  return Error::success();
}

Error ModelReader::readGraph(Graph &graph, StringRef message) {
  GraphLoader loader(graph, message,
                     graph.isMain() ? std::make_shared<OpDefDecoder>()
                                    : nullptr);
  graph.setName(wire::findBytes(message, GraphDef::name));
  for (StringRef op : findAll(message, GraphDef::op))
    if (Error error = readOp(loader, op))
      return error;
  if (Error error = loader.finish())
    return error;
  return resolveInterface(graph);
}

Expected<ReadResult> ModelReader::read(StringRef message) {
  SmallVector<StringRef> graphs = findAll(message, ModelDef::graph);
  if (graphs.empty())
    return makeError("the dump has no graph");
  for (StringRef graph : llvm::drop_begin(graphs))
    if (StringRef name = wire::findBytes(graph, GraphDef::name);
        !subgraphs.try_emplace(name, Subgraph{graph, {}}).second)
      return formatError("two subgraphs are named {}", quote(name));

  auto root = std::make_unique<Graph>(makeOpSet(0));
  if (Error error = readGraph(*root, graphs.front()))
    return error;
  for (; !pending.empty(); pending.pop_front()) {
    auto [body, bytes] = pending.front();
    if (Error error = readGraph(*body, bytes))
      return addContext(std::move(error), "in subgraph " + quote(body->name()));
  }

  auto envelope = std::make_shared<ModelDefEnvelope>();
  for (wire::Field field : wire::fields(message))
    if (field.key != ModelDef::graph)
      envelope->otherFields.push_back(field.record);
  for (StringRef graph : llvm::drop_begin(graphs))
    if (!subgraphs[wire::findBytes(graph, GraphDef::name)].owner)
      envelope->strayGraphs.push_back(graph);
  return ReadResult{std::move(root), std::move(envelope)};
}

void ModelDefEnvelope::describe(const Graph &, ModelMetadata &metadata) const {
  for (StringRef record : otherFields) {
    wire::Field field = wire::firstField(record);
    if (field.key == ModelDef::version)
      metadata.facts.push_back({"version", std::to_string(field.varint)});
    else if (field.key == ModelDef::customVersion)
      metadata.facts.push_back({"custom version", field.bytes.str()});
  }
}

Expected<ReadResult> ge::readModelDef(StringRef message) {
  return ModelReader().read(message);
}
