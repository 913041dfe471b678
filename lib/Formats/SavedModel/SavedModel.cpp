/// \file
/// A SavedModel: one of its meta graphs is the graph, and the rest is copied.

#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Formats/SavedModel/Folder.h"
#include "Formats/SavedModel/ObjectGraph.h"
#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/GraphDef.h"
#include "Formats/TensorFlow/Semantics.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::savedmodel;
using wire::Field;

namespace {

struct SavedModelEnvelope : Envelope {
  void describe(const Graph &graph, ModelMetadata &metadata) const override;

  StringRef message;
  StringRef metaGraph;
  tensorflow::GraphDefEnvelope graphDef;
  Signatures signatures;
  Roots roots;
  Folder folder;
};

} // namespace

static constexpr llvm::StringLiteral servingTag = "serve";

static SmallVector<StringRef> tagsOf(StringRef metaGraph) {
  SmallVector<StringRef> tags;
  forEachField(wire::findBytes(metaGraph, MetaGraphDef::info), MetaInfoDef::tag,
               [&](StringRef tag) { tags.push_back(tag); });
  return tags;
}

static std::vector<TensorAlias> aliasesOf(ArrayRef<Binding> bindings) {
  std::vector<TensorAlias> aliases;
  for (const Binding &binding : bindings)
    for (const BoundTensor &tensor : binding.tensors)
      aliases.push_back({binding.key.str(), tensor.name.str()});
  return aliases;
}

void SavedModelEnvelope::describe(const Graph &graph,
                                  ModelMetadata &metadata) const {
  graphDef.describe(graph, metadata);
  if (auto tags = wire::tryDecode([&] { return tagsOf(metaGraph); }))
    metadata.facts.push_back({"tags", llvm::join(*tags, ",")});
  for (const Signature &signature : signatures.kept)
    metadata.signatures.push_back({signature.key, aliasesOf(signature.inputs),
                                   aliasesOf(signature.outputs)});
  for (const auto &[path, contents] : folder)
    metadata.otherFiles.push_back({path, contents});
}

/// The one that a server would load, or else the first.
static Expected<StringRef> chooseMetaGraph(StringRef message,
                                           const WarningHandler &warn) {
  SmallVector<StringRef> metaGraphs;
  forEachField(message, SavedModel::metaGraph,
               [&](StringRef metaGraph) { metaGraphs.push_back(metaGraph); });
  // That is where a GraphDef has its nodes.
  if (metaGraphs.empty() || wire::findField(message, bytesField(1)))
    return makeError("not a valid SavedModel: it has no meta graph");

  auto remoteness = [](StringRef metaGraph) {
    SmallVector<StringRef> tags = tagsOf(metaGraph);
    return llvm::is_contained(tags, servingTag) ? tags.size() : SIZE_MAX;
  };
  StringRef chosen = *std::min_element(
      metaGraphs.begin(), metaGraphs.end(),
      [&](StringRef a, StringRef b) { return remoteness(a) < remoteness(b); });
  if (metaGraphs.size() > 1 && warn)
    warn(formatText("of the {} meta graphs, only the one tagged {} is read; "
                    "the rest is copied",
                    metaGraphs.size(), quote(llvm::join(tagsOf(chosen), ","))));
  return chosen;
}

static Error readMetaGraph(Graph &graph, SavedModelEnvelope &envelope,
                           const LoadOptions &options) {
  SmallVector<StringRef, 1> graphDefs;
  forEachField(envelope.metaGraph, MetaGraphDef::graph,
               [&](StringRef graphDef) { graphDefs.push_back(graphDef); });
  if (graphDefs.size() != 1)
    return formatError("not a valid SavedModel: its meta graph has {} graphs",
                       graphDefs.size());
  if (Error error = tensorflow::readGraphDef(
          graphDefs.front(), graph, envelope.graphDef, tensorflow::makeOpSet,
          std::make_shared<tensorflow::NodeDefDecoder>()))
    return error;

  envelope.roots = pinRoots(envelope.metaGraph, graph);
  forEachField(envelope.metaGraph, MetaGraphDef::objectGraph,
               [&](StringRef objects) {
                 readObjectGraph(objects, graph, envelope.roots);
               });
  return readSignatures(envelope.metaGraph, options.signatures, graph)
      .moveInto(envelope.signatures);
}

static Expected<ReadResult> readSavedModel(ModelSource &source,
                                           const LoadOptions &options) {
  auto graph = std::make_unique<Graph>();
  auto envelope = std::make_shared<SavedModelEnvelope>();
  envelope->message = source.mainBytes();
  if (Error error = chooseMetaGraph(envelope->message, options.warn)
                        .moveInto(envelope->metaGraph))
    return error;
  if (Error error = readMetaGraph(*graph, *envelope, options))
    return error;
  if (Error error = readFolder(source, envelope->roots.assetFiles)
                        .moveInto(envelope->folder))
    return error;
  return ReadResult{std::move(graph), std::move(envelope)};
}

