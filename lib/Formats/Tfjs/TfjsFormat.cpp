/// \file
/// TF.js graph models. All of model.json becomes wire bytes, so that its graphs
/// go through the GraphDef reader and writer.

#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Formats/TensorFlow/GraphDef.h"
#include "Formats/Tfjs/Constants.h"
#include "Formats/Tfjs/Initializer.h"
#include "Formats/Tfjs/Semantics.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/Process.h"

using namespace espalier;
using namespace espalier::tfjs;
using tensorflow::GraphDef;

namespace {

struct TfjsEnvelope : Envelope {
  void describe(const Graph &graph, ModelMetadata &metadata) const override;

  StringRef json;
  /// The same as a ModelJson.
  StringRef model;
  tensorflow::GraphDefEnvelope topology;
  Signature signature;
  std::shared_ptr<WeightTable> weights = std::make_shared<WeightTable>();
  /// Whether the other graphs took a table from the initializer.
  bool usedInitializer = false;
};

class TfjsWriter {
public:
  TfjsWriter(const WriteRequest &request, const TfjsEnvelope &envelope)
      : request(request), envelope(envelope),
        signature(envelope.signature, request.graph),
        weights(*envelope.weights) {}

  Error write();

private:
  Error plan();
  Error writeField(Key key);
  Error writeGraph(Key key, function_ref<Error()> writeFields);

  const WriteRequest &request;
  const TfjsEnvelope &envelope;
  UpdatedSignature signature;
  WeightPlan weights;
  /// Null if there is none, or it is no longer needed.
  const Graph *initializer = nullptr;
  /// The model's own graph, or `edited`.
  const Graph *topology = nullptr;
  std::unique_ptr<Graph> edited;
  std::unique_ptr<Graph> editedInitializer;
  Rope model;
  wire::Writer out{model};
};

} // namespace

static std::vector<TensorAlias> aliasesOf(ArrayRef<SignatureEntry> entries) {
  std::vector<TensorAlias> aliases;
  for (const SignatureEntry &entry : entries)
    aliases.push_back({entry.key.str(), entry.tensor.str()});
  return aliases;
}

void TfjsEnvelope::describe(const Graph &graph, ModelMetadata &metadata) const {
  topology.describe(graph, metadata);
  if (!signature.inputs.empty() || !signature.outputs.empty())
    metadata.signatures.push_back(
        {{}, aliasesOf(signature.inputs), aliasesOf(signature.outputs)});
}

static Error checkIsGraphModel(StringRef model) {
  StringRef format = wire::findBytes(model, ModelJson::format);
  StringRef topology = wire::findBytes(model, ModelJson::topology);
  bool hasNodes = llvm::any_of(wire::fields(topology), [](wire::Field field) {
    return field.key == GraphDef::node ||
           field.key == blankOf(numberOf(GraphDef::node));
  });
  if (format == "layers-model" ||
      (!hasNodes && topology.contains("\"class_name\"")))
    return makeError("this is a TF.js layers model, which describes Keras "
                     "layers and has no graph; convert it with "
                     "tensorflowjs_converter --output_format tfjs_graph_model");
  if (!hasNodes)
    return makeError("not a TF.js graph model: it has no 'modelTopology' with "
                     "a list 'node'");
  return Error::success();
}

/// A mapping runs to the end of its last page.
static size_t slackOfMainFile(const ModelSource &source) {
  if (!source.locate(source.mainBytes()))
    return 0;
  return llvm::offsetToAlignedAddr(
      source.mainBytes().end(),
      llvm::Align(llvm::sys::Process::getPageSizeEstimate()));
}

static Expected<ReadResult> readTfjs(ModelSource &source,
                                     const LoadOptions &options) {
  auto envelope = std::make_shared<TfjsEnvelope>();
  envelope->json = withoutByteOrderMark(source.mainBytes());
  Expected<std::string> converted =
      jsonToWire(envelope->json, slackOfMainFile(source), modelDialect());
  if (!converted)
    return converted.takeError();
  StringRef model = envelope->model = source.keep(std::move(*converted));
  if (Error error = checkIsGraphModel(model))
    return error;
  if (Error error = envelope->weights->read(model, source, options.warn))
    return error;

  auto graph = std::make_unique<Graph>();
  if (Error error = tensorflow::readGraphDef(
          wire::findBytes(model, ModelJson::topology), *graph,
          envelope->topology, tfjs::makeOpSet,
          std::make_shared<WeightDecoder>(envelope->weights)))
    return error;
  if (Error error = readInitializer(model, *graph))
    return error;
  if (Error error = envelope->signature.read(model, *graph, options.warn))
    return error;
  envelope->weights->claim(*graph);
  if (const Graph *initializer = graph->findFunction(initializerName))
    envelope->usedInitializer =
        sharesTables(*initializer) ||
        llvm::any_of(envelope->signature.inputs, [](const auto &input) {
          return input.resourceId().has_value();
        });
  return ReadResult{std::move(graph), std::move(envelope)};
}

