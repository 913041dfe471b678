#include "Formats/Onnx/Binding.h"

#include "Formats/Onnx/Attributes.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

/// The attribute of the call that `value` stands for. Empty if there is none.
static StringRef referenceIn(const Attribute &value) {
  const auto *opaque = value.getIf<OpaqueValue>();
  if (!opaque)
    return {};
  return wire::tryDecode([&] {
           return wire::findBytes(opaque->bytes, AttributeProto::reference);
         })
      .value_or(StringRef());
}

/// An attribute that does not exist() if neither gives a value, and nothing if
/// the value cannot be copied.
static std::optional<Attribute> valueFor(StringRef name, Node call,
                                         const Graph &function) {
  Attribute value = call.attr(name);
  for (Field field : wire::fields(function.source())) {
    if (value.exists() || field.key != FunctionProto::attributeDefault ||
        attributeName(field.bytes) != name)
      continue;
    value = wire::tryDecode([&] {
              return decodeExactly(field.bytes, {});
            }).value_or(Attribute());
    if (!value.exists())
      return std::nullopt;
  }
  // An empty list has lost its type, and a graph is not among the attributes.
  if (value.getIf<OpaqueValue>() || value == Attribute(AttributeList()) ||
      call.hasBodies())
    return std::nullopt;
  return value;
}

bool onnx::canBindAttributes(Node node, Node call, const Graph &function) {
  return node.is(Trait::Implicit) ||
         llvm::all_of(node.attrs(), [&](const NamedAttribute &attribute) {
           StringRef name = referenceIn(attribute.value);
           return name.empty() || valueFor(name, call, function);
         });
}

void onnx::bindAttributes(Node node, Node call, const Graph &function) {
  auto bind = [&](Node one) {
    if (one.is(Trait::Implicit))
      return;
    for (const NamedAttribute &attribute : one.attrs())
      if (StringRef name = referenceIn(attribute.value); !name.empty())
        if (std::optional<Attribute> value = valueFor(name, call, function))
          one.setAttr(attribute.name, std::move(*value));
  };
  bind(node);
  for (Graph *body : node.bodies())
    for (const Graph *graph : body->allGraphs())
      llvm::for_each(graph->nodes(), bind);
}