static void writeMainOp(wire::Writer &out, StringRef name) {
  out.message(MetaGraphDef::collection, [&] {
    out.bytes(MapEntry::key, mainOpCollection);
    out.message(MapEntry::value, [&] {
      out.message(CollectionDef::nodeList,
                  [&] { out.bytes(CollectionDef::item, name); });
    });
  });
}

/// Writes the meta graph's fields other than its graph and its signatures.
static void keepMetaData(wire::Writer &out, const SavedModelEnvelope &envelope,
                         bool dropsObjects) {
  // Without objects, tf.saved_model.load makes a function of every signature,
  // which fails for an init op that is fed the paths of assets.
  bool movesInitOp = dropsObjects && !envelope.roots.initOp.empty();
  auto isKept = [&](const Field &field) {
    if (field.key == MetaGraphDef::signature)
      return isInternalSignature(keyOf(field.bytes)) &&
             !(movesInitOp && keyOf(field.bytes) == initSignature);
    if (field.key == MetaGraphDef::collection)
      return !movesInitOp || keyOf(field.bytes) != mainOpCollection;
    return field.key != MetaGraphDef::graph &&
           field.key != MetaGraphDef::objectGraph;
  };
  for (Field field : wire::fields(envelope.metaGraph)) {
    if (isKept(field))
      out.keep(field.record);
    else if (field.key == MetaGraphDef::objectGraph && !dropsObjects)
      out.message(field.key, [&] {
        writeObjectGraph(out, field.bytes, envelope.signatures);
      });
  }
  if (movesInitOp)
    writeMainOp(out, envelope.roots.initOp);
}

static void warnOfWarmUp(const SavedModelEnvelope &envelope,
                         const WarningHandler &warn) {
  constexpr const char *warmUp = "assets.extra/tf_serving_warmup_requests";
  if (envelope.folder.contains(warmUp))
    warn(formatText("{} was recorded for the old signatures, and may make "
                    "TensorFlow Serving refuse the model",
                    quote(warmUp)));
}

static Error writeMetaGraph(wire::Writer &out, const WriteRequest &request,
                            const SavedModelEnvelope &envelope) {
  if (Error error = checkRoots(request.graph, envelope.roots))
    return error;
  wire::Writer::OpenMessage metaGraph = out.open(SavedModel::metaGraph);
  if (!request.envelope)
    out.message(MetaGraphDef::info,
                [&] { out.bytes(MetaInfoDef::tag, servingTag); });

  wire::Writer::OpenMessage graphDef = out.open(MetaGraphDef::graph);
  if (Error error = tensorflow::writeGraphDef(
          out, request.graph, request.envelope ? &envelope.graphDef : nullptr))
    return error;
  out.close(graphDef);

  Expected<bool> isSameInterface =
      writeSignatures(out, request.graph, envelope.signatures);
  if (!isSameInterface)
    return isSameInterface.takeError();
  bool dropsObjects =
      !*isSameInterface &&
      wire::findField(envelope.metaGraph, MetaGraphDef::objectGraph);
  keepMetaData(out, envelope, dropsObjects);
  out.close(metaGraph);

  if (dropsObjects)
    request.warn("the object graph is left out, as it describes the old "
                 "signatures; tf.saved_model.load gives the new ones, and no "
                 "other attributes of the saved object");
  if (!*isSameInterface || !envelope.signatures.dropped.empty())
    warnOfWarmUp(envelope, request.warn);
  return Error::success();
}

static Error writeMessage(wire::Writer &out, const WriteRequest &request,
                          const SavedModelEnvelope &envelope) {
  if (!request.envelope) {
    out.varint(SavedModel::schemaVersion, 1);
    return writeMetaGraph(out, request, envelope);
  }
  for (Field field : wire::fields(envelope.message)) {
    if (field.bytes.data() != envelope.metaGraph.data())
      out.keep(field.record);
    else if (Error error = writeMetaGraph(out, request, envelope))
      return error;
  }
  return Error::success();
}

static Error writeSavedModel(const WriteRequest &request) {
  SavedModelEnvelope none;
  const SavedModelEnvelope &envelope =
      request.envelope
          ? *static_cast<const SavedModelEnvelope *>(request.envelope)
          : none;
  bool isUnchanged = request.envelope && envelope.signatures.dropped.empty() &&
                     !request.graph.allMutations().any();

  wire::Writer out(request.output.mainFile());
  if (isUnchanged)
    out.keep(envelope.message);
  else if (Error error = writeMessage(out, request, envelope))
    return error;
  if (request.output.mainFile().size() > wire::maxMessageSize)
    return formatError("{} would be larger than 2 GB", savedModelFile);
  writeFolder(request.output, envelope.folder, isUnchanged);
  return Error::success();
}

const FormatInfo espalier::savedModelFormat = {
    Format::SavedModel,    "savedmodel",
    "a SavedModel",        "",
    tensorflow::opSetName, tensorflow::makeOpSet,
    readSavedModel,        writeSavedModel};
