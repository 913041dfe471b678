#include "Formats/SavedModel/Roots.h"

#include "Formats/SavedModel/Signatures.h"
#include "Formats/SavedModel/TensorInfo.h"
#include "Formats/TensorFlow/Library.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Support/Format.h"

#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::savedmodel;
using wire::Field;

namespace {

class RootFinder {
public:
  explicit RootFinder(Graph &graph) : graph(graph) {}

  Roots find(StringRef metaGraph);

private:
  /// Null if there is no such node, which is for a loader to complain of.
  Node pin(StringRef tensor, Pins pins = Pin::Root);
  void pinFed(StringRef tensor) { pin(tensor, {Pin::Root, Pin::Feed}); }
  void pinRun(StringRef op);
  void pinMentioned(StringRef bytes);

  void readSaver(StringRef saver);
  void readAsset(StringRef asset);
  void readCollectionItem(StringRef collection, Key kind, StringRef item);
  void readCollection(StringRef entry);
  void readInternalSignature(StringRef entry);

  Graph &graph;
  Roots roots;
};

} // namespace

Node RootFinder::pin(StringRef tensor, Pins pins) {
  Node node = graph.findNode(tensorflow::splitTensorName(tensor).first);
  if (!node)
    return {};
  if (!node.pins().has(Pin::Root))
    roots.nodes.push_back(node.name());
  node.pin(pins);
  return node;
}

void RootFinder::pinRun(StringRef op) {
  if (Node node = pin(op))
    roots.runOnLoad.push_back(node.name());
}

/// Anyone may register a message type for a collection, so this goes by no
/// schema: each string at any depth that names a node counts.
void RootFinder::pinMentioned(StringRef bytes) {
  constexpr size_t longestName = 4096;
  SmallVector<StringRef> pending = {bytes};
  while (!pending.empty()) {
    StringRef next = pending.pop_back_val();
    if (next.size() <= longestName)
      pin(next);
    size_t before = pending.size();
    auto isMessage = wire::tryDecode([&] {
      for (Field field : wire::fields(next))
        if (field.key == bytesField(field.number()))
          pending.push_back(field.bytes);
      return true;
    });
    if (!isMessage)
      pending.truncate(before);
  }
}

void RootFinder::readSaver(StringRef saver) {
  pinFed(wire::findBytes(saver, SaverDef::filenameTensor));
  pin(wire::findBytes(saver, SaverDef::saveTensor));
  pinRun(wire::findBytes(saver, SaverDef::restoreOp));
}

void RootFinder::readAsset(StringRef asset) {
  for (StringRef name :
       tensorNames(wire::findBytes(asset, AssetFileDef::tensor)))
    pinFed(name);
  roots.assetFiles.push_back(wire::findBytes(asset, AssetFileDef::filename));
}

void RootFinder::readCollectionItem(StringRef collection, Key kind,
                                    StringRef item) {
  if (kind == CollectionDef::nodeList) {
    if (collection == mainOpCollection || collection == "legacy_init_op")
      pinRun(item);
    else
      pin(item);
  } else if (kind == CollectionDef::bytesList && collection == "savers") {
    readSaver(item);
  } else if (kind == CollectionDef::anyList &&
             collection == "saved_model_assets") {
    readAsset(wire::findBytes(item, Any::value));
  } else {
    pinMentioned(item);
  }
}

void RootFinder::readCollection(StringRef entry) {
  StringRef collection = keyOf(entry);
  for (Field list : wire::fields(valueOf(entry)))
    if (list.key == CollectionDef::nodeList ||
        list.key == CollectionDef::bytesList ||
        list.key == CollectionDef::anyList)
      forEachField(list.bytes, CollectionDef::item, [&](StringRef item) {
        readCollectionItem(collection, list.key, item);
      });
}

void RootFinder::readInternalSignature(StringRef entry) {
  forEachField(valueOf(entry), SignatureDef::output, [&](StringRef output) {
    for (StringRef name : tensorNames(valueOf(output))) {
      pin(name);
      if (keyOf(entry) == initSignature) {
        pinRun(name);
        roots.initOp = name;
      }
    }
  });
}

Roots RootFinder::find(StringRef metaGraph) {
  for (Field field : wire::fields(metaGraph)) {
    if (field.key == MetaGraphDef::saver)
      readSaver(field.bytes);
    else if (field.key == MetaGraphDef::asset)
      readAsset(field.bytes);
    else if (field.key == MetaGraphDef::collection)
      readCollection(field.bytes);
    else if (field.key == MetaGraphDef::signature &&
             isInternalSignature(keyOf(field.bytes)))
      readInternalSignature(field.bytes);
    else if (field.key == MetaGraphDef::info)
      forEachField(field.bytes, MetaInfoDef::functionAlias,
                   [&](StringRef alias) {
                     tensorflow::exportFunction(graph, keyOf(alias));
                   });
  }
  return std::move(roots);
}

Roots savedmodel::pinRoots(StringRef metaGraph, Graph &graph) {
  return RootFinder(graph).find(metaGraph);
}

Error savedmodel::checkRoots(const Graph &graph, const Roots &roots) {
  for (StringRef name : roots.nodes)
    if (!graph.findNode(name))
      return formatError("the node {} is gone, but the SavedModel names it",
                         quote(name));

  SmallVector<Node> inputs = graph.inputs();
  llvm::erase_if(inputs, std::not_fn(isNewInput));
  if (inputs.empty())
    return Error::success();
  NodeSet reached(graph);
  for (StringRef name : roots.runOnLoad) {
    markDependencies(graph.findNode(name), reached);
    for (Node input : inputs)
      if (reached.contains(input) && !input.pins().has(Pin::Root))
        return formatError("the new input {} is needed by {}, which runs when "
                           "the model is loaded and cannot be fed",
                           quote(input.name()), quote(name));
  }
  return Error::success();
}
