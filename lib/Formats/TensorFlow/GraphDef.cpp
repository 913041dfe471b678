#include "Formats/TensorFlow/GraphDef.h"

#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/Library.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/Semantics.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

void GraphDefEnvelope::describe(const Graph &graph,
                                ModelMetadata &metadata) const {
  metadata.facts.push_back(
      {"producer version", std::to_string(graph.opSet().version())});
}

Error tensorflow::readGraphDef(StringRef message, Graph &graph,
                               GraphDefEnvelope &envelope,
                               OpSet (*makeOpSet)(int64_t version),
                               std::shared_ptr<const SourceDecoder> decoder) {
  if (message.size() > wire::maxMessageSize)
    return makeError("a GraphDef cannot be larger than 2 GB");

  // The version usually comes last, and the traits do not depend on it.
  graph.setOpSet(makeOpSet(0));
  GraphLoader loader(graph, message, std::move(decoder));
  for (Field field : wire::fields(message)) {
    if (field.key == GraphDef::node) {
      readNodeDef(loader, field);
      continue;
    }
    if (bytesField(field.number()) == GraphDef::node)
      return makeError("not a valid GraphDef: its first field is not a node");
    if (field.key == GraphDef::versions)
      graph.setOpSet(
          makeOpSet(wire::findInt(field.bytes, VersionDef::producer)));
    envelope.otherFields.push_back(field);
  }
  if (Error error = loader.finish())
    return error;
  readLibrary(graph, envelope);
  return Error::success();
}

Error tensorflow::writeGraphDef(wire::Writer &out, const Graph &graph,
                                const GraphDefEnvelope *envelope) {
  if (envelope && !graph.allMutations().any()) {
    out.keep(graph.source());
    return Error::success();
  }
  if (Error error = writeNodeDefs(out, GraphDef::node, graph))
    return error;
  if (Error error = writeLibrary(out, graph, envelope))
    return error;
  if (envelope) {
    for (const Field &field : envelope->otherFields)
      if (field.key != GraphDef::library)
        out.keep(field.record);
  } else if (int64_t version = graph.opSet().version()) {
    out.message(GraphDef::versions,
                [&] { out.varint(VersionDef::producer, uint64_t(version)); });
  }
  return Error::success();
}

static Expected<ReadResult> readBinary(ModelSource &source,
                                       const LoadOptions &) {
  auto graph = std::make_unique<Graph>();
  auto envelope = std::make_shared<GraphDefEnvelope>();
  if (Error error = readGraphDef(source.mainBytes(), *graph, *envelope,
                                 makeOpSet, std::make_shared<NodeDefDecoder>()))
    return error;
  if (graph->numNodes() == 0 && !sniff(source.mainBytes()).description.empty())
    return makeError("not a valid GraphDef: it has no nodes");
  return ReadResult{std::move(graph), std::move(envelope)};
}

static Error writeBinary(const WriteRequest &request) {
  wire::Writer out(request.output.mainFile());
  if (Error error = writeGraphDef(
          out, request.graph,
          static_cast<const GraphDefEnvelope *>(request.envelope)))
    return error;
  if (request.output.mainFile().size() > wire::maxMessageSize)
    return makeError("the GraphDef would be larger than 2 GB");
  return Error::success();
}

const FormatInfo espalier::graphDefFormat = {
    Format::GraphDef, "graphdef", "a GraphDef", ".pb",
    opSetName,        makeOpSet,  readBinary,   writeBinary};
