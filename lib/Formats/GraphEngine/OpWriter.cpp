#include "Formats/GraphEngine/OpWriter.h"

#include "Formats/GraphEngine/Attributes.h"
#include "Formats/GraphEngine/Descriptors.h"
#include "Formats/GraphEngine/GraphEngine.h"
#include "Formats/GraphEngine/Subgraphs.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

using namespace espalier;
using namespace espalier::ge;

namespace {

/// Fields go out in any order: printing sorts them.
class OpWriter {
public:
  OpWriter(wire::Writer &out, Node node);

  Error write(const OpPlacement &placement);
  bool outdatesPlan() const {
    return rewired && wire::findField(old, OpDef::inputOffsets);
  }

private:
  void selectInputs(ArrayRef<int64_t> kept);
  Error check() const;
  void writeInputs();
  std::string updateDescriptor(unsigned index) const;
  void updateInputDescriptors();
  Error rebuildInputDescriptors();
  void renamePorts(StringRef namesKey, StringRef indicesKey, size_t count);
  Error writeAttributes();
  void writeSubgraphNames(ArrayRef<StringRef> names);
  void keepOtherFields(bool keepsId);

  wire::Writer &out;
  Node node;
  std::string givenFields;
  /// The OpDef that was loaded, or the fields that a new node was given.
  StringRef old;
  /// The data inputs, as they are spelled now and as they were.
  SmallVector<std::string> inputs;
  SmallVector<StringRef> oldInputs;
  SmallVector<StringRef> oldDescriptors;
  bool rewired;
  bool trimmed = false;
  /// Whether each input is still the port that the old descriptor is about.
  bool keepsPorts;
  std::map<std::string, Attribute, std::less<>> edits;
};

} // namespace

OpWriter::OpWriter(wire::Writer &out, Node node)
    : out(out), node(node), old(node.source()) {
  for (OutDataAnchor operand : node.operands())
    inputs.push_back(Endpoint::spell(operand));
  for (StringRef input : findAll(old, OpDef::input))
    if (input.empty() || Endpoint::parse(input)->port != Endpoint::controlPort)
      oldInputs.push_back(input);
  if (old.empty())
    old = givenFields = otherFieldsOf(node);
  oldDescriptors = findAll(old, OpDef::inputDesc);
  if (node.source().empty() && oldDescriptors.size() == inputs.size())
    oldInputs.assign(inputs.begin(), inputs.end());

  if (auto kept = node.attr(keptInputs).asInts())
    selectInputs(*kept);

  rewired = !std::equal(inputs.begin(), inputs.end(), oldInputs.begin(),
                        oldInputs.end());
  bool wasCut = node.is(Trait::NetOutput) && node.graph().isCut() && rewired;
  keepsPorts = inputs.size() == oldInputs.size() && !wasCut;
  for (const NamedAttribute &edit : node.editedAttrs())
    if (edit.name != keptInputs)
      edits[edit.name] = edit.value;
}

/// From here on, it is as if the op had been loaded with only these inputs.
void OpWriter::selectInputs(ArrayRef<int64_t> kept) {
  for (SmallVector<StringRef> *list : {&oldInputs, &oldDescriptors}) {
    SmallVector<StringRef> all = std::exchange(*list, {});
    for (int64_t index : kept)
      if (uint64_t(index) < all.size())
        list->push_back(all[size_t(index)]);
  }
  trimmed = true;
}

Error OpWriter::check() const {
  auto refuse = [&](StringRef why) {
    return formatError("{} {}", describe(node), why);
  };
  bool isLoaded = !node.source().empty();
  if (node.is(Trait::Implicit) || node.numCaptures() != 0)
    return refuse("passes a value in a way that GraphEngine does not have; use "
                  "a Data node with '_parent_node_index'");
  if (!node.device().empty())
    return refuse("has a device, which a GraphEngine dump cannot record");
  if (isLoaded && edits.contains(otherFieldsAttribute.str()))
    return refuse("has a changed 'ge.fields', which is read-only");
  if (isLoaded && node.hasBodies() && !keepsPorts)
    return refuse("has gained or lost an input, but its subgraphs refer to "
                  "its inputs by number");
  if (!isLoaded && node.is(Trait::Input) && !node.graph().isMain() &&
      !node.attr(parentIndex).exists())
    return refuse("is an input of a subgraph without '_parent_node_index'");
  return Error::success();
}

void OpWriter::writeInputs() {
  for (const std::string &input : inputs)
    out.bytes(OpDef::input, input);
  for (Node predecessor : node.inControl())
    if (!predecessor.is(Trait::Source))
      out.bytes(OpDef::input,
                Endpoint::spell(predecessor, Endpoint::controlPort));
}

/// A port keeps its layout and attributes, and takes on a type that is new.
std::string OpWriter::updateDescriptor(unsigned index) const {
  StringRef descriptor = oldDescriptors[index];
  OutDataAnchor value = node.operand(index);
  // An input's own port describes the value that it gives.
  if (!value && node.is(Trait::Input) && index < node.numOutputs())
    value = node.output(index);
  if (!value || (!value.editedType() && !rewired))
    return descriptor.str();

  std::string produced = descriptorOf(value);
  TensorType type = decodeDescriptor(produced);
  bool isNew = value.editedType() ||
               (index < inputs.size() && inputs[index] != oldInputs[index] &&
                type.shape.numElements());
  return isNew && haveSameLayout(descriptor, produced)
             ? withType(descriptor, type)
             : descriptor.str();
}

void OpWriter::updateInputDescriptors() {
  bool renumbers = trimmed && node.is(Trait::NetOutput);
  for (unsigned index = 0; index < oldDescriptors.size(); ++index) {
    std::string descriptor = updateDescriptor(index);
    out.bytes(OpDef::inputDesc,
              renumbers ? withParentIndex(descriptor, index) : descriptor);
  }
}

