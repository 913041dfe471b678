#include "Formats/Tfjs/Constants.h"

#include "Formats/ModelOutput.h"
#include "Formats/TensorFlow/Tensors.h"
#include "Formats/Tfjs/ModelSchema.h"
#include "Support/Format.h"

#include "llvm/ADT/MapVector.h"

using namespace espalier;
using namespace espalier::tfjs;

/// Cuts bytes into files of the converter's size, which browsers cache.
class tfjs::ShardWriter {
public:
  explicit ShardWriter(ModelOutput &output) : output(output) {}

  void borrow(StringRef bytes) { append(bytes, &Rope::borrow); }
  void copy(StringRef bytes) { append(bytes, &Rope::copy); }

  /// Returns the paths of the files begun since the last call.
  std::vector<std::string> finishGroup() {
    shard = nullptr;
    return std::exchange(paths, {});
  }

private:
  void append(StringRef bytes, void (Rope::*add)(StringRef)) {
    constexpr uint64_t shardSize = 4 << 20;
    while (!bytes.empty()) {
      if (!shard || shard->size() == shardSize) {
        paths.push_back(
            output.nameSideFile(formatText(".shard{}.bin", ++numShards)));
        shard = &output.addFile(paths.back());
      }
      StringRef part = bytes.take_front(shardSize - shard->size());
      (shard->*add)(part);
      bytes = bytes.drop_front(part.size());
    }
  }

  ModelOutput &output;
  Rope *shard = nullptr;
  std::vector<std::string> paths;
  unsigned numShards = 0;
};

/// The value that a constant has been given since loading, or null.
static const Attribute *editedValueOf(Node constant) {
  for (const NamedAttribute &edit : constant.editedAttrs())
    if (edit.name == valueAttribute)
      return &edit.value;
  return nullptr;
}

/// Whether two nodes of different graphs can have one name.
bool WeightPlan::agree(Node a, Node b) const {
  if (!a.is(Trait::Constant) || !b.is(Trait::Constant))
    return a.is(Trait::Constant) == b.is(Trait::Constant);
  return !editedValueOf(a) && !editedValueOf(b) &&
         stored.weightOf(a) == stored.weightOf(b);
}

/// By name, the nodes that may clash: those of the functions, and their
/// namesakes and those of unclaimed weights in the main graph.
static llvm::MapVector<StringRef, SmallVector<Node, 2>>
groupByName(ArrayRef<const Graph *> graphs, const WeightTable &stored) {
  llvm::MapVector<StringRef, SmallVector<Node, 2>> bearers;
  for (const Graph *graph : graphs.drop_front())
    for (Node node : graph->nodes())
      if (!node.is(Trait::Implicit))
        bearers[node.name()].push_back(node);
  for (const Weight &weight : stored.weights())
    if (!weight.isClaimed)
      bearers[weight.name];
  for (auto &[name, nodes] : bearers)
    if (Node node = graphs.front()->findNode(name);
        node && !node.is(Trait::Implicit))
      nodes.insert(nodes.begin(), node);
  return bearers;
}

/// TF.js gives a weight to every node of its name, in whichever graph.
Error WeightPlan::separateNames(ArrayRef<const Graph *> graphs) {
  const Graph &main = *graphs.front();
  auto bearers = groupByName(graphs, stored);
  unsigned suffix = 0;
  auto freshName = [&](StringRef hint) {
    std::string name;
    do
      name = formatText("{}_{}", hint, ++suffix);
    while (bearers.count(name) || main.findNode(name) || stored.find(name));
    return name;
  };
  auto needsItsName = [](Node node) {
    return node.isPinned() ||
           (node.is({Trait::Input, Trait::Table}) && node.numInputs() == 0);
  };

  for (auto &[name, nodes] : bearers) {
    const Weight *weight = stored.find(name);
    bool isReserved = weight && !weight->isClaimed;
    const auto *keeper = llvm::find_if(nodes, needsItsName);
    if (keeper == nodes.end())
      keeper = nodes.begin();

    for (Node node : nodes) {
      if (isReserved ? loadedName(node) == name
                     : node == *keeper || agree(node, *keeper))
        continue;
      if (needsItsName(node))
        return formatError("{} in {} must keep its name, but in TF.js a "
                           "weight's name is for it alone",
                           describe(node), describe(node.graph()));
      newNames[{&node.graph(), node.id()}] = freshName(name);
    }
  }
  return Error::success();
}

