/// \file
/// Erasing one node or many. An edge between two doomed nodes is never
/// unlinked, only counted, which is what makes erasing a whole region cheap.

#include "IR/GraphImpl.h"

#include "espalier/IR/NodeSet.h"

using namespace espalier;
using namespace espalier::detail;

template <typename IsDoomed>
static Refusal checkErasable(const GraphImpl &impl, NodeId id,
                             IsDoomed isDoomed) {
  const NodeRecord &record = impl.nodes[id];
  if (!record.pins.empty())
    return Refusal::Pinned;
  for (uint32_t index = 0; index < record.numPorts; ++index)
    for (SlotId use = impl.ports[record.firstPort + index].firstUse; use;
         use = impl.slots[use].uses.next)
      if (!isDoomed(impl.slots[use].consumer))
        return Refusal::StillRead;
  return Refusal::None;
}

template <typename IsDoomed>
static void release(GraphImpl &impl, NodeId id, IsDoomed isDoomed) {
  NodeRecord &record = impl.nodes[id];
  auto reportLoss = [&](NodeId from) {
    impl.notify(&GraphListener::edgeRemoved, impl.handle(from),
                impl.handle(id));
  };

  for (uint32_t index = 0; index < record.numSlots; ++index) {
    SlotId slot = record.firstSlot + index;
    NodeId producer = impl.slots[slot].producer;
    if (!producer)
      continue;
    --impl.numDataEdges;
    impl.count(&MutationCounts::edgesRemoved);
    if (!isDoomed(producer)) {
      impl.usesOf(impl.slots[slot].port).remove(slot);
      reportLoss(producer);
    }
  }

  for (ControlId edge = record.firstControlIn; edge;
       edge = impl.controls[edge].ins.next) {
    --impl.numControlEdges;
    impl.count(&MutationCounts::edgesRemoved);
    if (NodeId from = impl.controls[edge].from; !isDoomed(from)) {
      impl.controlOutsOf(from).remove(edge);
      reportLoss(from);
    }
  }

  for (ControlId edge = record.firstControlOut; edge;
       edge = impl.controls[edge].outs.next) {
    if (NodeId to = impl.controls[edge].to; !isDoomed(to)) {
      --impl.numControlEdges;
      impl.controlInsOf(to).remove(edge);
      impl.reportEdgeRemoved(id, to);
    }
  }

  if (record.flags.has(NodeFlag::HasBodies))
    impl.dropBodies(id);
  impl.markErased(id);
  impl.count(&MutationCounts::nodesErased);
}

EditResult Node::erase() const {
  GraphImpl &impl = GraphImpl::of(*this);
  auto isDoomed = [&](NodeId other) { return other == id(); };
  EditResult result = checkErasable(impl, id(), isDoomed);
  if (result && impl.isTentative(id())) {
    impl.dropTentative(id());
  } else if (result) {
    impl.notify(&GraphListener::nodeErasing, *this);
    release(impl, id(), isDoomed);
  }
  return result;
}

EditResult Graph::erase(const NodeSet &doomed) {
  GraphImpl &impl = GraphImpl::of(*this);
  auto isDoomed = [&](NodeId id) { return doomed.contains(id); };
  EditResult result;
  doomed.forEach(*this, [&](Node node) {
    if (result)
      result = checkErasable(impl, node.id(), isDoomed);
  });
  if (!result)
    return result;

  if (!impl.listeners.empty())
    doomed.forEach(*this, [&](Node node) {
      impl.notify(&GraphListener::nodeErasing, node);
    });
  doomed.forEach(*this, [&](Node node) { release(impl, node.id(), isDoomed); });
  return result;
}
