#include "Formats/Onnx/GraphWriter.h"

#include "Formats/Onnx/Semantics.h"
#include "Formats/Onnx/Types.h"
#include "Support/Format.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

/// A value, and the field that described it in the file, if any.
struct DescribedValue {
  OutDataAnchor value;
  StringRef record;
};

class GraphWriter {
public:
  GraphWriter(const Graph &graph, WriteContext &context)
      : graph(graph), context(context), out(context.out),
        plan(context.plans.of(graph)), keys(graph) {}

  void write();

private:
  void sortFields();
  bool isListedAsInput(OutDataAnchor value) const;
  void writeInitializers();
  void writeInputs();
  void writeOutputs();
  void writeValueInfos();
  bool needsValueInfo(OutDataAnchor value) const;
  void declare(Key key, StringRef name, DescribedValue described);

  const Graph &graph;
  WriteContext &context;
  wire::Writer &out;
  const GraphPlan &plan;
  GraphKeys keys;

  /// The fields of the source that no part of the graph stands for.
  SmallVector<StringRef> otherFields;
  /// The main graph's outputs as they were loaded, in order and by name.
  SmallVector<std::pair<StringRef, StringRef>> loadedOutputs;
  llvm::DenseMap<StringRef, StringRef> loadedOutputsByName;
  llvm::DenseSet<StringRef> outputNames;
  NodeSet outputProducers;
};

} // namespace

/// Restores the order of the file. What it did not describe comes last.
static void sortByRecord(std::vector<DescribedValue> &values) {
  auto rank = [](const DescribedValue &next) {
    return std::tuple(uintptr_t(next.record.data()) - 1, next.value.node().id(),
                      next.value.index());
  };
  auto precedes = [&](const DescribedValue &a, const DescribedValue &b) {
    return rank(a) < rank(b);
  };
  if (!llvm::is_sorted(values, precedes))
    llvm::sort(values, precedes);
}

void GraphWriter::sortFields() {
  bool isFunction = graph.isFunction();
  for (Field field : wire::fields(graph.source())) {
    if (field.key == keys.node || field.key == keys.valueInfo ||
        field.key == keys.input)
      continue;
    if (field.key == keys.output) {
      if (graph.isMain())
        loadedOutputs.emplace_back(
            wire::findBytes(field.bytes, ValueInfoProto::name), field.record);
    } else if (isFunction ? field.key != FunctionProto::opSetImport
                          : field.key != GraphProto::name &&
                                field.key != GraphProto::initializer &&
                                field.key != GraphProto::sparseInitializer) {
      otherFields.push_back(field.record);
    }
  }
  loadedOutputsByName.insert(loadedOutputs.begin(), loadedOutputs.end());
}

void GraphWriter::writeInitializers() {
  auto writeAs = [&](Node constant, Node named) {
    writeConstantValue(constant, plan.nameOf(named.output()),
                       GraphProto::initializer, GraphProto::sparseInitializer,
                       context);
  };
  for (Node node : graph.nodesWith({Trait::Implicit, Trait::Constant})) {
    if (node.is(Trait::Input) && node.operand(0) &&
        !node.operand(0).node().is(Trait::Constant))
      context.refuse(formatText("the default of the input {} is no constant",
                                quote(node.label())));
    if (!node.is(Trait::Constant) && !isInitializer(node))
      continue;
    if (isInitializer(node) && !isAbsorbed(node))
      writeAs(node, node);
    // A default is an initializer with the name of its input.
    for (InDataAnchor use : node.output().uses())
      if (use.node().is(Trait::Input) && !isAbsorbed(use.node()))
        writeAs(node, use.node());
  }
}

bool GraphWriter::isListedAsInput(OutDataAnchor value) const {
  return context.irVersion < IrVersion::freeInitializers &&
         isInitializer(value.node()) && hasKey(value.source(), keys.input);
}

/// Writes an input or an output.
void GraphWriter::declare(Key key, StringRef name, DescribedValue described) {
  if (graph.isFunction())
    return out.bytes(key, name);
  auto [value, record] = described;
  std::optional<TensorType> type = value.editedType();
  // An intermediate value's record may say less than the op set can tell.
  if (type || (!hasKey(record, key) && !isCompleteValueInfo(messageIn(record))))
    type = value.type();
  if (graph.isMain() && record.empty() && !encodeDataType(type->element))
    context.refuse(formatText("the {} {} needs an element type that ONNX has",
                              key == keys.input ? "input" : "output",
                              quote(name)));
  writeValueInfo(out, key, name, record, type);
}

