#include "Formats/TensorFlow/Functions.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/OpTable.h"

#include "llvm/ADT/DenseSet.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

namespace {

/// Each step returns whether a graph can stand for what it has read.
class FunctionReader {
public:
  FunctionReader(StringRef message, Graph &function, const Callees &callees)
      : message(message), signature(signatureOf(message)), function(function),
        callees(callees), loader(function, message),
        portBudget(message.size() + 1024) {}

  bool read() { return addArguments() && addNodes() && addResults(); }

private:
  bool addArguments();
  bool addNodes();
  bool addResults();

  /// Null if `input` is not exactly one known tensor.
  OutDataAnchor resolve(StringRef input);
  OutDataAnchor resolveByName(Node node, StringRef output);
  OutDataAnchor providePort(Node node, unsigned port);

  StringRef message;
  StringRef signature;
  Graph &function;
  const Callees &callees;
  GraphLoader loader;

  llvm::DenseMap<StringRef, Node> arguments;
  OutputLayouts layouts;
  llvm::DenseMap<std::pair<uint32_t, StringRef>, unsigned> namedPorts;
  /// Keeps a short file from claiming millions of outputs.
  size_t portBudget;
};

} // namespace

std::optional<ResultPositions>
tensorflow::positionResults(StringRef signature) {
  ResultPositions positions;
  for (Field field : wire::fields(signature)) {
    if (field.key != OpDef::inputArg && field.key != OpDef::outputArg)
      continue;
    if (!wire::findBytes(field.bytes, ArgDef::numberAttr).empty() ||
        !wire::findBytes(field.bytes, ArgDef::typeListAttr).empty() ||
        wire::findInt(field.bytes, ArgDef::isRef))
      return std::nullopt;
    StringRef name = wire::findBytes(field.bytes, ArgDef::name);
    if (field.key == OpDef::outputArg &&
        !positions.try_emplace(name, positions.size()).second)
      return std::nullopt;
  }
  return positions;
}

bool FunctionReader::addArguments() {
  llvm::DenseSet<StringRef> taken;
  for (Field field : wire::fields(message))
    if (field.key == FunctionDef::node)
      taken.insert(wire::findBytes(field.bytes, NodeDef::name));

  unsigned suffix = 0;
  for (Field field : wire::fields(signature)) {
    if (field.key != OpDef::inputArg)
      continue;
    // A node may have an argument's name, and "^name" then means the node.
    StringRef name = wire::findBytes(field.bytes, ArgDef::name);
    StringRef unique = name;
    while (!taken.insert(unique).second)
      unique = loader.save((name + "_arg" + Twine(suffix++)).str());
    Node argument = loader.addNode(unique, structural::argument);
    loader.describeValue(argument, {}, field.bytes);
    if (!arguments.try_emplace(name, argument).second)
      return false;
  }
  return true;
}

bool FunctionReader::addNodes() {
  // An input can be resolved only once its producer's op is known.
  std::vector<StringRef> inputs;
  auto postpone = [&](GraphLoader &, StringRef input) {
    loader.addInput(OutDataAnchor());
    inputs.push_back(input);
  };
  unsigned numSignatures = 0;
  for (Field field : wire::fields(message)) {
    numSignatures += field.key == FunctionDef::signature;
    if (field.key == FunctionDef::node &&
        readNodeDef(loader, field, postpone).is(Trait::Implicit))
      return false;
  }
  if (llvm::errorToBool(loader.finish()) || numSignatures != 1)
    return false;

  auto next = inputs.begin();
  for (Node node : function.nodes())
    for (InDataAnchor input : node.inputs()) {
      OutDataAnchor value = resolve(*next++);
      if (!value)
        return false;
      input.connect(value);
    }
  return true;
}

bool FunctionReader::addResults() {
  Node results = function.addNode(structural::netOutput);
  llvm::DenseMap<StringRef, StringRef> returned;
  for (Field field : wire::fields(message)) {
    if (field.key != FunctionDef::ret && field.key != FunctionDef::controlRet)
      continue;
    StringRef value = wire::findBytes(field.bytes, MapEntry::value);
    if (field.key == FunctionDef::ret) {
      returned[wire::findBytes(field.bytes, MapEntry::key)] = value;
      continue;
    }
    Node awaited = function.findNode(value);
    if (!awaited || awaited.is({Trait::Input, Trait::Implicit}))
      return false;
    results.inControl().add(awaited);
  }

  for (Field field : wire::fields(signature)) {
    if (field.key != OpDef::outputArg)
      continue;
    StringRef name = wire::findBytes(field.bytes, ArgDef::name);
    OutDataAnchor value = resolve(returned.lookup(name));
    if (!value)
      return false;
    unsigned position = results.addInput(value).index();
    results.setNumOutputs(position + 1);
    loader.describeValue(results.output(position), name, field.bytes);
  }

  constexpr OpTraits effectless =
      dataflowControl |
      OpTraits{Trait::Pure, Trait::Droppable, Trait::Input, Trait::Implicit};
  for (Node node : function.nodes())
    if (!node.is(effectless) && !results.inControl().contains(node))
      node.pin(Pin::Effect);
  return returned.size() == results.numInputs();
}

OutDataAnchor FunctionReader::providePort(Node node, unsigned port) {
  if (port >= node.numOutputs()) {
    size_t missing = port + 1 - node.numOutputs();
    if (missing > portBudget)
      return {};
    portBudget -= missing;
    node.setNumOutputs(port + 1);
  }
  return node.output(port);
}

OutDataAnchor FunctionReader::resolve(StringRef input) {
  if (!input.contains(':'))
    return arguments.lookup(input);
  auto [producer, output] = input.split(':');
  auto [name, digits] = output.split(':');
  Node node = function.findNode(producer);
  unsigned index = 0;
  if (!node || node.is(Trait::Implicit) ||
      (!digits.empty() && digits.getAsInteger(10, index)))
    return {};

  // Without an index, the input is the whole of what may be a list.
  const SmallVectorImpl<OutputArgument> *layout = layouts.of(node);
  if (!layout)
    return digits.empty() ? OutDataAnchor() : resolveByName(node, output);
  unsigned first = 0;
  for (const OutputArgument &argument : *layout) {
    if (argument.name == name && index < argument.size &&
        (argument.size == 1 || !digits.empty()))
      return providePort(node, first + index);
    first += argument.size;
  }
  return {};
}

/// `output` is "name:K".
OutDataAnchor FunctionReader::resolveByName(Node node, StringRef output) {
  unsigned port = 0;
  if (auto callee = callees.find(node.op()); callee != callees.end()) {
    auto [name, digits] = output.split(':');
    auto result = callee->second.find(name);
    if (result == callee->second.end() || digits != "0")
      return {};
    port = result->second;
  } else {
    bool isFirst = node.numOutputs() > 0 && node.output().name().empty();
    port = namedPorts
               .try_emplace({node.id().index(), output},
                            isFirst ? 0 : node.numOutputs())
               .first->second;
  }
  OutDataAnchor value = providePort(node, port);
  if (value)
    loader.describeValue(value, output);
  return value;
}

bool tensorflow::readFunction(StringRef functionDef, Graph &function,
                              const Callees &callees) {
  return FunctionReader(functionDef, function, callees).read();
}
