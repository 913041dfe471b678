#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/OpTable.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

namespace {

class NodeDefWriter {
public:
  NodeDefWriter(wire::Writer &out, InputSpeller spellInput)
      : out(out), spellInput(spellInput) {}

  /// Writes the fields of a node that is new or has changed.
  void write(Node node, StaleParts stale);

private:
  void writeInputs(Node node);
  void keepFields(StringRef source, StaleParts stale,
                  ArrayRef<NamedAttribute> edits);

  wire::Writer &out;
  InputSpeller spellInput;
  std::string text;
};

} // namespace

void tensorflow::spellGraphInput(OutDataAnchor value, std::string &text) {
  text += value.node().name();
  if (value.index() != 0)
    text += formatText(":{}", value.index());
}

bool tensorflow::hasKnownPosition(OutDataAnchor value) {
  Node producer = value.node();
  return value.name().empty() || outputArguments(producer) ||
         producer.graph().findFunction(producer.op());
}

/// The attributes that differ from the source, with `_class` among them if it
/// names nodes that are gone.
static std::vector<NamedAttribute> attributeEdits(Node node) {
  std::vector<NamedAttribute> edits = node.editedAttrs().vec();
  auto groups = node.attr(colocationAttribute).as<AttributeList>();
  if (!groups || node.graph().revision() == 0)
    return edits;
  size_t gone = std::erase_if(*groups, [&](const Attribute &group) {
    const auto *text = group.getIf<std::string>();
    StringRef name = text ? StringRef(*text) : StringRef();
    return name.consume_front("loc:@") && !node.graph().findNode(name);
  });
  if (gone == 0)
    return edits;
  std::erase_if(edits, [](const NamedAttribute &edit) {
    return edit.name == colocationAttribute;
  });
  edits.push_back({colocationAttribute.str(),
                   groups->empty() ? Attribute() : std::move(*groups)});
  return edits;
}

void NodeDefWriter::writeInputs(Node node) {
  for (OutDataAnchor operand : node.operands()) {
    text.clear();
    spellInput(operand, text);
    out.bytes(NodeDef::input, text);
  }
  for (Node predecessor : node.inControl()) {
    if (predecessor.is(Trait::Source))
      continue;
    text = "^";
    text += predecessor.name();
    out.bytes(NodeDef::input, text);
  }
}

void NodeDefWriter::keepFields(StringRef source, StaleParts stale,
                               ArrayRef<NamedAttribute> edits) {
  for (Field field : wire::fields(source)) {
    bool replaced = field.key == NodeDef::name || field.key == NodeDef::op;
    if (field.key == NodeDef::input)
      replaced = stale.has(Stale::Inputs);
    else if (field.key == NodeDef::device)
      replaced = stale.has(Stale::Device);
    else if (field.key == NodeDef::attr)
      replaced = llvm::any_of(edits, [&](const NamedAttribute &edit) {
        return edit.name == attributeName(field.bytes);
      });
    if (!replaced)
      out.keep(field.record);
  }
}

void NodeDefWriter::write(Node node, StaleParts stale) {
  bool isNew = node.source().empty();
  if (isNew)
    stale.add({Stale::Inputs, Stale::Attributes, Stale::Device});
  std::vector<NamedAttribute> edits;
  if (stale.has(Stale::Attributes))
    edits = attributeEdits(node);

  out.bytes(NodeDef::name, node.name());
  out.bytes(NodeDef::op, node.op());
  if (stale.has(Stale::Inputs))
    writeInputs(node);
  if (stale.has(Stale::Device) && !node.device().empty())
    out.bytes(NodeDef::device, node.device());
  if (!isNew)
    keepFields(wire::firstField(node.source()).bytes, stale, edits);
  for (const NamedAttribute &edit : edits)
    if (edit.value.exists())
      encodeAttribute(out, NodeDef::attr, edit);
}

static Error checkWritable(Node node) {
  if (node.hasBodies())
    return formatError("{} has a body, but TensorFlow has only functions",
                       describe(node));
  for (InDataAnchor input : node.inputs()) {
    OutDataAnchor value = input.source();
    if (!value)
      return formatError("input {} of {} is not connected", input.index(),
                         describe(node));
    if (node.graph().isMain() && !hasKnownPosition(value))
      return formatError("the position of the output {} of {} is not known, so "
                         "only a function can read it",
                         quote(value.name()), describe(value.node()));
  }
  for (const NamedAttribute &edit : node.editedAttrs())
    if (const auto *tensor = edit.value.getIf<Tensor>();
        tensor && !tensor->hasPayload())
      return formatError("the attribute {} of {} is a tensor without values",
                         quote(edit.name), describe(node));
  return Error::success();
}

Error tensorflow::writeNodeDefs(wire::Writer &out, Key key, const Graph &graph,
                                InputSpeller spellInput, StaleParts redone) {
  NodeDefWriter writer(out, spellInput);
  for (Node node : graph.nodes()) {
    StringRef source = node.source();
    StaleParts stale = node.staleParts() | redone;
    stale.remove(Stale::Outputs);
    if (!source.empty() && stale.empty()) {
      out.keepAs(key, source);
    } else if (!source.empty() || !node.is(Trait::Implicit)) {
      if (Error error = checkWritable(node))
        return error;
      out.message(key, [&] { writer.write(node, stale); });
    }
  }
  return Error::success();
}