void GraphWriter::writeInputs() {
  std::vector<DescribedValue> inputs;
  for (Node input : graph.inputs())
    if (!isAbsorbed(input))
      inputs.push_back({input, hasSource(input, SourceKind::Input)
                                   ? input.source()
                                   : input.output().source()});
  if (context.irVersion < IrVersion::freeInitializers) {
    for (Node node : graph.nodesWith(Trait::Implicit))
      if (isInitializer(node) && isListedAsInput(node))
        inputs.push_back({node, node.output().source()});
    // A body's arguments go by position.
    if (graph.isMain())
      sortByRecord(inputs);
  }
  for (const DescribedValue &input : inputs)
    declare(keys.input, plan.nameOf(input.value), input);
}

void GraphWriter::writeOutputs() {
  for (unsigned index = 0; index < plan.results.size(); ++index) {
    OutDataAnchor value = plan.results[index].value;
    StringRef name = plan.nameOf(plan.results[index]);
    outputNames.insert(name);
    outputProducers.insert(value.node());

    DescribedValue described = {value, value.source()};
    if (hasSource(value.node(), SourceKind::Input))
      described.record = value.node().source();
    if (index < loadedOutputs.size() && loadedOutputs[index].first == name) {
      described.record = loadedOutputs[index].second;
    } else if (loadedOutputsByName.count(name)) {
      described.record = loadedOutputsByName.lookup(name);
    } else if (index < plan.netOutput.numOutputs()) {
      OutDataAnchor port = plan.netOutput.output(index);
      if (!port.source().empty())
        described.record = port.source();
      if (port.editedType())
        described.value = port;
    }
    declare(keys.output, name, described);
  }
}

bool GraphWriter::needsValueInfo(OutDataAnchor value) const {
  Node node = value.node();
  StringRef record = value.source();
  if (record.empty()) {
    std::optional<TensorType> type = value.editedType();
    if (!type || !encodeDataType(type->element) || node.is(Trait::Capture))
      return false;
  }
  if (node.is(Trait::NetOutput) || isAbsorbed(node) || isListedAsInput(value) ||
      plan.nameOf(value).empty())
    return false;
  if (graph.isFunction())
    return context.irVersion >= IrVersion::functionValueInfo ||
           liesIn(record, graph.source());

  // An input or an output is described twice only if the file did that.
  if (node.is(Trait::Input))
    return hasKey(record, keys.valueInfo);
  if (!outputProducers.contains(node) ||
      !outputNames.contains(plan.nameOf(value)))
    return true;
  return hasKey(record, keys.valueInfo) &&
         (!graph.isMain() || loadedOutputsByName.count(plan.nameOf(value)));
}

void GraphWriter::writeValueInfos() {
  std::vector<DescribedValue> values;
  for (Node node : graph.nodes())
    for (OutDataAnchor value : node.outputs())
      if (needsValueInfo(value))
        values.push_back({value, value.source()});
  sortByRecord(values);
  for (auto [value, record] : values)
    writeValueInfo(out, keys.valueInfo, plan.nameOf(value), record,
                   value.editedType());
}

void GraphWriter::write() {
  sortFields();
  writeNodes(graph, context);
  if (!graph.isFunction()) {
    if (!graph.name().empty())
      out.bytes(GraphProto::name, graph.name());
    else if (graph.source().empty())
      out.bytes(GraphProto::name, graph.role().empty() ? "main" : graph.role());
    writeInitializers();
  } else if (llvm::any_of(graph.inputs(),
                          [](Node input) { return bool(input.operand(0)); })) {
    context.refuse("an argument of a function cannot have a default");
  }
  writeInputs();
  writeOutputs();
  writeValueInfos();
  for (StringRef record : otherFields)
    context.tensors.keep(record);
}

void onnx::writeGraph(const Graph &graph, WriteContext &context) {
  if (context.plans.of(graph).isVerbatim)
    context.tensors.keep(graph.source());
  else
    GraphWriter(graph, context).write();
}
