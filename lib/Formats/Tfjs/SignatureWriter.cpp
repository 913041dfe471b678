#include "Formats/TensorFlow/Schema.h"
#include "Formats/TensorFlow/Tensors.h"
#include "Formats/Tfjs/Signature.h"
#include "Support/Format.h"

#include "espalier/IR/NodeSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace espalier;
using namespace espalier::tfjs;
using tensorflow::MapEntry;

static std::string spellTensor(OutDataAnchor value) {
  return formatText("{}:{}", value.node().name(), value.index());
}

/// Whether the type of `value` may differ from what the file said.
static bool isRetyped(OutDataAnchor value) {
  Node node = value.node();
  return value.editedType() ||
         (node.is(Trait::Input) && !node.editedAttrs().empty());
}

UpdatedSignature::UpdatedSignature(const Signature &loaded, const Graph &graph)
    : loaded(loaded), graph(graph),
      isChosen(graph.isCut() || llvm::any_of(graph.inputs(), [](Node input) {
                 return input.pins().has(Pin::Feed);
               })) {
  updateInputs();
  updateOutputs();
  auto finish = [&](std::vector<Entry> &now, ArrayRef<SignatureEntry> before) {
    nameNewEntries(now);
    changed |= now.size() != before.size();
    for (auto [entry, old] : llvm::zip(now, before))
      changed |= entry.loaded != &old || entry.value || entry.key != old.key;
  };
  finish(inputs, loaded.inputs);
  finish(outputs, loaded.outputs);
}

UpdatedSignature::Entry UpdatedSignature::reuse(const SignatureEntry &entry,
                                                OutDataAnchor value) const {
  bool isRight =
      !value || (findTensor(graph, entry.tensor) == value && !isRetyped(value));
  return {entry.key.str(), &entry, isRight ? OutDataAnchor() : value};
}

void UpdatedSignature::updateInputs() {
  NodeSet listed(graph);
  for (const SignatureEntry &entry : loaded.inputs) {
    if (!entry.node) {
      if (!isChosen)
        inputs.push_back(reuse(entry, {}));
      continue;
    }
    // A feed takes over the name of a node, and a rename keeps its id.
    OutDataAnchor value = findTensor(graph, entry.tensor);
    if (Node node = graph.node(entry.node);
        !value && !node.isErased() && node.is(Trait::Input))
      value = node;
    if (!value)
      continue;
    listed.insert(value.node());
    inputs.push_back(reuse(entry, value));
  }

  // A signature without inputs stands for all placeholders. One with inputs
  // has left the others out on purpose.
  bool impliesAll = loaded.inputs.empty();
  for (Node input : graph.inputs())
    if (!listed.contains(input) && !input.is(Trait::Implicit) &&
        (isChosen ? impliesAll || !input.operand(0)
                  : !impliesAll && input.source().empty()))
      inputs.push_back({{}, nullptr, input});
}

/// Whether TF.js finds these outputs without a signature.
static bool areImplied(const Graph &graph, ArrayRef<OutDataAnchor> values) {
  std::vector<OutDataAnchor> implied;
  for (Node node : unreadNodes(graph))
    if (!node.is(Trait::NoOutputs) || !node.pins().has(Pin::Fetch))
      implied.emplace_back(node);
  return values.equals(implied);
}

void UpdatedSignature::updateOutputs() {
  std::vector<OutDataAnchor> values;
  for (Node netOutput : graph.netOutputs())
    for (OutDataAnchor value : netOutput.operands())
      if (value)
        values.push_back(value);
  if (loaded.outputs.empty() && !isChosen && areImplied(graph, values))
    return;

  auto isValue = [&](const SignatureEntry &entry) {
    return entry.node && (graph.node(entry.node).isErased() ||
                          !graph.node(entry.node).is(Trait::NoOutputs));
  };
  if (!graph.isCut() &&
      size_t(llvm::count_if(loaded.outputs, isValue)) == values.size()) {
    auto next = values.begin();
    for (const SignatureEntry &entry : loaded.outputs)
      outputs.push_back(
          reuse(entry, isValue(entry) ? *next++ : OutDataAnchor()));
    return;
  }

  std::multimap<std::pair<NodeId, unsigned>, const SignatureEntry *> unused;
  for (const SignatureEntry &entry : loaded.outputs)
    if (OutDataAnchor value = findTensor(graph, entry.tensor))
      unused.insert({{value.node().id(), value.index()}, &entry});
  for (OutDataAnchor value : values) {
    auto [found, end] = unused.equal_range({value.node().id(), value.index()});
    if (found == end) {
      outputs.push_back({{}, nullptr, value});
      continue;
    }
    outputs.push_back(reuse(*found->second, value));
    unused.erase(found);
    // JavaScript would put such a key first, whatever its place.
    if (llvm::all_of(outputs.back().key, llvm::isDigit))
      outputs.back() = {{}, outputs.back().loaded, value};
  }
}

