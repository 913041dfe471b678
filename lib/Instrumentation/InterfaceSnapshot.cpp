#include "Instrumentation/InterfaceSnapshot.h"

#include "Support/Format.h"

#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

/// What a caller knows a node by: its first tensor.
static std::string outerName(Node node) {
  return node.numOutputs() ? node.output().label() : node.label();
}

/// Where values have names, a fetch is known by those that are results.
static std::vector<std::string> outerNames(Node node) {
  std::vector<std::string> names;
  if (node.graph().semantics().namesValues())
    for (OutDataAnchor value : node.outputs())
      if (llvm::any_of(value.uses(), [](InDataAnchor use) {
            return use.node().is(Trait::NetOutput);
          }))
        names.push_back(value.label());
  if (names.empty())
    names.push_back(outerName(node));
  return names;
}

static size_t countResults(const Graph &graph) {
  size_t count = 0;
  for (Node netOutput : graph.netOutputs())
    count += netOutput.numInputs();
  return count;
}

InterfaceSnapshot::InterfaceSnapshot(const Graph &top) {
  recordInputsAndOutputs(top);
  for (const Graph *graph : top.allGraphs()) {
    recordPins(*graph);
    if (graph->isExported())
      exports[graph->name().str()] = {graph->inputs().size(),
                                      countResults(*graph)};
  }
}

void InterfaceSnapshot::recordInputsAndOutputs(const Graph &top) {
  // A control edge to NetOutput only keeps an input, so it is not followed.
  SmallVector<Node> roots = top.pinnedNodes();
  for (Node netOutput : top.netOutputs())
    for (OutDataAnchor value : netOutput.operands()) {
      bool named = value && value.node().pins().has(Pin::Fetch);
      outputs.push_back({named ? value.label() : "", bool(value)});
      if (value)
        roots.push_back(value.node());
    }
  NodeSet needed(top);
  markDependencies(roots, needed);
  for (Node input : top.inputs())
    inputs.push_back({outerName(input), needed.contains(input)});
}

void InterfaceSnapshot::recordPins(const Graph &graph) {
  std::map<std::string, Pins> &byName = pins[graph.serial()];
  for (Node node : graph.pinnedNodes())
    if (node.isKnownByName())
      for (const std::string &name : outerNames(node))
        byName[name].add(node.pins());
}

Error InterfaceSnapshot::checkInputs(ArrayRef<Input> later) const {
  // Not in order, since an input that is replaced moves to the end.
  std::map<StringRef, bool> seen;
  for (const Input &input : later)
    seen[input.name] = false;
  for (const Input &input : inputs) {
    if (input.needed && !seen.contains(input.name))
      return formatError("the input {} is gone", quote(input.name));
    seen[input.name] = true;
  }
  for (const Input &input : later)
    if (!seen[input.name])
      return formatError("there is a new input {}", quote(input.name));
  return Error::success();
}

Error InterfaceSnapshot::checkOutputs(ArrayRef<Output> later) const {
  if (!outputs.empty() && outputs.size() != later.size())
    return formatError("the number of outputs went from {} to {}",
                       outputs.size(), later.size());
  for (size_t index = 0; index < outputs.size(); ++index) {
    const Output &was = outputs[index];
    const Output &is = later[index];
    if (was.connected && !is.connected)
      return formatError("output {} is no longer connected", index);
    if (!was.name.empty() && was.name != is.name)
      return formatError("output {} is no longer the fetch {}", index,
                         quote(was.name));
  }
  return Error::success();
}

Error InterfaceSnapshot::checkPins(const InterfaceSnapshot &later) const {
  for (const auto &[serial, byName] : pins) {
    auto graph = later.pins.find(serial);
    if (graph == later.pins.end())
      continue;
    for (const auto &[name, reasons] : byName) {
      auto now = graph->second.find(name);
      if (now == graph->second.end() || (now->second | reasons) != now->second)
        return formatError("{} was pinned, and is gone, renamed or unpinned",
                           quote(name));
    }
  }
  return Error::success();
}

Error InterfaceSnapshot::checkExports(const InterfaceSnapshot &later) const {
  for (const auto &[name, signature] : exports) {
    auto now = later.exports.find(name);
    if (now == later.exports.end())
      return formatError("the exported function {} is gone", quote(name));
    if (now->second != signature)
      return formatError("the exported function {} has other arguments or "
                         "results",
                         quote(name));
  }
  return Error::success();
}

Error InterfaceSnapshot::checkKeptBy(const InterfaceSnapshot &later) const {
  if (Error error = checkInputs(later.inputs))
    return error;
  if (Error error = checkOutputs(later.outputs))
    return error;
  if (Error error = checkPins(later))
    return error;
  return checkExports(later);
}
