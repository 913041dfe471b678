/// \file
/// A node's identity and attributes.

#include "espalier/IR/Node.h"

#include "IR/GraphImpl.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

/// Files spell an edge with the name of its source.
static void reportRenaming(Node node, StaleParts parts) {
  GraphImpl &impl = GraphImpl::of(node);
  node.forEachSuccessor([&](Node successor) {
    impl.nodes[successor.id()].stale.add(Stale::Inputs);
  });
  impl.reportUpdate(node.id(), parts);
}

/// The decoder for `node`, or null if there is nothing to decode.
static const SourceDecoder *decoderOf(Node node) {
  return node.source().empty() ? nullptr
                               : GraphImpl::of(node).model->decoder.get();
}

EditResult Node::setName(StringRef newName) const {
  if (newName == name())
    return {};
  if (isPinned())
    return Refusal::Pinned;
  if (newName.empty() ? !graph().semantics().namesValues()
                      : bool(graph().findNode(newName)))
    return Refusal::NameTaken;
  GraphImpl &impl = GraphImpl::of(*this);
  impl.assignName(id(), impl.save(newName));
  reportRenaming(*this, Stale::Name);
  return {};
}

std::string Node::label() const {
  if (!name().empty())
    return name().str();
  for (OutDataAnchor value : outputs())
    if (!value.name().empty())
      return value.name().str();
  return formatText("%{}", id().index());
}

std::string espalier::describeNode(StringRef label, StringRef op) {
  std::string quoted = quote(op);
  return formatText("{} ({})", quote(label),
                    StringRef(quoted).drop_front().drop_back());
}

std::string espalier::describe(Node node) {
  return describeNode(node.label(), node.op());
}

void Node::setOp(StringRef newOp) const {
  if (newOp == op())
    return;
  GraphImpl &impl = GraphImpl::of(*this);
  --impl.ops[opId()].numNodes;
  impl.nodes[id()].op = impl.internOp(newOp);
  ++impl.ops[opId()].numNodes;
  impl.noteIfLandmark(id());
  impl.reportUpdate(id(), Stale::Op);
}

OpTraits Node::refinedTraits() const {
  if (traits().empty() || is(Trait::Contextual))
    return graph().semantics().refineTraits(*this);
  return traits();
}

StringRef Node::device() const {
  const NodeExtra *extra = GraphImpl::of(*this).findExtra(id());
  if (extra && extra->device)
    return *extra->device;
  const SourceDecoder *decoder = decoderOf(*this);
  return decoder ? decoder->device(*this) : StringRef();
}

void Node::setDevice(StringRef newDevice) const {
  if (newDevice == device())
    return;
  GraphImpl &impl = GraphImpl::of(*this);
  impl.extra(id()).device = impl.save(newDevice);
  impl.reportUpdate(id(), Stale::Device);
}

static void setPins(Node node, Pins pins) {
  GraphImpl &impl = GraphImpl::of(node);
  if (std::exchange(impl.nodes[node.id()].pins, pins) == pins)
    return;
  impl.noteIfLandmark(node.id());
  impl.reportUpdate(node.id(), {});
}

void Node::pin(Pins reasons) const { setPins(*this, pins() | reasons); }

void Node::unpin(Pins reasons) const {
  Pins rest = pins();
  rest.remove(reasons);
  setPins(*this, rest);
}

/// Moves all of an identity but the node's own name.
static void moveValueName(OutDataAnchor from, OutDataAnchor to) {
  GraphImpl &impl = GraphImpl::of(to.node());
  if (std::optional<TensorType> type = from.editedType())
    to.setType(std::move(*type));
  if (impl.portTexts.contains(GraphImpl::idOf(from))) {
    PortText text = std::exchange(impl.portTexts[GraphImpl::idOf(from)], {});
    impl.portTexts.getOrCreate(GraphImpl::idOf(to)) = text;
  }
}

static void moveValuesAndPins(Node from, Node to) {
  for (auto [theirs, ours] : llvm::zip(from.outputs(), to.outputs()))
    moveValueName(theirs, ours);
  setPins(to, from.pins());
  setPins(from, {});
}

EditResult Node::takeIdentityOf(Node other) const {
  if (other.storage != storage)
    return Refusal::OtherGraph;
  if (other == *this)
    return {};
  if (isPinned())
    return Refusal::Pinned;

  GraphImpl &impl = GraphImpl::of(*this);
  StringRef taken = other.name();
  bool needsName = !graph().semantics().namesValues();
  impl.assignName(other.id(),
                  needsName ? impl.save(graph().uniqueName(taken)) : "");
  impl.assignName(id(), taken);
  moveValuesAndPins(other, *this);
  for (Node renamed : {*this, other})
    reportRenaming(renamed, {Stale::Name, Stale::Outputs});
  return {};
}

EditResult Node::supersede(Node other) const {
  if (other.storage != storage)
    return Refusal::OtherGraph;
  if (other == *this)
    return {};
  if (isPinned())
    return Refusal::Pinned;
  if (other.hasUses())
    return Refusal::StillRead;

  // Both bear the name while listeners hear of the erasure.
  GraphImpl &impl = GraphImpl::of(*this);
  StringRef taken = other.name();
  impl.nameIndex.prefetch(uint32_t(hashBytes(taken)));
  impl.texts[id()].name = taken.data();
  impl.texts[id()].nameSize = uint32_t(taken.size());
  moveValuesAndPins(other, *this);
  other.erase();
  impl.assignName(id(), taken);
  reportRenaming(*this, {Stale::Name, Stale::Outputs});
  return {};
}