void UpdatedSignature::nameNewEntries(std::vector<Entry> &entries) const {
  llvm::StringSet<> taken;
  for (const Entry &entry : entries)
    taken.insert(entry.key);
  unsigned suffix = 0;
  for (Entry &entry : entries) {
    if (!entry.key.empty() || !entry.value)
      continue;
    entry.key = spellTensor(entry.value);
    while (!taken.insert(entry.key).second)
      entry.key = formatText("{}_{}", spellTensor(entry.value), ++suffix);
  }
}

std::set<int64_t> UpdatedSignature::resources() const {
  std::set<int64_t> ids;
  for (const Entry &input : inputs)
    if (auto id = input.loaded ? input.loaded->resourceId() : std::nullopt)
      ids.insert(*id);
  return ids;
}

static void writeTensorInfo(wire::Writer &out, OutDataAnchor value,
                            StringRef before) {
  SmallVector<Key, 3> replaced = {TensorInfo::name};
  TensorType type;
  if (before.empty() || isRetyped(value)) {
    type = value.type();
    replaced.append({TensorInfo::dtype, TensorInfo::shape});
  }
  replaceFields(out, before, replaced, [&](Key key) {
    if (key == TensorInfo::name)
      out.bytes(key, spellTensor(value));
    else if (key == TensorInfo::shape)
      out.message(key, [&] { tensorflow::encodeShape(out, type.shape); });
    else if (type.element != ElementType::Unknown)
      out.varint(key, tensorflow::encodeDataType(type.element));
  });
}

void UpdatedSignature::writeEntry(wire::Writer &out, Key side,
                                  const Entry &entry) const {
  StringRef before = entry.loaded ? entry.loaded->info : StringRef();
  out.message(side, [&] {
    out.bytes(MapEntry::key, entry.key);
    if (entry.value)
      out.message(MapEntry::value,
                  [&] { writeTensorInfo(out, entry.value, before); });
    else
      out.view(MapEntry::value, before);
  });
}

void UpdatedSignature::write(wire::Writer &out) const {
  replaceFields(out, loaded.message,
                {SignatureDef::inputs, SignatureDef::outputs}, [&](Key side) {
                  for (const Entry &entry :
                       side == SignatureDef::inputs ? inputs : outputs)
                    writeEntry(out, side, entry);
                });
}

void UpdatedSignature::writeMetadata(wire::Writer &out,
                                     StringRef metadata) const {
  std::vector<StringRef> structuredKeys;
  for (wire::Field field : wire::fields(metadata))
    if (field.key == Metadata::outputKeys)
      structuredKeys.push_back(field.bytes);

  SmallVector<Key, 2> replaced;
  if (wire::findField(metadata, Metadata::signature))
    replaced.push_back(Metadata::signature);
  if (!structuredKeys.empty() && graph.isCut())
    replaced.push_back(Metadata::outputKeys);
  replaceFields(out, metadata, replaced, [&](Key key) {
    if (key == Metadata::signature)
      return out.message(key, [&] { write(out); });
    // They name the outputs by position.
    for (const Entry &output : outputs) {
      size_t before = output.loaded
                          ? size_t(output.loaded - loaded.outputs.data())
                          : structuredKeys.size();
      out.bytes(key, before < structuredKeys.size() ? structuredKeys[before]
                                                    : StringRef(output.key));
    }
  });
}
