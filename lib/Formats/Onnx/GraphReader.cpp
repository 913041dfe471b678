#include "Formats/Onnx/GraphReader.h"

#include "Formats/Onnx/Order.h"
#include "Formats/Onnx/Semantics.h"
#include "Formats/Onnx/ValueTable.h"
#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

/// The fields of a message that have one key.
class FieldList {
public:
  void add(const Field &field) {
    key = field.key;
    first = first ? first : field.record.begin();
    last = field.record.end();
    ++count;
  }

  uint32_t size() const { return count; }

  template <typename Visit>
  void forEach(Visit visit) const {
    for (Field field : wire::fields({first, size_t(last - first)}))
      if (field.key == key)
        visit(field);
  }

private:
  Key key = 0;
  uint32_t count = 0;
  const char *first = nullptr;
  const char *last = nullptr;
};

struct ParsedNode {
  StringRef record;
  StringRef name;
  OpName op;
  unsigned numInputs = 0;
  unsigned numOutputs = 0;
  bool holdsTensorsOrGraphs = false;
};

class GraphReader {
public:
  GraphReader(Graph &graph, StringRef message, ReadContext &context,
              unsigned depth)
      : graph(graph), context(context), depth(depth), values(graph),
        loader(graph, message, graph.isMain() ? context.decoder : nullptr) {}

  Error read();

private:
  /// Nodes are parsed a batch ahead, while the table's memory is being loaded.
  static constexpr size_t batchSize = 16;

  void sortFields();
  void readInitializer(const Field &field);
  void readInput(const Field &field);
  void parseNode(const Field &field);
  void addParsedNodes();
  void addInput(Node node, HashedName name);
  void readNested(Node node);
  void readBody(Node owner, StringRef role, StringRef message);
  void readOutputs();
  void readValueInfo();
  void pinRoots();

  void define(OutDataAnchor value, HashedName name);
  OutDataAnchor findOrCapture(HashedName name, Node reader);
  void check(Error error);
  void complain(std::string problem);

  Graph &graph;
  ReadContext &context;
  unsigned depth;
  ValueTable values;
  GraphLoader loader;

  FieldList nodes, initializers, sparseInitializers, inputs, outputs, valueInfo;
  SmallVector<ParsedNode, batchSize> parsed;
  SmallVector<HashedName, 2 * batchSize> inputNames, outputNames;
  bool expectsNames = false;
  /// The inputs that named no value at the time.
  std::vector<std::pair<InDataAnchor, HashedName>> unresolved;
  std::vector<StringRef> roots;
  std::vector<std::string> problems;
};

} // namespace

void GraphReader::complain(std::string problem) {
  constexpr size_t mostListed = 10;
  if (problems.size() <= mostListed)
    problems.push_back(problems.size() < mostListed ? std::move(problem)
                                                    : "and more problems");
}

void GraphReader::check(Error error) {
  if (error)
    complain(llvm::toString(std::move(error)));
}

/// Adds the `nameKey` of each of the fields `listKey` of `message`.
static void collectNames(StringRef message, Key listKey, Key nameKey,
                         std::vector<StringRef> &names) {
  for (Field field : wire::fields(message))
    if (field.key == listKey)
      names.push_back(wire::findBytes(field.bytes, nameKey));
}

void GraphReader::sortFields() {
  GraphKeys keys(graph);
  bool isFunction = graph.isFunction();
  for (Field field : wire::fields(graph.source())) {
    if (field.key == keys.node) {
      nodes.add(field);
    } else if (field.key == keys.valueInfo) {
      valueInfo.add(field);
    } else if (field.key == keys.input) {
      inputs.add(field);
    } else if (field.key == keys.output) {
      outputs.add(field);
    } else if (isFunction) {
      continue;
    } else if (field.key == GraphProto::initializer) {
      initializers.add(field);
    } else if (field.key == GraphProto::sparseInitializer) {
      sparseInitializers.add(field);
    } else if (field.key == GraphProto::name) {
      graph.setName(field.bytes);
    } else if (field.key == GraphProto::annotation) {
      roots.push_back(
          wire::findBytes(field.bytes, TensorAnnotation::tensorName));
      collectNames(field.bytes, TensorAnnotation::parameter, StringEntry::value,
                   roots);
    }
  }
}

void GraphReader::define(OutDataAnchor value, HashedName name) {
  loader.describeValue(value, name.text);
  if (name.text.empty())
    complain("an input or an initializer has no name");
  else if (!values.add(name, value))
    complain(formatText("the value {} is defined twice", quote(name.text)));
}

