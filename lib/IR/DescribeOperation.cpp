/// \file
/// Reads a node through its op set's mappings.

#include "IR/ParsedMappings.h"

#include "espalier/IR/Graph.h"
#include "espalier/IR/Operation.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

static ArrayRef<const ParsedMapping *> mappingsOf(Node node) {
  const ParsedMappings *table = node.graph().opSet().mappings().parsed();
  if (!table)
    return {};
  auto found = table->byOp.find(node.op());
  if (found == table->byOp.end())
    return {};
  return found->second;
}

static const Attribute *lookUp(ArrayRef<NamedAttribute> attributes,
                               StringRef name) {
  for (const NamedAttribute &attribute : attributes)
    if (attribute.name == name)
      return &attribute.value;
  return nullptr;
}

static bool namesAttribute(const ParsedMapping &mapping, StringRef name) {
  auto isNamed = [&](const MappingWord &word) { return word.name == name; };
  return llvm::any_of(mapping.operands, isNamed) ||
         llvm::any_of(mapping.others, isNamed);
}

static bool coversAttributes(const ParsedMapping &mapping, Node node,
                             ArrayRef<NamedAttribute> attributes) {
  for (const MappingWord &word : mapping.others) {
    bool isRequired = word.role == MappingWord::Role::Required;
    if (!isRequired && word.role != MappingWord::Role::Default)
      continue;
    const Attribute *given = lookUp(attributes, word.name);
    if (given ? *given != word.value : isRequired)
      return false;
  }
  return mapping.allowsAnything ||
         llvm::all_of(attributes, [&](const NamedAttribute &attribute) {
           return attribute.value.getIf<ElementType>() ||
                  namesAttribute(mapping, attribute.name) ||
                  node.graph().semantics().isAnnotation(node, attribute.name);
         });
}

static std::optional<Operation> apply(const ParsedMapping &mapping, Node node,
                                      ArrayRef<NamedAttribute> attributes) {
  Operation operation{mapping.source.kind, {}, mapping.source.rules.get()};
  SmallVectorImpl<Operand> &operands = operation.operands;
  operands.reserve(mapping.operands.size());
  auto numInputs = int(node.numInputs());
  int unread = 0;
  for (OutDataAnchor value : node.operands())
    unread += bool(value);
  auto addInput = [&](int index) {
    OutDataAnchor value = node.operand(unsigned(index));
    operands.push_back(value ? Operand(value) : Operand());
    unread -= bool(value);
  };

  for (const MappingWord &word : mapping.operands) {
    if (word.role == MappingWord::Role::Input) {
      addInput(word.index < 0 ? numInputs + word.index : word.index);
    } else if (word.role == MappingWord::Role::Inputs) {
      for (int index = word.index; index < numInputs - int(mapping.numTrailing);
           ++index)
        addInput(index);
    } else {
      const Attribute *given =
          word.name.empty() ? nullptr : lookUp(attributes, word.name);
      if (given && given->getIf<OpaqueValue>())
        return std::nullopt;
      operands.emplace_back(given ? *given : word.value);
    }
  }
  if (unread > 0 && !mapping.allowsAnything)
    return std::nullopt;
  return operation;
}

std::optional<Operation> espalier::describeOperation(Node node) {
  ArrayRef<const ParsedMapping *> mappings = mappingsOf(node);
  if (mappings.empty() || node.mayBeFed() || node.traits().empty())
    return std::nullopt;
  std::vector<NamedAttribute> attributes = node.attrs();
  for (const ParsedMapping *mapping : mappings)
    if (mapping->holdsFor(node.graph().opSet().version()) &&
        coversAttributes(*mapping, node, attributes))
      return apply(*mapping, node, attributes);
  return std::nullopt;
}

bool espalier::mayHaveKind(Node node, function_ref<bool(OpKind)> accepts) {
  return llvm::any_of(mappingsOf(node), [&](const ParsedMapping *mapping) {
    return accepts(mapping->source.kind);
  });
}

bool espalier::hasKind(Node node, OpKind kind) {
  if (!mayHaveKind(node, [&](OpKind other) { return other == kind; }))
    return false;
  std::optional<Operation> operation = describeOperation(node);
  return operation && operation->kind == kind;
}
