#include "Formats/SavedModel/Signatures.h"
#include "Formats/SavedModel/TensorInfo.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/UniqueNames.h"

#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::savedmodel;
using tensorflow::splitTensorName;
using wire::Field;

namespace {

using TensorId = std::pair<uint32_t, unsigned>;
using Values = SmallVector<OutDataAnchor, 1>;

/// An input or output as it will be written.
struct Entry {
  StringRef key;
  /// Null if the file had none for it.
  const Binding *binding;
  Values values;
};

class SignatureWriter {
public:
  SignatureWriter(wire::Writer &out, const Graph &graph,
                  const Signatures &signatures);

  Expected<bool> write();

private:
  Values currentValues(const Binding &binding) const;
  Entry newEntry(OutDataAnchor value) const;
  bool narrowInputs(std::vector<Entry> &inputs, ArrayRef<Entry> outputs) const;

  bool follow(const Signature &signature);
  void replaceAll();
  void writeSignature(StringRef key, StringRef message, ArrayRef<Entry> inputs,
                      ArrayRef<Entry> outputs);
  void writeEntries(Key map, ArrayRef<Entry> entries);
  void writeTensorInfo(const Entry &entry, bool isInput);

  wire::Writer &out;
  const Graph &graph;
  const Signatures &signatures;
  SmallVector<Node> netOutputs;
  bool hasNewInputs;
  llvm::DenseMap<TensorId, StringRef> aliases;
  std::vector<std::string> problems;
};

} // namespace

static TensorId identify(OutDataAnchor value) {
  return {value.node().id().index(), value.index()};
}

SignatureWriter::SignatureWriter(wire::Writer &out, const Graph &graph,
                                 const Signatures &signatures)
    : out(out), graph(graph), signatures(signatures),
      netOutputs(graph.netOutputs()),
      hasNewInputs(llvm::any_of(graph.inputs(), isNewInput)) {
  for (const TensorAlias &alias : graph.aliases()) {
    auto [name, port] = splitTensorName(alias.tensor);
    if (Node node = graph.findNode(name))
      aliases.try_emplace(identify(node.output(port)), alias.key);
  }
}

/// A tensor that is gone is null.
Values SignatureWriter::currentValues(const Binding &binding) const {
  Values values;
  for (const BoundTensor &tensor : binding.tensors) {
    auto [name, port] = splitTensorName(tensor.name);
    Node node = graph.findNode(name);
    if (!node && !graph.node(tensor.node).isErased())
      node = graph.node(tensor.node);
    values.push_back(tensor.position
                         ? netOutputs.front().operand(*tensor.position)
                         : OutDataAnchor(node, port));
  }
  return values;
}

static bool isWhole(const Entry &entry) {
  return llvm::all_of(entry.values,
                      [](OutDataAnchor value) { return bool(value); });
}

Entry SignatureWriter::newEntry(OutDataAnchor value) const {
  return {aliases.lookup(identify(value)), nullptr, {value}};
}

/// Makes `inputs` those that `outputs` depend on. Returns whether it added one
/// that the caller did not have to supply before.
bool SignatureWriter::narrowInputs(std::vector<Entry> &inputs,
                                   ArrayRef<Entry> outputs) const {
  llvm::DenseMap<TensorId, bool> isRead;
  for (const Entry &input : inputs)
    for (OutDataAnchor value : input.values)
      isRead[identify(value)] = false;
  auto isComputed = [&](OutDataAnchor value) {
    auto supplied = isRead.find(identify(value));
    if (supplied != isRead.end())
      supplied->second = true;
    return supplied == isRead.end();
  };

  SmallVector<Node> roots;
  for (const Entry &output : outputs)
    for (OutDataAnchor value : output.values)
      if (isComputed(value))
        roots.push_back(value.node());
  NodeSet reached(graph);
  walkBackwards(roots, reached, [](Node) { return true; }, isComputed);
  std::vector<Entry> added;
  for (Node input : graph.inputs())
    if (reached.contains(input) && isComputed(input) && mustBeFed(input))
      added.push_back(newEntry(input));

  std::erase_if(inputs, [&](const Entry &input) {
    return llvm::none_of(input.values, [&](OutDataAnchor value) {
      return isRead.lookup(identify(value));
    });
  });
  llvm::append_range(inputs, added);
  return !added.empty();
}

/// Writes a signature of the file. Returns whether it computes what it did.
bool SignatureWriter::follow(const Signature &signature) {
  std::vector<Entry> inputs;
  SmallVector<Entry> outputs;
  inputs.reserve(signature.inputs.size());
  for (const Binding &binding : signature.inputs)
    inputs.push_back({binding.key, &binding, currentValues(binding)});
  for (const Binding &binding : signature.outputs) {
    outputs.push_back({binding.key, &binding, currentValues(binding)});
    if (!isWhole(outputs.back())) {
      problems.push_back(formatText("the output {} of signature {} is gone",
                                    quote(binding.key), quote(signature.key)));
      return false;
    }
  }

  bool lostInputs = std::erase_if(inputs, std::not_fn(isWhole)) > 0;
  bool gainedInputs = false;
  if (lostInputs || hasNewInputs) {
    std::vector<Entry> needed = inputs;
    gainedInputs = narrowInputs(needed, outputs);
    if (gainedInputs)
      inputs = std::move(needed);
  }
  writeSignature(signature.key, signature.message, inputs, outputs);
  return !gainedInputs;
}

