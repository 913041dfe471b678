#include "Formats/TensorFlow/Library.h"

#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/Functions.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

static StringRef nameOfFunction(StringRef functionDef) {
  return wire::findBytes(signatureOf(functionDef), OpDef::name);
}

/// Protobuf joins the libraries, should a file have several.
static std::vector<Field> libraryFields(const GraphDefEnvelope &envelope) {
  std::vector<Field> all;
  for (const Field &library : envelope.otherFields)
    if (library.key == GraphDef::library)
      for (Field field : wire::fields(library.bytes))
        all.push_back(field);
  return all;
}

void tensorflow::exportFunction(Graph &graph, StringRef name) {
  if (Graph *function = graph.findFunction(name))
    function->setExported(true);
}

/// Decoding has limited the depth of `attribute`.
static void exportNamedIn(Graph &graph, const Attribute &attribute) {
  if (const auto *text = attribute.getIf<std::string>()) {
    exportFunction(graph, *text);
  } else if (const auto *function = attribute.getIf<FunctionRef>()) {
    exportFunction(graph, function->name);
    for (const NamedAttribute &inner : function->attributes)
      exportNamedIn(graph, inner.value);
  } else if (const auto *list = attribute.getIf<AttributeList>()) {
    for (const Attribute &item : *list)
      exportNamedIn(graph, item);
  }
}

static void exportNamedInEntry(Graph &graph, StringRef entry) {
  exportNamedIn(graph,
                decodeAttribute(wire::findBytes(entry, MapEntry::value)));
}

/// Whether a function with this attribute may be swapped for another, or be
/// paired with one, which then relies on its signature.
static bool tiesSignature(StringRef attribute) {
  return attribute == "api_implements" || attribute == "_implements" ||
         attribute == "_reference" || attribute == "forward_function_name" ||
         attribute == "backward_function_name";
}

/// Exports what a FunctionDef names where passes do not see it.
static void exportHiddenUses(Graph &graph, StringRef functionDef) {
  Graph *function = graph.findFunction(nameOfFunction(functionDef));
  for (Field field : wire::fields(functionDef)) {
    if (field.key == FunctionDef::attr) {
      exportNamedInEntry(graph, field.bytes);
      if (function && tiesSignature(attributeName(field.bytes)))
        function->setExported(true);
    } else if (field.key == FunctionDef::node && !function) {
      exportFunction(graph, wire::findBytes(field.bytes, NodeDef::op));
      for (Field part : wire::fields(field.bytes))
        if (part.key == NodeDef::attr)
          exportNamedInEntry(graph, part.bytes);
    }
  }
}

/// Such an op derives a function when it runs, so that even a StopGradient in
/// that function, or in one that it calls, bears on the results.
static bool derivesFunctions(const Graph *graph) {
  return llvm::any_of(graph->ops(), [](const OpInfo &op) {
    return op.name == "SymbolicGradient";
  });
}

void tensorflow::readLibrary(Graph &graph, GraphDefEnvelope &envelope) {
  std::vector<Field> library = libraryFields(envelope);
  llvm::DenseSet<StringRef> &opaque = envelope.opaqueFunctions;
  Callees callees;
  for (const Field &field : library)
    if (field.key == FunctionDefLibrary::function) {
      StringRef name = nameOfFunction(field.bytes);
      auto results = positionResults(signatureOf(field.bytes));
      // Copies of one function are valid only while they are the same.
      if (name.empty() || !results ||
          !callees.try_emplace(name, std::move(*results)).second)
        opaque.insert(name);
    }

  for (const Field &field : library)
    if (field.key == FunctionDefLibrary::function)
      if (StringRef name = nameOfFunction(field.bytes);
          !opaque.contains(name) &&
          !readFunction(field.bytes, *graph.addFunction(name), callees))
        opaque.insert(name);
  if (llvm::any_of(graph.allGraphs(), derivesFunctions))
    for (const auto &callee : callees)
      opaque.insert(callee.first);
  graph.eraseFunctions(
      [&](const Graph &function) { return opaque.contains(function.name()); });

  for (const Field &field : library) {
    auto exportField = [&](Key key) {
      exportFunction(graph, wire::findBytes(field.bytes, key));
    };
    if (field.key == FunctionDefLibrary::function) {
      exportHiddenUses(graph, field.bytes);
    } else if (field.key == FunctionDefLibrary::gradient) {
      exportField(GradientDef::function);
      exportField(GradientDef::gradient);
    } else if (field.key == FunctionDefLibrary::registeredGradient) {
      exportField(RegisteredGradient::gradient);
    }
  }
}

static Error writeLibraryFields(wire::Writer &out, const Graph &graph,
                                const GraphDefEnvelope &envelope) {
  for (const Graph *function : graph.functions()) {
    if (envelope.opaqueFunctions.contains(function->name()))
      return formatError("the library already has a {}", describe(*function));
    wire::Writer::OpenMessage message = out.open(FunctionDefLibrary::function);
    if (Error error = writeFunction(out, *function))
      return error;
    out.close(message);
  }
  for (const Field &field : libraryFields(envelope))
    if (field.key != FunctionDefLibrary::function ||
        envelope.opaqueFunctions.contains(nameOfFunction(field.bytes)))
      out.keep(field.record);
  return Error::success();
}

Error tensorflow::writeLibrary(wire::Writer &out, const Graph &graph,
                               const GraphDefEnvelope *envelope) {
  GraphDefEnvelope none;
  const GraphDefEnvelope &kept = envelope ? *envelope : none;
  if (graph.functions().empty() &&
      llvm::none_of(kept.otherFields, [](const Field &field) {
        return field.key == GraphDef::library;
      }))
    return Error::success();
  wire::Writer::OpenMessage library = out.open(GraphDef::library);
  Error error = writeLibraryFields(out, graph, kept);
  out.close(library);
  return error;
}
