#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/Functions.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/OpTable.h"
#include "Formats/TensorFlow/Tensors.h"
#include "Formats/TensorFlow/UniqueNames.h"
#include "Support/Format.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

namespace {

/// Writes a function that is new or has changed.
class FunctionWriter {
public:
  FunctionWriter(wire::Writer &out, const Graph &function);

  Error write();

private:
  void nameControlResults();
  void writeSignature();
  void writeArgDef(Key key, StringRef name, OutDataAnchor declared,
                   OutDataAnchor value);
  void writeEntry(Key map, StringRef key, StringRef value);
  void writeArgumentEntry(const Field &entry);
  void writeInputShapes(StringRef entry);

  void spell(OutDataAnchor value, std::string &text);
  std::string spellOutput(OutDataAnchor value);
  void complain(std::string message) {
    if (problem.empty())
      problem = std::move(message);
  }

  wire::Writer &out;
  const Graph &function;
  StringRef signature;
  SmallVector<Node> arguments;
  /// For each argument in the source, its position now, if it is still there.
  SmallVector<std::optional<unsigned>> positions;
  Node results;
  std::vector<std::pair<std::string, Node>> controlResults;

  OutputLayouts layouts;
  llvm::DenseMap<const Graph *, std::vector<std::string>> namesOfResults;
  std::string problem;
};

} // namespace

static constexpr llvm::StringLiteral inputShapes = "_input_shapes";

/// The port that declares a result. Null in a graph that was built without one.
static OutDataAnchor declarationOf(Node results, unsigned index) {
  return index < results.numOutputs() ? results.output(index) : OutDataAnchor();
}

static std::vector<std::string> nameResults(const Graph &function) {
  std::vector<std::string> names;
  UniqueNames unique;
  for (Node results : function.netOutputs())
    for (unsigned index = 0; index < results.numInputs(); ++index) {
      OutDataAnchor port = declarationOf(results, index);
      names.push_back(
          unique.claim(port && !port.name().empty() ? port.name() : "result"));
    }
  return names;
}

FunctionWriter::FunctionWriter(wire::Writer &out, const Graph &function)
    : out(out), function(function), signature(signatureOf(function.source())) {
  llvm::DenseMap<const char *, unsigned> bySource;
  for (Node input : function.inputs())
    if (input.op() == structural::argument) {
      bySource.try_emplace(input.output().source().begin(), arguments.size());
      arguments.push_back(input);
    }
  for (Field field : wire::fields(signature))
    if (field.key == OpDef::inputArg) {
      auto found = bySource.find(field.bytes.begin());
      positions.push_back(found == bySource.end()
                              ? std::nullopt
                              : std::optional(found->second));
    }
}

/// "name:K", or nothing if that is not known.
std::string FunctionWriter::spellOutput(OutDataAnchor value) {
  unsigned index = value.index();
  if (const auto *layout = layouts.of(value.node())) {
    for (const OutputArgument &argument : *layout) {
      if (index < argument.size)
        return formatText("{}:{}", argument.name, index);
      index -= argument.size;
    }
    return {};
  }
  const Graph *callee = function.findFunction(value.node().op());
  if (!callee)
    return value.name().contains(':') ? value.name().str() : "";
  auto [names, isNew] = namesOfResults.try_emplace(callee);
  if (isNew)
    names->second = nameResults(*callee);
  return index < names->second.size() ? names->second[index] + ":0" : "";
}

void FunctionWriter::spell(OutDataAnchor value, std::string &text) {
  text += value.node().name();
  if (value.node().op() == structural::argument)
    return;
  std::string output = spellOutput(value);
  if (output.empty())
    complain(formatText("output {} of {} has no known name, which a function "
                        "needs to read it",
                        value.index(), describe(value.node())));
  text += ':';
  text += output;
}

void FunctionWriter::nameControlResults() {
  UniqueNames unique;
  llvm::DenseSet<StringRef> listed;
  auto list = [&](StringRef key, Node node) {
    controlResults.emplace_back(unique.claim(key), node);
    listed.insert(node.name());
  };
  for (Field field : wire::fields(function.source()))
    if (field.key == FunctionDef::controlRet)
      if (Node node =
              function.findNode(wire::findBytes(field.bytes, MapEntry::value));
          node && results.inControl().contains(node))
        list(wire::findBytes(field.bytes, MapEntry::key), node);
  for (Node node : results.inControl())
    if (!node.is({Trait::Input, Trait::Implicit}) &&
        !listed.contains(node.name()))
      list(node.name(), node);
}

void FunctionWriter::writeArgDef(Key key, StringRef name,
                                 OutDataAnchor declared, OutDataAnchor value) {
  out.message(key, [&] {
    out.bytes(ArgDef::name, name);
    ElementType type = ElementType::Unknown;
    if (declared) {
      type = declared.type().element;
      auto recorded = uint64_t(wire::findInt(declared.source(), ArgDef::type));
      if (!declared.source().empty() &&
          (type == ElementType::Unknown || type == decodeDataType(recorded))) {
        for (Field field : wire::fields(declared.source()))
          if (field.key != ArgDef::name)
            out.keep(field.record);
        return;
      }
    }
    if (type == ElementType::Unknown)
      type = value.type().element;
    if (type == ElementType::Unknown)
      complain(formatText("the type of {} is not known", quote(name)));
    out.varint(ArgDef::type, encodeDataType(type));
  });
}