/// Writes one signature for the graph's outputs.
void SignatureWriter::replaceAll() {
  std::vector<Entry> outputs;
  for (Node results : netOutputs)
    for (OutDataAnchor value : results.operands())
      if (value)
        outputs.push_back(newEntry(value));
  if (outputs.empty())
    return;

  // Those that the model declares keep their keys, and stay sparse or ragged.
  std::vector<Entry> inputs;
  llvm::DenseSet<TensorId> seen;
  auto isFresh = [&](OutDataAnchor value) {
    return value.node().is(Trait::Input) && seen.insert(identify(value)).second;
  };
  for (const Signature &signature : signatures.kept)
    for (const Binding &binding : signature.inputs)
      if (Entry input{binding.key, &binding, currentValues(binding)};
          isWhole(input) && llvm::all_of(input.values, isFresh))
        inputs.push_back(std::move(input));
  narrowInputs(inputs, outputs);
  writeSignature(defaultSignature, {}, inputs, outputs);
}

static bool isRetypedInput(Node node) {
  return mustBeFed(node) &&
         llvm::any_of(node.editedAttrs(), [](const NamedAttribute &edit) {
           return edit.name == "dtype" || edit.name == "shape";
         });
}

void SignatureWriter::writeTensorInfo(const Entry &entry, bool isInput) {
  bool isRetyped =
      entry.values.size() == 1 && isRetypedInput(entry.values.front().node());
  if (entry.binding && !isRetyped) {
    std::vector<std::string> names;
    for (auto [tensor, value] :
         llvm::zip(entry.binding->tensors, entry.values)) {
      bool isSame = splitTensorName(tensor.name) ==
                    std::pair(value.node().name(), value.index());
      names.push_back(isSame ? tensor.name.str() : tensorName(value));
    }
    return renameTensors(out, entry.binding->info, names);
  }

  OutDataAnchor value = entry.values.front();
  TensorType type = value.type();
  if (type.element == ElementType::Unknown)
    problems.push_back(
        formatText("the type of {} is not known; give it as in --{} {}",
                   quote(value.label()), isInput ? "feed" : "fetch",
                   quote(value.label() + "=float32[batch,128]")));
  describeTensor(out, value, type);
}

void SignatureWriter::writeEntries(Key map, ArrayRef<Entry> entries) {
  tensorflow::UniqueNames keys;
  for (const Entry &entry : entries)
    out.message(map, [&] {
      bool hasKey = entry.binding || !entry.key.empty();
      out.bytes(MapEntry::key,
                keys.claim(hasKey ? entry.key.str() : entry.values[0].label()));
      out.message(MapEntry::value,
                  [&] { writeTensorInfo(entry, map == SignatureDef::input); });
    });
}

/// `message` is the SignatureDef that was loaded, if there is one.
void SignatureWriter::writeSignature(StringRef key, StringRef message,
                                     ArrayRef<Entry> inputs,
                                     ArrayRef<Entry> outputs) {
  wire::Writer::OpenMessage entry = out.open(MetaGraphDef::signature);
  out.bytes(MapEntry::key, key);
  wire::Writer::OpenMessage value = out.open(MapEntry::value);
  writeEntries(SignatureDef::input, inputs);
  writeEntries(SignatureDef::output, outputs);
  if (!message.data())
    out.bytes(SignatureDef::method, "tensorflow/serving/predict");

  llvm::DenseSet<StringRef> keptInputs;
  for (const Entry &input : inputs)
    if (input.binding)
      keptInputs.insert(input.key);
  for (Field field : wire::fields(message))
    if (field.key == SignatureDef::defaults
            ? keptInputs.contains(keyOf(field.bytes))
            : field.key != SignatureDef::input &&
                  field.key != SignatureDef::output)
      out.keep(field.record);
  out.close(value);
  out.close(entry);
}

Expected<bool> SignatureWriter::write() {
  bool hasOwnOutputs =
      !graph.isCut() &&
      (signatures.kept.empty()
           ? netOutputs.empty()
           : netOutputs.size() == 1 &&
                 netOutputs.front().numInputs() == signatures.numResults);
  bool same = hasOwnOutputs;
  if (hasOwnOutputs)
    for (const Signature &signature : signatures.kept)
      same &= follow(signature);
  else
    replaceAll();
  if (!problems.empty())
    return makeError(llvm::join(problems, "\n"));
  return same;
}

Expected<bool> savedmodel::writeSignatures(wire::Writer &out,
                                           const Graph &graph,
                                           const Signatures &signatures) {
  return SignatureWriter(out, graph, signatures).write();
}
