/// \file
/// What TensorFlow's functional ops allow, and the attributes that describe
/// their inputs and outputs.

#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/Semantics.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;

/// The lanes of a While that are the user's, before those for its gradient.
static constexpr llvm::StringLiteral originalOutputs = "_num_original_outputs";

std::optional<CallSite> Semantics::describeCall(Node node) const {
  std::optional<CallSite> site = OpSemantics::describeCall(node);
  // The gradient of a loaded loop looks for its counter and its limit here.
  if (site && site->kind == CallSite::Kind::Loop)
    site->fixedLanes = node.attr(originalOutputs).exists() ? 2 : 1;
  return site;
}

/// Whether the attribute asks for a call to be run or derived as a unit.
static bool keepsCallWhole(const NamedAttribute &attribute) {
  StringRef name = attribute.name;
  if (name == "_noinline" || name == "_XlaMustCompile" || name == "_XlaCompile")
    return attribute.value != Attribute(false);
  if (name == "executor_type")
    return attribute.value != Attribute("");
  return name == "api_implements" || name == "_implements" ||
         name == "_tpu_replicate" || name == "_xla_compile_id";
}

static bool allowsInlining(StringRef functionDef) {
  return llvm::none_of(wire::fields(functionDef), [](const wire::Field &field) {
    return field.key == FunctionDef::attr &&
           keepsCallWhole({attributeName(field.bytes).str(),
                           decodeAttribute(
                               wire::findBytes(field.bytes, MapEntry::value))});
  });
}

bool Semantics::canInline(Node call, const Graph &callee) const {
  if (llvm::any_of(call.attrs(), keepsCallWhole) ||
      !wire::tryDecode([&] {
         return allowsInlining(callee.source());
       }).value_or(false))
    return false;
  auto isOpaque = [](const NamedAttribute &attribute) {
    return attribute.value.getIf<OpaqueValue>() != nullptr;
  };
  return llvm::none_of(callee.nodes(), [&](Node node) {
    // A Placeholder would become an input of the caller.
    if (node.is(Trait::Input))
      return !node.is(Trait::Implicit);
    // An opaque value may be a placeholder for an attribute of the call, and a
    // resource may be known by the name of the node that creates it.
    return llvm::any_of(node.attrs(), isOpaque) ||
           node.attr("shared_name").exists() ||
           (call.graph().isMain() &&
            llvm::any_of(node.outputs(), [](OutDataAnchor value) {
              return value.hasUses() && !hasKnownPosition(value);
            }));
  });
}

/// A colocation names nodes of the function, which mean others, or none, here.
void Semantics::adaptInlined(Node copy, Node, const Graph &) const {
  copy.removeAttr(colocationAttribute);
}

bool Semantics::canRemoveAnchors(Node node) const {
  return !node.is(Trait::Call) || node.attr("Tin").exists();
}

/// Drops the items at `indices`, less `offset`, from a list attribute.
static void removeItems(Node node, StringRef name, ArrayRef<unsigned> indices,
                        unsigned offset = 0) {
  std::optional<AttributeList> list = node.attr(name).as<AttributeList>();
  if (!list)
    return;
  AttributeList kept;
  for (unsigned index = 0; index < list->size(); ++index)
    if (!std::binary_search(indices.begin(), indices.end(), index + offset))
      kept.push_back(std::move((*list)[index]));
  node.setAttr(name, std::move(kept));
}

static int64_t countBelow(ArrayRef<unsigned> indices, int64_t limit) {
  return llvm::lower_bound(indices, limit) - indices.begin();
}

void Semantics::willRemoveAnchors(Node node, ArrayRef<unsigned> inputs,
                                  ArrayRef<unsigned> outputs) const {
  if (node.is(Trait::Merge))
    return node.setAttr("N", node.numInputs() - inputs.size());

  removeItems(node, "Tin", inputs, node.is(Trait::If) ? 1 : 0);
  for (StringRef name : {"Tout", "output_shapes", "_output_shapes"})
    removeItems(node, name, outputs);
  if (node.is(Trait::Loop))
    removeItems(node, "T", outputs);
  if (auto count = node.attr(originalOutputs).as<int64_t>())
    node.setAttr(originalOutputs, *count - countBelow(outputs, *count));

  constexpr llvm::StringLiteral readOnly = "_read_only_resource_inputs";
  if (auto indices = node.attr(readOnly).asInts()) {
    llvm::erase_if(*indices, [&](int64_t index) {
      return std::binary_search(inputs.begin(), inputs.end(), index);
    });
    for (int64_t &index : *indices)
      index -= countBelow(inputs, index);
    node.setAttr(readOnly, Attribute::ints(*indices));
  }
}
