#include "Formats/SavedModel/ObjectGraph.h"

#include "Formats/TensorFlow/Library.h"
#include "Formats/TensorFlow/NodeDefs.h"

using namespace espalier;
using namespace espalier::savedmodel;
using tensorflow::exportFunction;
using wire::Field;

static StringRef nameIn(StringRef kind) {
  return wire::findBytes(kind, SavedObject::nameInKind);
}

static void pinCapturedTensor(StringRef capture, Graph &graph) {
  Graph *function = graph.findFunction(
      wire::findBytes(capture, SavedObject::functionOfCapture));
  if (!function)
    return;
  function->setExported(true);
  if (Node node = function->findNode(
          tensorflow::splitTensorName(nameIn(capture)).first))
    node.pin();
}

static void readObject(StringRef object, Graph &graph, Roots &roots) {
  for (Field kind : wire::fields(object)) {
    if (kind.key == SavedObject::function ||
        kind.key == SavedObject::bareFunction) {
      forEachField(kind.bytes, SavedObject::nameInKind,
                   [&](StringRef name) { exportFunction(graph, name); });
    } else if (kind.key == SavedObject::capturedTensor) {
      pinCapturedTensor(kind.bytes, graph);
    } else if (kind.key == SavedObject::constant) {
      if (Node constant = graph.findNode(nameIn(kind.bytes))) {
        constant.pin();
        roots.nodes.push_back(constant.name());
      }
    }
  }
}

void savedmodel::readObjectGraph(StringRef objectGraph, Graph &graph,
                                 Roots &roots) {
  for (Field field : wire::fields(objectGraph)) {
    if (field.key == SavedObjectGraph::object)
      readObject(field.bytes, graph, roots);
    else if (field.key == SavedObjectGraph::concreteFunction)
      exportFunction(graph, keyOf(field.bytes));
  }
}

/// A model that was loaded and saved again within another has one as well, so
/// this looks for the root's.
static std::optional<int64_t> findSignatureMap(StringRef objectGraph) {
  for (Field root : wire::fields(objectGraph)) {
    if (root.key != SavedObjectGraph::object)
      continue;
    for (Field child : wire::fields(root.bytes))
      if (child.key == SavedObject::child &&
          wire::findBytes(child.bytes, ObjectReference::localName) ==
              "signatures")
        return wire::findInt(child.bytes, ObjectReference::object);
    break;
  }
  return std::nullopt;
}

void savedmodel::writeObjectGraph(wire::Writer &out, StringRef objectGraph,
                                  const Signatures &signatures) {
  // Objects go by their positions, so only the references to them are dropped.
  std::optional<int64_t> signatureMap = findSignatureMap(objectGraph);
  int64_t position = 0;
  for (Field object : wire::fields(objectGraph)) {
    if (object.key != SavedObjectGraph::object || position++ != signatureMap) {
      out.keep(object.record);
      continue;
    }
    out.message(object.key, [&] {
      for (Field field : wire::fields(object.bytes))
        if (field.key != SavedObject::child ||
            !signatures.dropped.contains(
                wire::findBytes(field.bytes, ObjectReference::localName)))
          out.keep(field.record);
    });
  }
}