static bool isNewAndStateful(Node node) {
  if (!node.source().empty() || node.is(Trait::Implicit))
    return false;
  const RegisteredOp *op = findOp(node.op());
  return !op || (op->facts & RegisteredOp::stateful);
}

void FunctionWriter::writeSignature() {
  out.bytes(OpDef::name, function.name());
  for (Node argument : arguments)
    writeArgDef(OpDef::inputArg, argument.name(), argument, argument);
  std::vector<std::string> names = nameResults(function);
  for (unsigned index = 0; index < names.size(); ++index)
    writeArgDef(OpDef::outputArg, names[index], declarationOf(results, index),
                results.operand(index));
  for (const auto &entry : controlResults)
    out.bytes(OpDef::controlOutput, entry.first);

  for (Field field : wire::fields(signature))
    if (field.key != OpDef::name && field.key != OpDef::inputArg &&
        field.key != OpDef::outputArg && field.key != OpDef::controlOutput)
      out.keep(field.record);
  if (!wire::findInt(signature, OpDef::isStateful) &&
      llvm::any_of(function.nodes(), isNewAndStateful))
    out.varint(OpDef::isStateful, 1);
}

void FunctionWriter::writeEntry(Key map, StringRef key, StringRef value) {
  out.message(map, [&] {
    out.bytes(MapEntry::key, key);
    out.bytes(MapEntry::value, value);
  });
}

/// Moves an entry of a map that goes by the arguments' positions.
void FunctionWriter::writeArgumentEntry(const Field &entry) {
  auto before = uint64_t(wire::findInt(entry.bytes, FunctionDef::argIndex));
  std::optional<unsigned> position =
      before < positions.size() ? positions[before] : std::nullopt;
  if (!position)
    return;
  bool retyped = arguments[*position].output().editedType().has_value();
  out.message(entry.key, [&] {
    out.varint(FunctionDef::argIndex, *position);
    for (Field field : wire::fields(entry.bytes)) {
      if (retyped && field.key == MapEntry::value)
        out.message(field.key, [&] {
          for (Field attribute : wire::fields(field.bytes))
            if (attribute.key != FunctionDef::attrOfArg ||
                attributeName(attribute.bytes) != "_output_shapes")
              out.keep(attribute.record);
        });
      else if (field.key != FunctionDef::argIndex)
        out.keep(field.record);
    }
  });
}

void FunctionWriter::writeInputShapes(StringRef entry) {
  AttributeList before =
      decodeAttribute(wire::findBytes(entry, MapEntry::value))
          .as<AttributeList>()
          .value_or(AttributeList());
  if (before.empty())
    return out.view(FunctionDef::attr, entry);
  AttributeList shapes(arguments.size(), Shape());
  for (auto [position, shape] : llvm::zip(positions, before))
    if (position)
      shapes[*position] = shape;
  for (auto [argument, shape] : llvm::zip(arguments, shapes))
    if (std::optional<TensorType> type = argument.output().editedType())
      shape = type->shape;
  encodeAttribute(out, FunctionDef::attr, {inputShapes.str(), shapes});
}

Error FunctionWriter::write() {
  SmallVector<Node> outputs = function.netOutputs();
  if (outputs.size() != 1)
    return formatError("a function needs one NetOutput, and this has {}",
                       outputs.size());
  results = outputs.front();
  for (InDataAnchor result : results.inputs())
    if (!result.source())
      return formatError("result {} is not connected", result.index());
  nameControlResults();
  out.message(FunctionDef::signature, [&] { writeSignature(); });

  // How an input is spelled also depends on its producer's op and attributes.
  if (Error error = writeNodeDefs(
          out, FunctionDef::node, function,
          [&](OutDataAnchor value, std::string &text) { spell(value, text); },
          Stale::Inputs))
    return error;
  std::vector<std::string> names = nameResults(function);
  for (InDataAnchor result : results.inputs()) {
    std::string text;
    spell(result.source(), text);
    writeEntry(FunctionDef::ret, names[result.index()], text);
  }
  for (const auto &[key, node] : controlResults)
    writeEntry(FunctionDef::controlRet, key, node.name());

  for (Field field : wire::fields(function.source())) {
    if (field.key == FunctionDef::argAttr ||
        field.key == FunctionDef::resourceArgUniqueId)
      writeArgumentEntry(field);
    else if (field.key == FunctionDef::attr &&
             attributeName(field.bytes) == inputShapes)
      writeInputShapes(field.bytes);
    else if (field.key != FunctionDef::signature &&
             field.key != FunctionDef::node && field.key != FunctionDef::ret &&
             field.key != FunctionDef::controlRet)
      out.keep(field.record);
  }
  return problem.empty() ? Error::success() : makeError(problem);
}

/// A node that has a function as its op spells out the names of its results.
static bool callsChangedSignature(const Graph &function) {
  return llvm::any_of(function.ops(), [&](const OpInfo &op) {
    const Graph *callee = function.findFunction(op.name);
    return callee && llvm::any_of(callee->netOutputs(), [](Node results) {
             return results.staleParts().has(Stale::Outputs);
           });
  });
}

Error tensorflow::writeFunction(wire::Writer &out, const Graph &function) {
  if (function.source().empty() || function.mutations().any() ||
      callsChangedSignature(function))
    return addContext(FunctionWriter(out, function).write(),
                      "in " + describe(function));
  out.keep(function.source());
  return Error::success();
}