/// A descriptor follows the tensor that it was about.
Error OpWriter::rebuildInputDescriptors() {
  llvm::StringMap<SmallVector<StringRef, 1>> byInput;
  for (size_t index = std::min(oldInputs.size(), oldDescriptors.size());
       index-- > 0;)
    byInput[oldInputs[index]].push_back(oldDescriptors[index]);

  for (InDataAnchor input : node.inputs()) {
    OutDataAnchor value = input.source();
    if (!value && node.is(Trait::Input) && node.numOutputs() != 0)
      value = node.output();
    auto &candidates = byInput[inputs[input.index()]];
    bool isResult = node.is(Trait::NetOutput) && !node.graph().isMain();
    if (candidates.empty() && isResult)
      return formatError("input {} of {} is tied to no output of {}",
                         input.index(), describe(node),
                         describe(node.graph().owner()));
    if (!candidates.empty() && (isResult || !value || !value.editedType()))
      out.bytes(OpDef::inputDesc, candidates.pop_back_val());
    else
      out.bytes(OpDef::inputDesc,
                value ? descriptorOf(value) : makeDescriptor({}));
  }
  return Error::success();
}

/// Drops the names of the ports that are gone, and names those that are new.
void OpWriter::renamePorts(StringRef namesKey, StringRef indicesKey,
                           size_t count) {
  auto oldNames = node.attr(namesKey).as<AttributeList>();
  auto oldIndices = node.attr(indicesKey).asInts();
  if (!oldNames || !oldIndices || oldIndices->size() == count)
    return;
  AttributeList names;
  AttributeList indices;
  StringRef side = namesKey == inputNames ? "input" : "output";
  for (size_t index = 0; index < count; ++index) {
    names.emplace_back(formatText("__{}{}", side, index));
    indices.emplace_back(index);
  }
  for (auto [name, index] : llvm::zip(*oldNames, *oldIndices))
    if (uint64_t(index) < names.size())
      names[index] = name;
  edits[namesKey.str()] = std::move(names);
  edits[indicesKey.str()] = std::move(indices);
}

/// In the order of their names, as GraphEngine prints them.
Error OpWriter::writeAttributes() {
  SmallVector<StringRef> entries = findAll(node.source(), OpDef::attr);
  ArrayRef<StringRef> rest = entries;
  auto keepEntriesBefore = [&](std::optional<StringRef> limit) {
    for (; !rest.empty(); rest = rest.drop_front()) {
      StringRef name = wire::findBytes(rest.front(), AttrEntry::key);
      if (limit && name > *limit)
        return;
      if (!edits.contains(std::string_view(name)))
        out.view(OpDef::attr, rest.front());
    }
  };

  for (const auto &edit : edits) {
    if (!edit.second.exists() || edit.first == otherFieldsAttribute)
      continue;
    std::optional<std::string> value =
        encodeAttribute({edit.first, edit.second});
    if (!value)
      return formatError("the attribute {} of {} has a value that a "
                         "GraphEngine dump cannot hold",
                         quote(edit.first), describe(node));
    keepEntriesBefore(StringRef(edit.first));
    out.message(OpDef::attr, [&] {
      out.bytes(AttrEntry::key, edit.first);
      out.bytes(AttrEntry::value, *value);
    });
  }
  keepEntriesBefore(std::nullopt);
  return Error::success();
}

/// An empty name holds the place of a subgraph that is not set.
void OpWriter::writeSubgraphNames(ArrayRef<StringRef> names) {
  for (StringRef name : findAll(node.source(), OpDef::subgraphName)) {
    if (name.empty() || !names.empty())
      out.bytes(OpDef::subgraphName, name.empty() ? name : names.front());
    if (!name.empty() && !names.empty())
      names = names.drop_front();
  }
  for (StringRef name : names)
    out.bytes(OpDef::subgraphName, name);
}

void OpWriter::keepOtherFields(bool keepsId) {
  for (wire::Field field : wire::fields(old)) {
    bool isPerInput =
        field.key == OpDef::inputOffsets || field.key == OpDef::isInputConst;
    if (field.key > OpDef::attr && field.key < OpDef::inputDesc &&
        ((keepsPorts && !trimmed) || !isPerInput) &&
        (keepsId || field.key != OpDef::id))
      out.raw(field.record);
  }
}

Error OpWriter::write(const OpPlacement &placement) {
  if (Error error = check())
    return error;
  out.bytes(OpDef::name, node.name());
  out.bytes(OpDef::type, node.op());
  writeInputs();
  if (trimmed || !keepsPorts)
    renamePorts(inputNames, inputIndices, inputs.size());
  if (trimmed)
    renamePorts(outputNames, outputIndices, node.numOutputs());
  if (keepsPorts)
    updateInputDescriptors();
  else if (Error error = rebuildInputDescriptors())
    return error;
  for (OutDataAnchor value : node.outputs())
    out.bytes(OpDef::outputDesc, descriptorOf(value));
  writeSubgraphNames(placement.subgraphNames);

  keepOtherFields(!placement.id);
  if (node.source().empty())
    out.varint(OpDef::hasOutAttr, true);
  if (placement.id)
    out.varint(OpDef::id, uint64_t(*placement.id));
  if (placement.index)
    edits["index"] = *placement.index;
  return writeAttributes();
}

Error ge::writeOpDef(wire::Writer &out, Node node, const OpPlacement &placement,
                     bool &outdatesPlan) {
  OpWriter writer(out, node);
  outdatesPlan |= writer.outdatesPlan();
  return writer.write(placement);
}
