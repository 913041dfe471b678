#include "Formats/ModelOutput.h"
#include "Formats/Onnx/GraphWriter.h"
#include "Formats/Onnx/ModelProto.h"
#include "Formats/Onnx/Semantics.h"
#include "Support/Format.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <array>

using namespace espalier;
using namespace espalier::onnx;

namespace {

/// One attempt at writing a model.
class ModelWriter {
public:
  /// `moved` holds the loaded tensors that go to the data file.
  ModelWriter(const WriteRequest &request, const ModelEnvelope &envelope,
              const PayloadIndex &moved, bool hasDataFile)
      : request(request), envelope(envelope),
        dataName(request.output.nameSideFile(".data")), out(model),
        tensors(model, moved, hasDataFile ? &data : nullptr, dataName) {}

  Error write();
  bool fits() const { return model.size() <= wire::maxMessageSize; }
  void commit();

private:
  Error writeField(const Field &field, ArrayRef<Graph *> &functions);
  Error writeTopGraph(const Graph &graph, const Field &loaded);
  void keepImport(const Field &field, const Graph &graph,
                  const Imports &loaded);
  void writeImport(Key key, StringRef domain, int64_t version);
  void writeMissingImports(Key key, const Graph &graph, const Imports &loaded,
                           bool addedNodes);

  const WriteRequest &request;
  const ModelEnvelope &envelope;
  int64_t irVersion = 0;
  llvm::DenseSet<StringRef> functionDomains;
  std::string dataName;
  Rope model;
  Rope data;
  wire::Writer out;
  TensorWriter tensors;
};

} // namespace

/// The oldest IR version that has this version of the default domain.
static int64_t irVersionOfOpSet(int64_t version) {
  // The first op set of IR version 5, 6, and so on.
  constexpr std::array<int64_t, 9> firsts = {10, 11, 12, 15, 19,
                                             21, 23, 24, 25};
  return IrVersion::freeInitializers +
         (llvm::upper_bound(firsts, version) - firsts.begin());
}

/// Whether `graph` has a default, or an initializer that it was not loaded with
/// and so does not list as an input.
static bool needsFreeInitializers(const Graph *graph) {
  return llvm::any_of(graph->nodesWith(Trait::Implicit), [&](Node node) {
    if (node.is(Trait::Input))
      return bool(node.operand(0));
    return isInitializer(node) &&
           !hasKey(node.output().source(), GraphProto::input) &&
           !(liesIn(node.source(), graph->source()) &&
             liesIn(node.output().name(), node.source()));
  });
}

static int64_t chooseIrVersion(const Graph &graph,
                               const ModelEnvelope &envelope) {
  int64_t version = envelope.message.empty()
                        ? irVersionOfOpSet(graph.opSet().version())
                        : envelope.irVersion;
  if (version < IrVersion::freeInitializers &&
      llvm::any_of(graph.allGraphs(), needsFreeInitializers))
    version = IrVersion::freeInitializers;
  for (const Graph *function : graph.functions())
    if (function->source().empty())
      version =
          std::max(version, OpName::parse(function->name()).overload.empty()
                                ? IrVersion::functions
                                : IrVersion::overloads);
  return version;
}

/// The domains that the nodes of `top` and its bodies use, but `imports` lacks.
static llvm::SetVector<StringRef> findMissingDomains(const Graph &top,
                                                     const Imports &imports) {
  llvm::SetVector<StringRef> missing;
  auto isMissing = [&](const OpInfo &op) {
    return !op.traits.has(Trait::Implicit) &&
           !imports.count(OpName::parse(op.name).domain);
  };
  for (std::vector<const Graph *> pending = {&top}; !pending.empty();) {
    const Graph &graph = *pending.back();
    pending.pop_back();
    llvm::copy_if(graph.children(), std::back_inserter(pending),
                  [](const Graph *child) { return !child->isFunction(); });
    if (llvm::any_of(graph.ops(), isMissing))
      for (Node node : graph.nodes())
        if (isMissing({node.op(), node.traits()}))
          missing.insert(OpName::parse(node.op()).domain);
  }
  return missing;
}

void ModelWriter::writeImport(Key key, StringRef domain, int64_t version) {
  out.message(key, [&] {
    out.bytes(OperatorSetIdProto::domain, domain);
    out.varint(OperatorSetIdProto::version, uint64_t(version));
  });
}

void ModelWriter::keepImport(const Field &field, const Graph &graph,
                             const Imports &loaded) {
  StringRef domain = wire::findBytes(field.bytes, OperatorSetIdProto::domain);
  int64_t version = graph.opSet().version();
  if (canonicalDomain(domain).empty() && loaded.lookup("") != version)
    writeImport(field.key, domain, version);
  else
    out.keep(field.record);
}

