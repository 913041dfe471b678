#include "Formats/Tfjs/Initializer.h"

#include "Formats/TensorFlow/Library.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/Tfjs/Weights.h"
#include "Support/Format.h"

using namespace espalier;
using namespace espalier::tfjs;
using tensorflow::GraphDef;

static void pinOutputs(Graph &initializer, StringRef signature) {
  std::vector<Node> outputs;
  // TF.js fetches the keys, where one would expect the names.
  for (const SignatureEntry &entry :
       entriesOf(signature, SignatureDef::outputs, initializer))
    for (StringRef name : {entry.key, entry.tensor})
      if (OutDataAnchor value = findTensor(initializer, name))
        outputs.push_back(value.node());
  if (outputs.empty())
    outputs = unreadNodes(initializer);

  Node netOutput = initializer.addNode(structural::netOutput);
  for (Node output : outputs) {
    output.pin();
    netOutput.inControl().add(output);
  }
  for (Node table : initializer.nodesWith(Trait::Table))
    if (table.numInputs() == 0)
      table.pin();
}

Error tfjs::readInitializer(StringRef model, Graph &graph) {
  StringRef message = wire::findBytes(model, ModelJson::initializer);
  if (!wire::findField(message, GraphDef::node))
    return Error::success();
  Graph *initializer = graph.addFunction(initializerName);
  if (!initializer)
    return makeError("a function has the reserved name " +
                     quote(initializerName));
  initializer->setExported(true);

  GraphLoader loader(*initializer, message);
  for (wire::Field field : wire::fields(message))
    if (field.key == GraphDef::node)
      tensorflow::readNodeDef(loader, field);
  if (Error error = loader.finish())
    return addContext(std::move(error), "in 'modelInitializer'");
  pinOutputs(*initializer,
             wire::findBytes(model, ModelJson::initializerSignature));

  // Its own copy of the library stays as it is, so the calls must too.
  for (Node call :
       initializer->nodesWith({Trait::If, Trait::Loop, Trait::Call}))
    for (const NamedAttribute &attribute : call.attrs())
      if (const auto *function = attribute.value.getIf<FunctionRef>())
        tensorflow::exportFunction(graph, function->name);
  return Error::success();
}

static bool hasTable(const Graph &initializer, StringRef name) {
  Node table = initializer.findNode(name);
  return table && table.is(Trait::Table) && table.numInputs() == 0;
}

/// A node of another graph that has no inputs and that `isWanted` accepts.
static Node findOutside(const Graph &initializer,
                        function_ref<bool(Node)> isWanted) {
  for (const Graph *graph : initializer.parent()->allGraphs())
    if (graph != &initializer)
      for (Node node : graph->nodes())
        if (node.numInputs() == 0 && isWanted(node))
          return node;
  return {};
}

bool tfjs::sharesTables(const Graph &initializer) {
  return bool(findOutside(initializer, [&](Node node) {
    return hasTable(initializer, node.name());
  }));
}

Error tfjs::checkTableNames(const Graph &initializer) {
  Node renamed = findOutside(initializer, [&](Node node) {
    return node.is(Trait::Table) && node.name() != loadedName(node) &&
           hasTable(initializer, loadedName(node));
  });
  if (!renamed)
    return Error::success();
  return formatError("{} would stay empty: the initializer fills the table "
                     "called {}",
                     describe(renamed), quote(loadedName(renamed)));
}

Error tfjs::writeInitializer(wire::Writer &out, const Graph &initializer) {
  if (!initializer.source().empty() && !initializer.mutations().any()) {
    out.keep(initializer.source());
    return Error::success();
  }
  if (Error error = tensorflow::writeNodeDefs(out, GraphDef::node, initializer))
    return addContext(std::move(error), "in the initializer");
  replaceFields(out, initializer.source(), GraphDef::node, [](Key) {});
  return Error::success();
}

void tfjs::writeInitializerSignature(wire::Writer &out, StringRef model,
                                     const Signature &before,
                                     const UpdatedSignature &after) {
  auto signature = wire::findField(model, ModelJson::initializerSignature);
  if (!signature)
    return;
  std::set<std::optional<int64_t>> gone;
  for (const SignatureEntry &input : before.inputs)
    if (auto id = input.resourceId())
      gone.insert(id);
  for (int64_t id : after.resources())
    gone.erase(id);

  out.message(ModelJson::initializerSignature, [&] {
    for (wire::Field field : wire::fields(signature->bytes)) {
      SignatureEntry entry;
      if (field.key == SignatureDef::outputs)
        entry.info = wire::findBytes(field.bytes, tensorflow::MapEntry::value);
      if (!gone.contains(entry.resourceId()))
        out.keep(field.record);
    }
    out.bytes(blankOf(numberOf(SignatureDef::outputs)), "{}");
  });
}
