#include "IR/GraphImpl.h"

#include "llvm/Support/MathExtras.h"

using namespace espalier;
using namespace espalier::detail;

void GraphImpl::reportUpdate(NodeId id, StaleParts parts) {
  nodes[id].stale.add(parts);
  if (isTentative(id))
    return;
  count(&MutationCounts::updates);
  notify(&GraphListener::nodeUpdated, handle(id));
}

void GraphImpl::reportEdgeAdded(NodeId from, NodeId to) {
  nodes[to].stale.add(Stale::Inputs);
  if (isTentative(to))
    return;
  count(&MutationCounts::edgesAdded);
  notify(&GraphListener::edgeAdded, handle(from), handle(to));
}

void GraphImpl::reportEdgeRemoved(NodeId from, NodeId to) {
  nodes[to].stale.add(Stale::Inputs);
  if (isTentative(to))
    return;
  count(&MutationCounts::edgesRemoved);
  notify(&GraphListener::edgeRemoved, handle(from), handle(to));
}

void GraphImpl::introduce(NodeId id) {
  if (nameOf(id).empty() && !opSet->semantics().namesValues()) {
    // TensorFlow keeps names that start with an underscore for itself.
    StringRef stem = ops[nodes[id].op].name.ltrim('_');
    assignName(id, save(graph->uniqueName(stem.empty() ? "node" : stem)));
  }
  count(&MutationCounts::nodesAdded);
  notify(&GraphListener::nodeAdded, handle(id));
}

StringRef GraphImpl::save(StringRef text) {
  if (text.empty())
    return {};
  if (arenas.empty() || arenas.back().use_count() > 1)
    arenas.push_back(std::make_shared<llvm::BumpPtrAllocator>());
  return text.copy(*arenas.back());
}

OpId GraphImpl::internOp(StringRef op) {
  OpId known = opIndex.insert(uint32_t(hashBytes(op)), ops.nextId(),
                              [&](OpId id) { return ops[id].name == op; });
  return known ? known : ops.push({save(op), opSet->traits(op)});
}

NodeId GraphImpl::appendNode(OpId op, NodeText text) {
  NodeRecord record;
  record.op = op;
  record.firstSlot = slots.nextId();
  record.numPorts = ops[op].traits.has(Trait::NoOutputs) ? 0 : 1;
  record.firstPort = ports.append(record.numPorts);
  texts.push(text);
  ++numNodes;
  ++ops[op].numNodes;
  NodeId id = nodes.push(record);
  noteIfLandmark(id);
  return id;
}

void GraphImpl::noteIfLandmark(NodeId id) {
  NodeRecord &record = nodes[id];
  bool isLandmark =
      !record.pins.empty() || ops[record.op].traits.has(landmarkTraits);
  if (isLandmark && !record.flags.has(NodeFlag::Landmark)) {
    record.flags.add(NodeFlag::Landmark);
    landmarks.push_back(id);
  }
}

void GraphImpl::markErased(NodeId id) {
  if (findExtra(id))
    extra(id) = {};
  nodes[id].flags = NodeFlag::Erased;
  --numNodes;
  --ops[nodes[id].op].numNodes;
}

void GraphImpl::assignName(NodeId id, StringRef newName) {
  texts[id].name = newName.data();
  texts[id].nameSize = uint32_t(newName.size());
  if (newName.empty())
    return;
  // Reusing the entry of a former bearer keeps the probe sequence short.
  auto hash = uint32_t(hashBytes(newName));
  nameIndex.assign(hash, id, [&](NodeId other) {
    return other == id || nodes[other].flags.has(NodeFlag::Erased) ||
           uint32_t(hashBytes(nameOf(other))) != hash;
  });
}

NodeExtra &GraphImpl::extra(NodeId id) {
  Id<NodeExtra> &index = extraIds.getOrCreate(id);
  if (!index) {
    index = Id<NodeExtra>(uint32_t(extras.size()));
    extras.emplace_back();
  }
  return extras[index.index()];
}