Error TfjsWriter::plan() {
  const Graph &graph = request.graph;
  const Graph *loadedInitializer = graph.findFunction(initializerName);
  if (loadedInitializer) {
    if (Error error = checkTableNames(*loadedInitializer))
      return error;
    // Without it, what is left may run synchronously.
    if (!envelope.usedInitializer || !signature.resources().empty() ||
        sharesTables(*loadedInitializer))
      initializer = loadedInitializer;
  }

  std::vector<const Graph *> graphs = {&graph};
  for (const Graph *function : graph.functions())
    if (function != loadedInitializer || initializer)
      graphs.push_back(function);
  if (Error error = weights.collect(graphs))
    return error;

  topology = &graph;
  if (!weights.needsEdits() && !loadedInitializer)
    return Error::success();
  edited = graph.clone();
  topology = edited.get();
  weights.applyEdits(*edited);
  if (initializer) {
    editedInitializer = edited->findFunction(initializerName)->clone();
    initializer = editedInitializer.get();
  }
  edited->eraseFunctions(
      [](const Graph &function) { return function.name() == initializerName; });
  return Error::success();
}

Error TfjsWriter::writeGraph(Key key, function_ref<Error()> writeFields) {
  // TF.js fails on a graph without versions. A blank gives way to real ones.
  wire::Writer::OpenMessage message = out.open(key);
  Error error = writeFields();
  if (!request.envelope)
    out.bytes(blankOf(numberOf(GraphDef::versions)), "{}");
  out.close(message);
  return error;
}

Error TfjsWriter::writeField(Key key) {
  switch (key) {
  case ModelJson::topology:
    return writeGraph(key, [&] {
      return tensorflow::writeGraphDef(
          out, *topology, request.envelope ? &envelope.topology : nullptr);
    });
  case ModelJson::initializer:
    if (initializer)
      return writeGraph(key,
                        [&] { return writeInitializer(out, *initializer); });
    break;
  case ModelJson::initializerSignature:
    if (initializer)
      writeInitializerSignature(out, envelope.model, envelope.signature,
                                signature);
    break;
  case ModelJson::signature:
    out.message(key, [&] { signature.write(out); });
    break;
  case ModelJson::metadata:
    out.message(key, [&] {
      signature.writeMetadata(out, wire::findBytes(envelope.model, key));
    });
    break;
  default:
    weights.write(out, request.output);
  }
  return Error::success();
}

Error TfjsWriter::write() {
  if (Error error = plan())
    return error;

  SmallVector<Key> replaced = {ModelJson::topology, ModelJson::manifest};
  if (initializer || envelope.usedInitializer)
    replaced.append({ModelJson::initializer, ModelJson::initializerSignature});
  if (signature.hasChanged()) {
    replaced.push_back(ModelJson::signature);
    if (wire::findField(envelope.model, ModelJson::metadata))
      replaced.push_back(ModelJson::metadata);
  }

  if (!request.envelope)
    out.bytes(ModelJson::format, "graph-model");
  Error errors = Error::success();
  replaceFields(out, envelope.model, replaced, [&](Key key) {
    errors = llvm::joinErrors(std::move(errors), writeField(key));
  });
  if (errors)
    return errors;
  wireToJson(model.str(), modelDialect(), envelope.json,
             request.output.mainFile());
  return Error::success();
}

static Error writeTfjs(const WriteRequest &request) {
  TfjsEnvelope none;
  const auto *envelope = static_cast<const TfjsEnvelope *>(request.envelope);
  return TfjsWriter(request, envelope ? *envelope : none).write();
}

static void findShards(StringRef json, function_ref<void(StringRef)> found) {
  // Spares parsing all the other JSON that lies beside a model.
  if (!json.contains("weightsManifest"))
    return;
  Expected<std::string> model =
      jsonToWire(withoutByteOrderMark(json), /*slack=*/0, modelDialect());
  if (!model)
    return llvm::consumeError(model.takeError());
  for (wire::Field group : wire::fields(*model))
    if (group.key == ModelJson::manifest)
      for (wire::Field path : wire::fields(group.bytes))
        if (path.key == WeightGroup::paths)
          found(path.bytes);
}

const FormatInfo espalier::tfjsFormat = {
    Format::Tfjs,    "tfjs",   "a TF.js model", ".json",   tfjs::opSetName,
    tfjs::makeOpSet, readTfjs, writeTfjs,       findShards};
