#include "Formats/SavedModel/Signatures.h"
#include "Formats/SavedModel/TensorInfo.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace espalier;
using namespace espalier::savedmodel;

namespace {

class SignatureReader {
public:
  explicit SignatureReader(Graph &graph)
      : graph(graph), results(graph.addNode(structural::netOutput)) {}

  Expected<Signature> read(StringRef key, StringRef message);
  unsigned numResults() const { return results.numInputs(); }

private:
  Error readBindings(StringRef message, Key map,
                     std::vector<Binding> &bindings);
  Expected<BoundTensor> bind(StringRef name, bool isOutput);

  Graph &graph;
  Node results;
};

/// The values of a map field. As for protobuf, the last entry of a key counts.
using Entries = std::map<StringRef, StringRef>;

} // namespace

static Entries readEntries(StringRef message, Key map) {
  Entries entries;
  forEachField(message, map, [&](StringRef entry) {
    entries[keyOf(entry)] = valueOf(entry);
  });
  return entries;
}

Expected<BoundTensor> SignatureReader::bind(StringRef name, bool isOutput) {
  auto [nodeName, port] = tensorflow::splitTensorName(name);
  Node node = graph.findNode(nodeName);
  if (!node || node == results)
    return formatError("no node is called {}", quote(nodeName));
  BoundTensor tensor{name, node.id(), std::nullopt};

  if (isOutput && nodeName == name && node.numOutputs() == 0) {
    results.inControl().add(node);
    node.pin(Pin::Fetch);
    return tensor;
  }
  if (port >= node.numOutputs() &&
      port >= graph.semantics().countOutputs(node).value_or(UINT32_MAX))
    return formatError("{} has no output {}", describe(node), port);
  if (!GraphLoader::provideOutput(node, port))
    return formatError("output {} of {} is past the limit on outputs", port,
                       describe(node));

  if (isOutput) {
    tensor.position = results.addInput(node.output(port)).index();
    node.pin(Pin::Fetch);
  } else if (!node.is(Trait::Input)) {
    node.pin(Pin::Feed);
  }
  return tensor;
}

Error SignatureReader::readBindings(StringRef message, Key map,
                                    std::vector<Binding> &bindings) {
  bool isOutput = map == SignatureDef::output;
  for (auto [key, info] : readEntries(message, map)) {
    Binding binding{key, info, {}};
    for (StringRef name : tensorNames(info))
      if (Error error =
              bind(name, isOutput).moveInto(binding.tensors.emplace_back()))
        return addContext(std::move(error),
                          (isOutput ? "output " : "input ") + quote(key));
    if (binding.tensors.size() == 1)
      graph.addAlias({key.str(), binding.tensors.front().name.str()});
    bindings.push_back(std::move(binding));
  }
  return Error::success();
}

Expected<Signature> SignatureReader::read(StringRef key, StringRef message) {
  Signature signature{key, message, {}, {}};
  Error error = readBindings(message, SignatureDef::input, signature.inputs);
  if (!error)
    error = readBindings(message, SignatureDef::output, signature.outputs);
  if (error)
    return addContext(std::move(error), "signature " + quote(key));
  return signature;
}

static Error checkWanted(const Entries &entries, ArrayRef<std::string> wanted) {
  std::vector<std::string> unknown;
  for (const std::string &key : wanted)
    if (!entries.contains(key))
      unknown.push_back(quote(key));
  if (unknown.empty())
    return Error::success();

  std::vector<std::string> known;
  for (const auto &entry : entries)
    known.push_back(quote(entry.first));
  return formatError("no signature is called {}; the model has {}",
                     listSome(unknown, unknown.size()),
                     known.empty() ? "none" : listSome(known, 32));
}

Expected<Signatures> savedmodel::readSignatures(StringRef metaGraph,
                                                ArrayRef<std::string> wanted,
                                                Graph &graph) {
  Entries entries = readEntries(metaGraph, MetaGraphDef::signature);
  std::erase_if(entries, [](const auto &entry) {
    return isInternalSignature(entry.first);
  });
  if (Error error = checkWanted(entries, wanted))
    return error;

  Signatures signatures;
  if (entries.empty())
    return signatures;
  std::vector<StringRef> keys;
  for (StringRef key : llvm::make_first_range(entries)) {
    if (!wanted.empty() && !llvm::is_contained(wanted, key))
      signatures.dropped.insert(key);
    else
      keys.insert(key == defaultSignature ? keys.begin() : keys.end(), key);
  }

  SignatureReader reader(graph);
  for (StringRef key : keys)
    if (Error error = reader.read(key, entries[key])
                          .moveInto(signatures.kept.emplace_back()))
      return error;
  signatures.numResults = reader.numResults();
  return signatures;
}