void GraphImpl::moveEdge(SlotId from, SlotId to) {
  SlotRecord edge = slots[from];
  if (!edge.producer)
    return;
  unlink(from);
  link(to, edge.producer, edge.port);
}

static uint32_t padded(uint32_t count) {
  return uint32_t(llvm::PowerOf2Ceil(count));
}

SlotId GraphImpl::appendSlot(NodeId id) {
  NodeRecord &record = nodes[id];
  uint32_t count = record.numSlots++;
  SlotRecord unconnected{id, {}, {}, {}};
  if (record.flags.has(NodeFlag::PaddedSlots)) {
    if (count < padded(count))
      return record.firstSlot + count;
  } else if (record.firstSlot + count == slots.nextId()) {
    return slots.push(unconnected);
  }

  SlotId old = std::exchange(record.firstSlot,
                             slots.append(padded(count + 1), unconnected));
  record.flags.add(NodeFlag::PaddedSlots);
  for (uint32_t index = 0; index < count; ++index)
    moveEdge(old + index, record.firstSlot + index);
  return record.firstSlot + count;
}

void GraphImpl::growPorts(NodeId id, uint32_t count) {
  NodeRecord &record = nodes[id];
  uint32_t oldCount = std::exchange(record.numPorts, count);
  if (record.flags.has(NodeFlag::PaddedPorts)) {
    if (count <= padded(oldCount))
      return;
  } else if (record.firstPort + oldCount == ports.nextId()) {
    ports.append(count - oldCount);
    return;
  }

  PortId old = std::exchange(record.firstPort, ports.append(padded(count)));
  record.flags.add(NodeFlag::PaddedPorts);
  for (uint32_t index = 0; index < oldCount; ++index) {
    PortId port = record.firstPort + index;
    ports[port] = ports[old + index];
    for (SlotId use = ports[port].firstUse; use; use = slots[use].uses.next)
      slots[use].port = port;
    if (portTexts.contains(old + index)) {
      PortText text = portTexts[old + index];
      portTexts.getOrCreate(port) = text;
    }
  }
}

ControlId GraphImpl::findControl(NodeId from, NodeId to) {
  // Nearly always one end has few edges, so try both lists in step.
  constexpr unsigned shortList = 16;
  if (!nodes[to].flags.has(NodeFlag::IndexedControls)) {
    ControlId out = nodes[from].firstControlOut;
    ControlId in = nodes[to].firstControlIn;
    for (unsigned step = 0; step < shortList; ++step) {
      if (!out || !in)
        return {};
      if (controls[out].to == to)
        return out;
      if (controls[in].from == from)
        return in;
      out = controls[out].outs.next;
      in = controls[in].ins.next;
    }

    nodes[to].flags.add(NodeFlag::IndexedControls);
    for (in = nodes[to].firstControlIn; in; in = controls[in].ins.next)
      if (NodeId source = controls[in].from)
        controlIndex[{source.index(), to.index()}] = in;
  }
  return controlIndex.lookup({from.index(), to.index()});
}

ControlId GraphImpl::openControl(NodeId to) {
  ControlId edge = freeControls;
  if (edge)
    freeControls = controls[edge].outs.next;
  else
    edge = controls.push({});
  controls[edge] = {NodeId(), to, {}, {}};
  controlInsOf(to).append(edge);
  return edge;
}

void GraphImpl::closeControl(ControlId edge, NodeId from) {
  NodeId to = controls[edge].to;
  controls[edge].from = from;
  controlOutsOf(from).append(edge);
  ++numControlEdges;
  if (nodes[to].flags.has(NodeFlag::IndexedControls))
    controlIndex[{from.index(), to.index()}] = edge;
}

void GraphImpl::removeControl(ControlId edge) {
  NodeId from = controls[edge].from;
  NodeId to = controls[edge].to;
  controlInsOf(to).remove(edge);
  if (from) {
    controlOutsOf(from).remove(edge);
    --numControlEdges;
    if (nodes[to].flags.has(NodeFlag::IndexedControls))
      controlIndex.erase({from.index(), to.index()});
  }
  controls[edge].outs.next = std::exchange(freeControls, edge);
}