void GraphReader::readInitializer(const Field &field) {
  EncodedTensor tensor{field.bytes, field.key == GraphProto::sparseInitializer};
  HashedName name = values.hash(tensor.name());
  check(findExternalData(
      tensor.isSparse ? MessageKind::SparseTensor : MessageKind::Tensor,
      field.bytes, context.source, context.decoder->external));
  define(loader.addNode({}, implicit::initializer, field.record,
                        uint8_t(tensor.isSparse ? SourceKind::SparseTensor
                                                : SourceKind::Tensor)),
         name);
}

void GraphReader::readInput(const Field &field) {
  if (graph.isFunction())
    return define(loader.addNode({}, structural::argument),
                  values.hash(field.bytes));

  HashedName name =
      values.hash(wire::findBytes(field.bytes, ValueInfoProto::name));
  OutDataAnchor namesake = values.find(name);
  bool hasDefault = namesake && namesake.node().is(Trait::Constant);
  if (hasDefault && context.irVersion < IrVersion::freeInitializers)
    return loader.describeValue(namesake, namesake.name(), field.record);

  Node input = loader.addNode(
      {}, graph.isMain() ? implicit::input : structural::argument, field.record,
      uint8_t(SourceKind::Input));
  if (hasDefault) {
    loader.addInput(namesake);
    loader.describeValue(namesake, {});
  }
  define(input, name);
}

static bool holdsMessages(StringRef attribute) {
  bool found = false;
  for (Field field : wire::fields(attribute))
    found |= isGraphField(field) || field.key == AttributeProto::t ||
             field.key == AttributeProto::tensors ||
             field.key == AttributeProto::sparseTensor ||
             field.key == AttributeProto::sparseTensors;
  return found;
}

/// Its attributes name values of the graph.
static bool isGradient(const OpName &op) {
  return op.domain == "ai.onnx.preview.training" && op.type == "Gradient";
}

void GraphReader::parseNode(const Field &record) {
  ParsedNode &node = parsed.emplace_back();
  node.record = record.record;
  for (Field field : wire::fields(record.bytes)) {
    switch (field.key) {
    case NodeProto::input:
      inputNames.push_back(values.hash(field.bytes));
      ++node.numInputs;
      break;
    case NodeProto::output:
      outputNames.push_back(values.hash(field.bytes));
      ++node.numOutputs;
      break;
    case NodeProto::name:
      node.name = field.bytes;
      break;
    case NodeProto::opType:
      node.op.type = field.bytes;
      break;
    case NodeProto::domain:
      node.op.domain = field.bytes;
      break;
    case NodeProto::overload:
      node.op.overload = field.bytes;
      break;
    case NodeProto::attribute:
      node.holdsTensorsOrGraphs |= holdsMessages(field.bytes);
      break;
    case NodeProto::deviceConfiguration:
      collectNames(field.bytes, DeviceConfiguration::shardingSpec,
                   DeviceConfiguration::shardedTensor, roots);
      break;
    default:
      break;
    }
  }
  if (parsed.size() == batchSize)
    addParsedNodes();
}

void GraphReader::addInput(Node node, HashedName name) {
  OutDataAnchor value = name.text.empty() ? OutDataAnchor() : values.find(name);
  // A body that reads its owner's result makes a cycle, which is found later.
  if (value.node() == node)
    value = {};
  loader.addInput(value);
  if (!value && !name.text.empty())
    unresolved.emplace_back(node.input(node.numInputs() - 1), name);
}

void GraphReader::addParsedNodes() {
  const HashedName *input = inputNames.begin();
  const HashedName *output = outputNames.begin();
  llvm::SmallString<64> spelling;
  for (const ParsedNode &next : parsed) {
    if (!next.name.empty() && !std::exchange(expectsNames, true))
      loader.expectNodes(nodes.size());
    Node node = loader.addNode(next.name, next.op.spell(spelling), next.record);
    for (unsigned index = 0; index < next.numInputs; ++index)
      addInput(node, *input++);
    if (next.numOutputs != 1)
      loader.fixNumOutputs(node, next.numOutputs);
    for (unsigned index = 0; index < next.numOutputs; ++index, ++output)
      if (!output->text.empty())
        define(node.output(index), *output);

    if (next.op.type.empty())
      complain(formatText("the node {} has no op type", quote(node.label())));
    if (next.holdsTensorsOrGraphs || isGradient(next.op))
      readNested(node);
  }
  parsed.clear();
  inputNames.clear();
  outputNames.clear();
}

void GraphReader::readNested(Node node) {
  bool namesValues = isGradient(OpName::parse(node.op()));
  for (Field attribute : wire::fields(messageIn(node.source()))) {
    if (attribute.key != NodeProto::attribute)
      continue;
    StringRef name = attributeName(attribute.bytes);
    unsigned numListed = 0;
    for (Field field : wire::fields(attribute.bytes)) {
      if (field.key == AttributeProto::g)
        readBody(node, name, field.bytes);
      else if (field.key == AttributeProto::graphs)
        readBody(node, formatText("{}[{}]", name, numListed++), field.bytes);
      else if (namesValues && (field.key == AttributeProto::s ||
                               field.key == AttributeProto::strings))
        roots.push_back(field.bytes);
    }
    if (!holdsGraphs(attribute.bytes))
      check(findExternalData(MessageKind::Attribute, attribute.bytes,
                             context.source, context.decoder->external));
  }
}

