#include "Formats/Onnx/Messages.h"

#include "Support/Format.h"

#include "llvm/ADT/SmallString.h"

#include <array>

using namespace espalier;
using namespace espalier::onnx;

Error onnx::nestedTooDeeply() {
  return formatError("bodies are nested more than {} deep", maxNesting);
}

GraphKeys::GraphKeys(const Graph &graph) {
  if (!graph.isFunction())
    return;
  node = FunctionProto::node;
  input = FunctionProto::input;
  output = FunctionProto::output;
  valueInfo = FunctionProto::valueInfo;
}

OpName OpName::parse(StringRef spelling) {
  OpName name;
  if (spelling.contains("::"))
    std::tie(name.domain, spelling) = spelling.split("::");
  std::tie(name.type, name.overload) = spelling.split('#');
  return name;
}

OpName OpName::ofNode(StringRef message) {
  return {wire::findBytes(message, NodeProto::domain),
          wire::findBytes(message, NodeProto::opType),
          wire::findBytes(message, NodeProto::overload)};
}

OpName OpName::ofFunction(StringRef message) {
  return {wire::findBytes(message, FunctionProto::domain),
          wire::findBytes(message, FunctionProto::name),
          wire::findBytes(message, FunctionProto::overload)};
}

StringRef OpName::spell(SmallVectorImpl<char> &buffer) const {
  StringRef prefix = canonicalDomain(domain);
  // A file's op must pass neither for a structural one nor for a domain's.
  bool isBare = prefix.empty() && type.take_front() != "_" &&
                type != structural::netOutput && !type.contains(':');
  if (isBare && overload.empty())
    return type;
  buffer.clear();
  return (prefix + (isBare ? "" : "::") + type + (overload.empty() ? "" : "#") +
          overload)
      .toStringRef(buffer);
}

std::string OpName::str() const {
  llvm::SmallString<64> buffer;
  return spell(buffer).str();
}

void OpName::write(wire::Writer &out, Key typeKey, Key domainKey,
                   Key overloadKey) const {
  out.bytes(typeKey, type);
  if (!domain.empty())
    out.bytes(domainKey, domain);
  if (!overload.empty())
    out.bytes(overloadKey, overload);
}

void onnx::addImport(Imports &imports, StringRef message) {
  StringRef domain = wire::findBytes(message, OperatorSetIdProto::domain);
  imports[canonicalDomain(domain)] =
      wire::findInt(message, OperatorSetIdProto::version);
}

Imports onnx::readImports(StringRef message, Key key) {
  Imports imports;
  for (Field field : wire::fields(message))
    if (field.key == key)
      addImport(imports, field.bytes);
  return imports;
}

static std::optional<MessageKind> kindOfField(MessageKind parent, Key key) {
  using Kind = MessageKind;
  struct Nesting {
    Kind parent;
    Key key;
    Kind child;
  };
  static constexpr std::array<Nesting, 19> nestings = {{
      {Kind::Model, ModelProto::graph, Kind::Graph},
      {Kind::Model, ModelProto::trainingInfo, Kind::TrainingInfo},
      {Kind::Model, ModelProto::function, Kind::Function},
      {Kind::TrainingInfo, TrainingInfoProto::initialization, Kind::Graph},
      {Kind::TrainingInfo, TrainingInfoProto::algorithm, Kind::Graph},
      {Kind::Function, FunctionProto::node, Kind::Node},
      {Kind::Function, FunctionProto::attributeDefault, Kind::Attribute},
      {Kind::Graph, GraphProto::node, Kind::Node},
      {Kind::Graph, GraphProto::initializer, Kind::Tensor},
      {Kind::Graph, GraphProto::sparseInitializer, Kind::SparseTensor},
      {Kind::Node, NodeProto::attribute, Kind::Attribute},
      {Kind::Attribute, AttributeProto::t, Kind::Tensor},
      {Kind::Attribute, AttributeProto::tensors, Kind::Tensor},
      {Kind::Attribute, AttributeProto::g, Kind::Graph},
      {Kind::Attribute, AttributeProto::graphs, Kind::Graph},
      {Kind::Attribute, AttributeProto::sparseTensor, Kind::SparseTensor},
      {Kind::Attribute, AttributeProto::sparseTensors, Kind::SparseTensor},
      {Kind::SparseTensor, SparseTensorProto::values, Kind::Tensor},
      {Kind::SparseTensor, SparseTensorProto::indices, Kind::Tensor},
  }};
  for (const Nesting &nesting : nestings)
    if (nesting.parent == parent && nesting.key == key)
      return nesting.child;
  return std::nullopt;
}

void onnx::forEachMessage(MessageKind kind, StringRef message,
                          function_ref<void(MessageKind, StringRef)> visit) {
  SmallVector<std::pair<MessageKind, StringRef>> pending = {{kind, message}};
  while (!pending.empty()) {
    std::tie(kind, message) = pending.pop_back_val();
    visit(kind, message);
    if (kind != MessageKind::Tensor)
      for (Field field : wire::fields(message))
        if (std::optional<MessageKind> child = kindOfField(kind, field.key))
          pending.emplace_back(*child, field.bytes);
  }
}