/// Nodes that came from a function bring their domain's version along.
void ModelWriter::writeMissingImports(Key key, const Graph &graph,
                                      const Imports &loaded, bool addedNodes) {
  if (irVersion < IrVersion::opSetImports)
    return;
  llvm::SetVector<StringRef> missing = findMissingDomains(graph, loaded);
  if ((addedNodes || loaded.empty()) && !loaded.count(""))
    missing.insert("");
  for (StringRef domain : missing) {
    int64_t version = domain.empty() ? graph.opSet().version()
                                     : envelope.allImports.lookup(domain);
    if (version == 0 && !functionDomains.contains(domain))
      request.warn(formatText("the version of the domain {} is not known, so "
                              "version 1 is imported",
                              quote(domain)));
    writeImport(key, domain, std::max<int64_t>(version, 1));
  }
}

/// Writes the main graph or a function. `loaded` is the field that it came in.
Error ModelWriter::writeTopGraph(const Graph &graph, const Field &loaded) {
  Expected<GraphPlans> plans =
      planGraph(graph, envelope.irVersion < IrVersion::freeInitializers &&
                           irVersion >= IrVersion::freeInitializers);
  if (!plans)
    return plans.takeError();
  if (plans->of(graph).isVerbatim && !loaded.record.empty()) {
    tensors.keep(loaded.record);
    return Error::success();
  }

  WriteContext context{out, tensors, *plans, irVersion, false, {}};
  if (graph.isMain()) {
    out.message(ModelProto::graph, [&] { writeGraph(graph, context); });
    writeMissingImports(ModelProto::opSetImport, graph, envelope.imports,
                        context.addedNodes);
    return context.problem.empty() ? Error::success()
                                   : makeError(context.problem);
  }

  out.message(ModelProto::function, [&] {
    if (graph.source().empty())
      OpName::parse(graph.name())
          .write(out, FunctionProto::name, FunctionProto::domain,
                 FunctionProto::overload);
    writeGraph(graph, context);
    Imports imports = readImports(graph.source(), FunctionProto::opSetImport);
    for (Field field : wire::fields(graph.source()))
      if (field.key == FunctionProto::opSetImport)
        keepImport(field, graph, imports);
    writeMissingImports(FunctionProto::opSetImport, graph, imports,
                        context.addedNodes);
  });
  return context.problem.empty()
             ? Error::success()
             : formatError("in {}: {}", describe(graph), context.problem);
}

/// `functions` are those yet to be written. The loaded ones are in file order.
Error ModelWriter::writeField(const Field &field,
                              ArrayRef<Graph *> &functions) {
  if (field.key == ModelProto::graph)
    return writeTopGraph(request.graph, field);
  if (field.key == ModelProto::function) {
    if (functions.empty() ||
        functions[0]->source().data() != field.bytes.data())
      return Error::success();
    return writeTopGraph(*std::exchange(functions, functions.drop_front())[0],
                         field);
  }
  if (field.key == ModelProto::opSetImport)
    keepImport(field, request.graph, envelope.imports);
  else if (field.key != ModelProto::irVersion ||
           irVersion == envelope.irVersion)
    tensors.keep(field.record);
  return Error::success();
}

Error ModelWriter::write() {
  std::vector<Graph *> allFunctions = request.graph.functions();
  for (const Graph *function : allFunctions)
    functionDomains.insert(OpName::parse(function->name()).domain);
  irVersion = chooseIrVersion(request.graph, envelope);
  if (irVersion != envelope.irVersion)
    out.varint(ModelProto::irVersion, uint64_t(irVersion));
  if (envelope.message.empty())
    if (Error error = writeTopGraph(request.graph, {}))
      return error;

  ArrayRef<Graph *> functions = allFunctions;
  for (Field field : wire::fields(envelope.message))
    if (Error error = writeField(field, functions))
      return error;
  for (const Graph *function : functions)
    if (Error error = writeTopGraph(*function, {}))
      return error;
  return Error::success();
}

void ModelWriter::commit() {
  request.output.mainFile() = std::move(model);
  if (tensors.usedDataFile())
    request.output.addFile(dataName) = std::move(data);
}

/// Adds the tensors of `model` that are worth moving out of it.
static void addLargeTensors(StringRef model, PayloadIndex &moved) {
  forEachMessage(
      MessageKind::Model, model, [&](MessageKind kind, StringRef message) {
        if (kind != MessageKind::Tensor || isExternal(message))
          return;
        StringRef raw = wire::findBytes(message, TensorProto::rawData);
        if (raw.size() >= smallestExternalPayload)
          moved.add({message, raw});
      });
  moved.sort();
}

Error onnx::writeModel(const WriteRequest &request) {
  const ModelEnvelope none;
  const auto &envelope =
      request.envelope ? static_cast<const ModelEnvelope &>(*request.envelope)
                       : none;
  PayloadIndex moved =
      envelope.decoder ? envelope.decoder->external : PayloadIndex();
  // An attempt costs little, as it only borrows the weights.
  for (bool spills : {false, true}) {
    if (spills)
      addLargeTensors(envelope.message, moved);
    ModelWriter writer(request, envelope, moved, spills || !moved.empty());
    if (Error error = writer.write())
      return error;
    if (writer.fits()) {
      writer.commit();
      return Error::success();
    }
  }
  return makeError("the model would be larger than 2 GB even without its "
                   "weights");
}