void GraphReader::readBody(Node owner, StringRef role, StringRef message) {
  if (depth == maxNesting)
    return check(nestedTooDeeply());
  Graph &body = owner.addBody(role);
  if (Error error = GraphReader(body, message, context, depth + 1).read())
    return check(owner.graph().owner()
                     ? std::move(error)
                     : addContext(std::move(error), "in " + describe(body)));
  for (Node capture : body.captures()) {
    addInput(owner, values.hash(capture.output().name()));
    loader.bindCapture(capture);
  }
}

/// A body takes each name that it does not define to be its owner's concern.
/// `reader` is null for an output of the graph.
OutDataAnchor GraphReader::findOrCapture(HashedName name, Node reader) {
  if (OutDataAnchor value = values.find(name))
    return value;
  if (!graph.owner() || name.text.empty()) {
    complain(formatText("{} {}, but no value has that name",
                        reader ? describe(reader) + " reads" : "an output is",
                        quote(name.text)));
    return {};
  }
  Node capture = loader.addNode({}, structural::capture);
  define(capture, name);
  return capture;
}

void GraphReader::readOutputs() {
  if (graph.isMain() && outputs.size() == 0)
    return;
  bool isFunction = graph.isFunction();
  SmallVector<std::pair<OutDataAnchor, StringRef>> results;
  outputs.forEach([&](const Field &field) {
    StringRef name = isFunction
                         ? field.bytes
                         : wire::findBytes(field.bytes, ValueInfoProto::name);
    if (OutDataAnchor value = findOrCapture(values.hash(name), {}))
      results.emplace_back(value, isFunction ? StringRef() : field.record);
  });

  Node netOutput = loader.addNode({}, structural::netOutput);
  if (!graph.isMain())
    loader.fixNumOutputs(netOutput, unsigned(results.size()));
  for (auto [value, record] : results) {
    if (graph.isMain())
      value.node().pin(Pin::Fetch);
    else
      loader.describeValue(netOutput.output(netOutput.numInputs()),
                           value.name(), record);
    loader.addInput(value);
    if (value.source().empty() && !value.node().is(Trait::Implicit))
      loader.describeValue(value, value.name(), record);
  }
}

void GraphReader::readValueInfo() {
  SmallVector<std::pair<HashedName, StringRef>, batchSize> batch;
  auto describeBatch = [&] {
    for (auto [name, record] : batch)
      // Before IR version 4, an initializer must keep its record as an input.
      if (OutDataAnchor value = values.find(name);
          value && !hasKey(value.source(), GraphProto::input))
        loader.describeValue(value, value.name(), record);
    batch.clear();
  };
  valueInfo.forEach([&](const Field &field) {
    batch.emplace_back(
        values.hash(wire::findBytes(field.bytes, ValueInfoProto::name)),
        field.record);
    if (batch.size() == batchSize)
      describeBatch();
  });
  describeBatch();
}

void GraphReader::pinRoots() {
  auto pin = [&](StringRef name) {
    OutDataAnchor value =
        name.empty() ? OutDataAnchor() : values.find(values.hash(name));
    if (value)
      value.node().pin();
    return value.node();
  };
  llvm::for_each(roots, pin);
  if (!graph.isMain())
    return;
  llvm::for_each(context.trainingInputs, pin);
  for (StringRef name : context.trained)
    if (Node node = pin(name); node && isInitializer(node))
      node.setOp(implicit::variable);
}

Error GraphReader::read() {
  sortFields();
  values.reserve(nodes.size() + initializers.size() + inputs.size());
  for (const FieldList &list : {initializers, sparseInitializers})
    list.forEach([&](const Field &field) { readInitializer(field); });
  inputs.forEach([&](const Field &field) { readInput(field); });
  nodes.forEach([&](const Field &field) { parseNode(field); });
  addParsedNodes();

  bool isSorted = true;
  for (auto [input, name] : unresolved) {
    OutDataAnchor value = findOrCapture(name, input.node());
    input.connect(value);
    isSorted &= !value || value.node().is(Trait::Capture);
  }
  if (!isSorted)
    check(visitInOrder(graph, [](Node) {}));

  readOutputs();
  readValueInfo();
  pinRoots();
  check(loader.finish());
  return problems.empty() ? Error::success()
                          : makeError(llvm::join(problems, "\n"));
}

Error onnx::readGraph(Graph &graph, StringRef message, ReadContext &context) {
  return GraphReader(graph, message, context, 0).read();
}