Error WeightPlan::addConstant(Node constant) {
  auto renamed = newNames.find({&constant.graph(), constant.id()});
  StringRef name =
      renamed == newNames.end() ? constant.name() : StringRef(renamed->second);
  const Attribute *edited = editedValueOf(constant);
  if (!edited && !constant.source().empty()) {
    if (const Weight *weight = stored.weightOf(constant))
      kept.push_back({weight, name});
    return Error::success();
  }

  const Tensor *value = edited ? edited->getIf<Tensor>() : nullptr;
  if (!value || !value->hasPayload())
    return formatError("{} has no value", describe(constant));
  if (storageTypeOf(*value) == ElementType::Unknown)
    return formatError("TF.js cannot store the value of {}, of the type {}",
                       describe(constant), toString(value->type()));
  computed.push_back({constant, value, name});
  return Error::success();
}

Error WeightPlan::collect(ArrayRef<const Graph *> graphs) {
  const Graph &main = *graphs.front();
  if (main.source().empty() || main.allMutations().any())
    if (Error error = separateNames(graphs))
      return error;
  for (const Graph *graph : graphs)
    for (Node constant : graph->nodesWith(Trait::Constant))
      if (Error error = addConstant(constant))
        return error;

  // These may serve a function that did not become a graph.
  for (const Weight &weight : stored.weights())
    if (!weight.isClaimed)
      kept.push_back({&weight, weight.name});

  auto order = [](const Kept &one) { return std::pair(one.weight, one.name); };
  llvm::sort(kept, [&](auto &a, auto &b) { return order(a) < order(b); });
  kept.erase(
      std::unique(kept.begin(), kept.end(),
                  [&](auto &a, auto &b) { return order(a) == order(b); }),
      kept.end());
  return Error::success();
}

/// An AttrValue with a tensor of this type and no values.
static OpaqueValue declareTensor(const TensorType &type) {
  using namespace tensorflow;
  Rope bytes;
  wire::Writer out(bytes);
  out.message(AttrValue::tensor, [&] {
    out.varint(TensorProto::dtype, encodeDataType(type.element));
    out.message(TensorProto::shape, [&] { encodeShape(out, type.shape); });
  });
  return {bytes.str()};
}

void WeightPlan::applyEdits(Graph &clone) const {
  auto counterpart = [&](const Graph &graph, NodeId id) {
    return (graph.isMain() ? clone : *clone.findFunction(graph.name()))
        .node(id);
  };
  for (const auto &[key, name] : newNames)
    counterpart(*key.first, key.second).setName(name);
  for (const Computed &constant : computed) {
    Node node = counterpart(constant.node.graph(), constant.node.id());
    node.setAttr(valueAttribute, declareTensor(constant.value->type()));
    node.setAttr("dtype", constant.value->elementType());
  }
}

void WeightPlan::writeKept(wire::Writer &out, const Kept &one,
                           ShardWriter &shards) const {
  const Weight &weight = *one.weight;
  if (one.name == weight.name)
    out.view(WeightGroup::weights, weight.entry);
  else
    out.message(WeightGroup::weights, [&] {
      replaceFields(out, weight.entry, WeightEntry::name,
                    [&](Key key) { out.bytes(key, one.name); });
    });
  for (StringRef piece : stored.piecesOf(weight.offset, weight.size))
    shards.borrow(piece);
}

static void writeComputed(wire::Writer &out, StringRef name,
                          const Tensor &value, ShardWriter &shards) {
  ElementType storage = storageTypeOf(value);
  out.message(WeightGroup::weights, [&] {
    out.bytes(WeightEntry::name, name);
    for (int64_t size : value.shape().dims())
      out.varint(WeightEntry::shape, uint64_t(size));
    out.bytes(WeightEntry::dtype, toString(storage));
  });

  size_t width = byteWidth(storage);
  if (storage == value.elementType() &&
      value.bytes().size() >= width * size_t(value.numElements()))
    return shards.borrow(value.bytes());
  // The first half of a little-endian int64 is its int32.
  for (int64_t index = 0; index < value.numElements(); ++index)
    shards.copy(value.elementBytes(index).take_front(width));
}

void WeightPlan::write(wire::Writer &out, ModelOutput &output) const {
  ShardWriter shards(output);
  ArrayRef<StringRef> groups = stored.groups();
  ArrayRef<Kept> rest = kept;
  size_t numGroups = std::max<size_t>(groups.size(), computed.empty() ? 0 : 1);
  for (size_t group = 0; group < numGroups; ++group) {
    ArrayRef<Kept> members = rest.take_while(
        [&](const Kept &one) { return one.weight->group == group; });
    rest = rest.drop_front(members.size());
    ArrayRef<Computed> added;
    if (group + 1 == numGroups)
      added = computed;

    out.message(ModelJson::manifest, [&] {
      for (const Kept &one : members)
        writeKept(out, one, shards);
      for (const Computed &one : added)
        writeComputed(out, one.name, *one.value, shards);
      for (const std::string &path : shards.finishGroup())
        out.bytes(WeightGroup::paths, path);
      if (group < groups.size())
        replaceFields(out, groups[group],
                      {WeightGroup::paths, WeightGroup::weights}, [](Key) {});
    });
  }
}
