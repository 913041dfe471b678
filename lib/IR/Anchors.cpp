/// \file
/// Adding, moving and removing edges.

#include "IR/GraphImpl.h"

using namespace espalier;
using namespace espalier::detail;

static bool inSameGraph(Node a, Node b) { return &a.graph() == &b.graph(); }

InDataAnchor Node::addInput(OutDataAnchor source) const {
  assert((!source || inSameGraph(*this, source.node())) &&
         "no edge crosses graphs");
  GraphImpl &impl = GraphImpl::of(*this);
  unsigned index = numInputs() - numCaptures();
  impl.appendSlot(id());
  SlotId first = record().firstSlot;
  for (unsigned to = numInputs() - 1; to > index; --to)
    impl.moveEdge(first + (to - 1), first + to);

  if (source)
    input(index).connect(source);
  else
    impl.reportUpdate(id(), Stale::Inputs);
  return input(index);
}

void Node::removeInput(unsigned index) const {
  assert(index < numInputs() - numCaptures() && "no such input");
  GraphImpl &impl = GraphImpl::of(*this);
  input(index).disconnect();
  SlotId first = record().firstSlot;
  for (unsigned from = index + 1; from < numInputs(); ++from)
    impl.moveEdge(first + from, first + (from - 1));
  --impl.nodes[id()].numSlots;
  impl.reportUpdate(id(), Stale::Inputs);
}

EditResult Node::setNumOutputs(unsigned count) const {
  if (count == numOutputs())
    return {};
  for (unsigned index = count; index < numOutputs(); ++index)
    if (output(index).hasUses())
      return Refusal::StillRead;

  GraphImpl &impl = GraphImpl::of(*this);
  if (count > numOutputs()) {
    impl.growPorts(id(), count);
  } else {
    for (unsigned index = count; index < numOutputs(); ++index)
      if (PortId port = record().firstPort + index;
          impl.portTexts.contains(port))
        impl.portTexts[port] = {};
    if (const NodeExtra *extra = impl.findExtra(id());
        extra && extra->outputTypes.size() > count)
      impl.extra(id()).outputTypes.resize(count);
    impl.nodes[id()].numPorts = count;
  }
  impl.reportUpdate(id(), Stale::Outputs);
  return {};
}

EditResult Node::removeOutput(unsigned index) const {
  if (output(index).hasUses())
    return Refusal::StillRead;
  GraphImpl &impl = GraphImpl::of(*this);
  for (unsigned from = index + 1; from < numOutputs(); ++from) {
    for (InDataAnchor use : output(from).uses())
      use.connect(output(from - 1));
    PortId port = record().firstPort + (from - 1);
    if (impl.portTexts.contains(port))
      impl.portTexts[port] = impl.portTexts.lookup(port + 1);
  }
  if (const NodeExtra *extra = impl.findExtra(id());
      extra && index < extra->outputTypes.size()) {
    auto &types = impl.extra(id()).outputTypes;
    types.erase(types.begin() + index);
  }
  return setNumOutputs(numOutputs() - 1);
}

EditResult InDataAnchor::connect(OutDataAnchor newSource) const {
  if (newSource && !inSameGraph(owner, newSource.node()))
    return Refusal::OtherGraph;
  OutDataAnchor oldSource = source();
  if (oldSource == newSource)
    return {};

  GraphImpl &impl = GraphImpl::of(owner);
  if (oldSource) {
    impl.unlink(slotId());
    impl.reportEdgeRemoved(oldSource.node().id(), owner.id());
  }
  if (newSource) {
    impl.link(slotId(), newSource.node().id(), GraphImpl::idOf(newSource));
    impl.reportEdgeAdded(newSource.node().id(), owner.id());
  }
  return {};
}

EditResult OutDataAnchor::replaceUses(OutDataAnchor replacement) const {
  if (!replacement)
    return Refusal::NothingToForward;
  if (!inSameGraph(owner, replacement.node()))
    return Refusal::OtherGraph;
  bool fetched = owner.pins().has(Pin::Fetch);
  for (InDataAnchor use : uses())
    if (use.node() != replacement.node() &&
        !(fetched && use.node().is(Trait::NetOutput)))
      use.connect(replacement);
  return {};
}

bool InControlAnchor::contains(Node predecessor) const {
  return inSameGraph(owner, predecessor) &&
         GraphImpl::of(owner).findControl(predecessor.id(), owner.id());
}

EditResult InControlAnchor::add(Node predecessor) const {
  if (!inSameGraph(owner, predecessor))
    return Refusal::OtherGraph;
  GraphImpl &impl = GraphImpl::of(predecessor);
  if (impl.findControl(predecessor.id(), owner.id()))
    return {};
  // No runtime sees the edges of the source node.
  if (owner.is(Trait::NoControlInputs) && !predecessor.is(Trait::Source))
    return Refusal::NoControlInputs;
  impl.closeControl(impl.openControl(owner.id()), predecessor.id());
  impl.reportEdgeAdded(predecessor.id(), owner.id());
  return {};
}

static void removeAndReport(GraphImpl &impl, ControlId edge) {
  ControlRecord ends = impl.controls[edge];
  impl.removeControl(edge);
  impl.reportEdgeRemoved(ends.from, ends.to);
}

bool InControlAnchor::remove(Node predecessor) const {
  if (!inSameGraph(owner, predecessor))
    return false;
  GraphImpl &impl = GraphImpl::of(owner);
  ControlId edge = impl.findControl(predecessor.id(), owner.id());
  if (edge)
    removeAndReport(impl, edge);
  return bool(edge);
}

void InControlAnchor::clear() const {
  while (ControlId edge = owner.record().firstControlIn)
    removeAndReport(GraphImpl::of(owner), edge);
}

void OutControlAnchor::clear() const {
  while (ControlId edge = owner.record().firstControlOut)
    removeAndReport(GraphImpl::of(owner), edge);
}