template <typename Attrs>
static auto lowerBound(Attrs &attrs, StringRef name) {
  return llvm::partition_point(
      attrs, [&](const NamedAttribute &attr) { return attr.name < name; });
}

static void assign(std::vector<NamedAttribute> &attrs, StringRef name,
                   Attribute value) {
  auto at = lowerBound(attrs, name);
  if (at != attrs.end() && at->name == name)
    at->value = std::move(value);
  else
    attrs.insert(at, {name.str(), std::move(value)});
}

ArrayRef<NamedAttribute> Node::editedAttrs() const {
  const NodeExtra *extra = GraphImpl::of(*this).findExtra(id());
  if (!extra)
    return {};
  return extra->attrs;
}

Attribute Node::attr(StringRef name) const {
  ArrayRef<NamedAttribute> edited = editedAttrs();
  if (const auto *at = lowerBound(edited, name);
      at != edited.end() && at->name == name)
    return at->value;
  const SourceDecoder *decoder = decoderOf(*this);
  return decoder ? decoder->attribute(*this, name) : Attribute();
}

std::vector<NamedAttribute> Node::attrs() const {
  std::vector<NamedAttribute> all;
  if (const SourceDecoder *decoder = decoderOf(*this))
    for (NamedAttribute &attr : decoder->attributes(*this))
      assign(all, attr.name, std::move(attr.value));
  for (const NamedAttribute &attr : editedAttrs())
    assign(all, attr.name, attr.value);
  llvm::erase_if(
      all, [](const NamedAttribute &attr) { return !attr.value.exists(); });
  return all;
}

void Node::setAttr(StringRef name, Attribute value) const {
  if (attr(name) == value)
    return;
  GraphImpl &impl = GraphImpl::of(*this);
  assign(impl.extra(id()).attrs, name, std::move(value));
  impl.reportUpdate(id(), Stale::Attributes);
}

static std::optional<StringRef> untouchedSettings(Node node) {
  const SourceDecoder *decoder = decoderOf(node);
  if (!decoder || !node.editedAttrs().empty() ||
      node.staleParts().has(Stale::Device))
    return std::nullopt;
  return decoder->settings(node);
}

bool Node::hasSettingsOf(Node other) const {
  if (std::optional<StringRef> own = untouchedSettings(*this);
      own && own == untouchedSettings(other))
    return true;
  auto significant = [](Node node) {
    std::vector<NamedAttribute> all = node.attrs();
    llvm::erase_if(all, [&](const NamedAttribute &attr) {
      return node.graph().semantics().isAnnotation(node, attr.name);
    });
    return all;
  };
  return device() == other.device() && significant(*this) == significant(other);
}

std::optional<Tensor> Node::constantValue() const {
  std::optional<Tensor> value = is(Trait::Constant) && !mayBeFed()
                                    ? graph().semantics().constantValue(*this)
                                    : std::nullopt;
  if (value && !value->hasPayload())
    value.reset();
  return value;
}

void OutDataAnchor::setName(StringRef newName) const {
  if (newName == name())
    return;
  GraphImpl &impl = GraphImpl::of(owner);
  impl.portTexts.getOrCreate(portId()).name = impl.save(newName);
  reportRenaming(owner, Stale::Outputs);
}

void OutDataAnchor::takeNameOf(OutDataAnchor other) const {
  moveValueName(other, *this);
  for (Node renamed : {owner, other.owner})
    reportRenaming(renamed, Stale::Outputs);
}

std::string OutDataAnchor::label() const {
  if (owner.graph().semantics().namesValues() && !name().empty())
    return name().str();
  return port == 0 ? owner.label() : formatText("{}:{}", owner.label(), port);
}

std::optional<TensorType> OutDataAnchor::editedType() const {
  const NodeExtra *extra = GraphImpl::of(owner).findExtra(owner.id());
  if (!extra || port >= extra->outputTypes.size())
    return std::nullopt;
  return extra->outputTypes[port];
}

std::optional<TensorType> OutDataAnchor::declaredType() const {
  if (std::optional<TensorType> edited = editedType())
    return edited;
  const SourceDecoder *decoder = GraphImpl::of(owner).model->decoder.get();
  if (!decoder || (source().empty() && owner.source().empty()))
    return std::nullopt;
  return decoder->type(*this);
}

void OutDataAnchor::setType(TensorType type) const {
  if (declaredType() == type)
    return;
  GraphImpl &impl = GraphImpl::of(owner);
  auto &types = impl.extra(owner.id()).outputTypes;
  types.resize(std::max<size_t>(types.size(), port + 1));
  types[port] = std::move(type);
  impl.reportUpdate(owner.id(), Stale::Outputs);
}

TensorType OutDataAnchor::type() const {
  TensorType known = declaredType().value_or(TensorType());
  if (known.element != ElementType::Unknown && known.shape.hasRank())
    return known;
  TensorType inferred = owner.graph().semantics().inferType(*this);
  if (known.element == ElementType::Unknown)
    known.element = inferred.element;
  if (!known.shape.hasRank())
    known.shape = std::move(inferred.shape);
  return known;
}
