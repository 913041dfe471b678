#include "Formats/ModelSource.h"
#include "Formats/Onnx/GraphReader.h"
#include "Formats/Onnx/ModelProto.h"
#include "Formats/Onnx/Semantics.h"
#include "Support/Format.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

class ModelReader {
public:
  explicit ModelReader(ModelSource &source)
      : context{source, std::make_shared<Decoder>(), 0, {}, {}} {}

  Expected<ReadResult> read();

private:
  Error readField(const Field &field);
  Error scanUnparsed(MessageKind kind, StringRef message);
  Error readFunction(Graph &main, StringRef message);
  OpSet opSetFor(const Imports &imports) const;

  ReadContext context;
  std::shared_ptr<ModelEnvelope> envelope = std::make_shared<ModelEnvelope>();
  std::optional<StringRef> mainGraph;
  std::vector<StringRef> functions;
  std::shared_ptr<llvm::StringSet<>> functionNames =
      std::make_shared<llvm::StringSet<>>();
  /// The ops of the graphs that stay bytes.
  llvm::StringSet<> unparsedOps;
};

} // namespace

/// Finds what `message` refers to. Its graphs do not become Graphs.
Error ModelReader::scanUnparsed(MessageKind kind, StringRef message) {
  std::vector<StringRef> &names = context.trainingInputs;
  forEachMessage(kind, message, [&](MessageKind found, StringRef bytes) {
    if (found == MessageKind::Node)
      unparsedOps.insert(OpName::ofNode(bytes).str());
    if (kind != MessageKind::TrainingInfo)
      return;
    for (Field field : wire::fields(bytes)) {
      if ((found == MessageKind::Node && field.key == NodeProto::input) ||
          (found == MessageKind::Attribute &&
           (field.key == AttributeProto::s ||
            field.key == AttributeProto::strings))) {
        names.push_back(field.bytes);
      } else if (found == MessageKind::Graph &&
                 field.key == GraphProto::output) {
        names.push_back(wire::findBytes(field.bytes, ValueInfoProto::name));
      } else if (found == MessageKind::TrainingInfo &&
                 (field.key == TrainingInfoProto::initializationBinding ||
                  field.key == TrainingInfoProto::updateBinding)) {
        context.trained.push_back(
            wire::findBytes(field.bytes, StringEntry::key));
        names.push_back(wire::findBytes(field.bytes, StringEntry::value));
      }
    }
  });
  return findExternalData(kind, message, context.source,
                          context.decoder->external);
}

Error ModelReader::readField(const Field &field) {
  switch (field.key) {
  case ModelProto::irVersion:
    context.irVersion = envelope->irVersion = field.asInt();
    break;
  case ModelProto::graph:
    if (std::exchange(mainGraph, field.bytes))
      return makeError("not a valid ONNX model: it has two main graphs");
    break;
  case ModelProto::opSetImport:
    addImport(envelope->imports, field.bytes);
    addImport(envelope->allImports, field.bytes);
    break;
  case ModelProto::trainingInfo:
    return scanUnparsed(MessageKind::TrainingInfo, field.bytes);
  case ModelProto::function:
    functions.push_back(field.bytes);
    functionNames->insert(OpName::ofFunction(field.bytes).str());
    for (auto import : readImports(field.bytes, FunctionProto::opSetImport))
      envelope->allImports.insert(import);
    for (Field part : wire::fields(field.bytes))
      if (part.key == FunctionProto::attributeDefault)
        if (Error error = scanUnparsed(MessageKind::Attribute, part.bytes))
          return error;
    break;
  default:
    break;
  }
  return Error::success();
}

OpSet ModelReader::opSetFor(const Imports &imports) const {
  // For a model that imports none: the oldest that runtimes still run.
  int64_t version = context.irVersion < IrVersion::opSetImports ? 1 : 7;
  if (imports.count(""))
    version = imports.lookup("");
  else if (envelope->allImports.count(""))
    version = envelope->allImports.lookup("");
  return makeOpSet(version, functionNames);
}

Error ModelReader::readFunction(Graph &main, StringRef message) {
  std::string name = OpName::ofFunction(message).str();
  Graph *function = main.addFunction(name);
  if (!function)
    return formatError("the function {} is defined twice", quote(name));
  function->setOpSet(
      opSetFor(readImports(message, FunctionProto::opSetImport)));
  // The nodes that share a name with a standard op do not count as calls.
  function->setExported(unparsedOps.contains(name) ||
                        !function->opSet().traits(name).has(Trait::Call));
  if (Error error = readGraph(*function, message, context))
    return addContext(std::move(error), "in " + describe(*function));
  return Error::success();
}

Expected<ReadResult> ModelReader::read() {
  envelope->message = context.source.mainBytes();
  if (envelope->message.size() > wire::maxMessageSize)
    return makeError("an ONNX model cannot be larger than 2 GB, not counting "
                     "its external data");
  for (Field field : wire::fields(envelope->message))
    if (Error error = readField(field))
      return error;
  if (!mainGraph)
    return makeError("not a valid ONNX model: it has no graph");

  auto graph = std::make_unique<Graph>(opSetFor(envelope->imports));
  if (Error error = readGraph(*graph, *mainGraph, context))
    return error;
  for (StringRef function : functions)
    if (Error error = readFunction(*graph, function))
      return error;
  context.decoder->external.sort();
  envelope->decoder = context.decoder;
  return ReadResult{std::move(graph), envelope};
}

void ModelEnvelope::describe(const Graph &, ModelMetadata &metadata) const {
  metadata.facts.push_back({"IR version", std::to_string(irVersion)});
  for (auto [domain, version] : imports)
    metadata.facts.push_back(
        {domain.empty() ? "opset" : "opset " + domain.str(),
         std::to_string(version)});
  std::string producer =
      formatText("{} {}", wire::findBytes(message, ModelProto::producerName),
                 wire::findBytes(message, ModelProto::producerVersion));
  if (StringRef trimmed = StringRef(producer).trim(); !trimmed.empty())
    metadata.facts.push_back({"producer", trimmed.str()});
}

static Expected<ReadResult> readModel(ModelSource &source,
                                      const LoadOptions &) {
  return ModelReader(source).read();
}

const FormatInfo espalier::onnxFormat = {Format::Onnx,
                                         "onnx",
                                         "an ONNX model",
                                         ".onnx",
                                         opSetName,
                                         [](int64_t version) { return makeOpSet(version, nullptr); },
                                         readModel,
                                         writeModel,
                                         findLocations};
