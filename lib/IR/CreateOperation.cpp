/// \file
/// Makes a node through its op set's mappings.

#include "IR/ParsedMappings.h"

#include "espalier/IR/Graph.h"
#include "espalier/IR/Numbers.h"
#include "espalier/IR/Operation.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

namespace {

/// A node that is yet to be added.
class NodeRecipe {
public:
  NodeRecipe(Graph &graph, const ParsedMapping &mapping,
             ArrayRef<Operand> operands)
      : graph(graph), mapping(mapping), operands(operands) {}

  bool fits() const;
  Node create(unsigned numOutputs);

private:
  using Role = MappingWord::Role;

  bool placeOperands();
  bool placeInput(size_t position, const Operand &operand);
  bool addDerivedAttributes(unsigned numOutputs);

  Graph &graph;
  const ParsedMapping &mapping;
  ArrayRef<Operand> operands;
  SmallVector<OutDataAnchor> inputs;
  /// By operand; null for an attribute.
  SmallVector<OutDataAnchor> values;
  std::vector<NamedAttribute> attributes;
  size_t numVariadic = 0;
};

} // namespace

bool NodeRecipe::fits() const {
  for (size_t index = 0; index < operands.size(); ++index) {
    const Operand &operand = operands[index];
    if (index >= mapping.operands.size())
      return llvm::none_of(operands.drop_front(index),
                           std::mem_fn(&Operand::isPresent));
    const MappingWord &word = mapping.operands[index];
    if (word.role == Role::Inputs)
      return true;
    if (operand.isPresent() && word.role != Role::Input &&
        (operand.value() ||
         (word.role == Role::Literal && operand.literal() != word.value)))
      return false;
  }
  return true;
}

static std::optional<Tensor> tensorFor(const Attribute &literal,
                                       ElementType indexType) {
  std::optional<Tensor> tensor = toTensor(literal);
  if (!tensor || literal.getIf<Tensor>() ||
      tensor->elementType() != ElementType::Int64)
    return tensor;
  std::vector<int64_t> numbers = *readIntegers(*tensor);
  if (!llvm::all_of(numbers, [&](int64_t n) { return fitsIn(indexType, n); }))
    return std::nullopt;
  return makeIntegers({indexType, tensor->shape()}, numbers);
}

bool NodeRecipe::placeInput(size_t position, const Operand &operand) {
  OutDataAnchor value = operand.value();
  const OpSemantics &semantics = graph.semantics();
  if (std::optional<Tensor> tensor =
          tensorFor(operand.literal(), semantics.indexType()))
    value = semantics.createConstant(graph, *tensor, {});
  values.back() = value;
  if (value) {
    inputs.resize(std::max(inputs.size(), position + 1));
    inputs[position] = value;
  }
  return value || !operand.isPresent();
}

bool NodeRecipe::placeOperands() {
  for (size_t index = 0; index < operands.size(); ++index) {
    values.emplace_back();
    size_t wordIndex = std::min(index, mapping.operands.size() - 1);
    const MappingWord &word = mapping.operands[wordIndex];
    const Operand &operand = operands[index];
    if (word.role == Role::Input || word.role == Role::Inputs) {
      size_t position = size_t(word.index) + index - wordIndex;
      if (word.index < 0)
        position = operands.size() - size_t(-word.index);
      numVariadic += word.role == Role::Inputs;
      if (!placeInput(position, operand))
        return false;
    } else if (word.role == Role::Attribute && operand.isPresent()) {
      Attribute value = operand.literal();
      if (word.value.getIf<bool>() && value.getIf<int64_t>())
        value = *value.getIf<int64_t>() != 0;
      if (value != word.value)
        attributes.push_back({word.name.str(), std::move(value)});
    }
  }
  return true;
}

bool NodeRecipe::addDerivedAttributes(unsigned numOutputs) {
  for (const MappingWord &word : mapping.others) {
    Attribute value;
    if (word.role == Role::Required) {
      value = word.value;
    } else if (word.role == Role::NumInputs) {
      value = numVariadic;
    } else if (word.role == Role::NumOutputs) {
      value = numOutputs;
    } else if (word.role == Role::TypeOf) {
      auto index = size_t(word.index);
      if (index >= values.size() || !values[index])
        return false;
      value = values[index].type().element;
      if (value == ElementType::Unknown)
        return false;
    }
    if (value.exists())
      attributes.push_back({word.name.str(), std::move(value)});
  }
  return true;
}

Node NodeRecipe::create(unsigned numOutputs) {
  if (!placeOperands() || !addDerivedAttributes(numOutputs))
    return {};
  Node node =
      graph.addNode(StringRef(mapping.source.ops).split(' ').first, inputs);
  node.setNumOutputs(numOutputs);
  for (NamedAttribute &attribute : attributes)
    node.setAttr(attribute.name, std::move(attribute.value));
  return node;
}

static auto creatingMappings(const Graph &graph, OpKind kind) {
  ArrayRef<const ParsedMapping *> all;
  if (const ParsedMappings *table = graph.opSet().mappings().parsed())
    all = table->creating[size_t(kind)];
  return llvm::make_filter_range(all, [&graph](const ParsedMapping *mapping) {
    return mapping->holdsFor(graph.opSet().version());
  });
}

bool espalier::canCreateOperation(const Graph &graph, OpKind kind) {
  return !creatingMappings(graph, kind).empty();
}

Node espalier::createOperation(Graph &graph, OpKind kind,
                               ArrayRef<Operand> operands,
                               unsigned numOutputs) {
  auto isNull = [](const Operand &operand) {
    return operand.isPresent() && !operand.value() &&
           !operand.literal().exists();
  };
  if (llvm::any_of(operands, isNull))
    return {};
  for (const ParsedMapping *mapping : creatingMappings(graph, kind))
    if (NodeRecipe recipe(graph, *mapping, operands); recipe.fits())
      return recipe.create(numOutputs);
  return {};
}
