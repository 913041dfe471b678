#include "espalier/IR/Draft.h"

#include "IR/GraphImpl.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

void GraphImpl::dropTentative(NodeId id) {
  NodeRecord &record = nodes[id];
  for (uint32_t index = 0; index < record.numSlots; ++index)
    if (SlotId slot = record.firstSlot + index; slots[slot].producer)
      unlink(slot);
  while (record.firstControlIn)
    removeControl(record.firstControlIn);
  handle(id).outControl().clear();
  bodies.erase(id);
  markErased(id);
}

Draft::Draft(Graph &graph) : graph(graph), first(graph.nodeIdLimit()) {
  GraphImpl &impl = GraphImpl::of(graph);
  assert(!impl.firstTentative && "the graph has a draft already");
  impl.firstTentative = first;
}

void Draft::sweep() {
  uint32_t count = graph.nodeIdLimit() - first.index();
  SmallVector<bool, 16> used(count);
  SmallVector<NodeId, 8> pending;
  auto markUsed = [&](Node node) {
    if (contains(node) && !std::exchange(used[node.id() - first], true))
      pending.push_back(node.id());
  };

  for (Node node : kept)
    if (!node.isErased())
      markUsed(node);
  for (uint32_t index = 0; index < count; ++index) {
    Node node = graph.node(first + index);
    if (used[index] || node.isErased())
      continue;
    bool needed = node.isPinned();
    node.forEachSuccessor([&](Node next) { needed |= !contains(next); });
    if (needed)
      markUsed(node);
  }
  while (!pending.empty())
    graph.node(pending.pop_back_val()).forEachPredecessor(markUsed);

  for (uint32_t index = 0; index < count; ++index)
    if (!used[index] && !graph.node(first + index).isErased())
      GraphImpl::of(graph).dropTentative(first + index);
}

/// Not inline, since most drafts are empty.
LLVM_ATTRIBUTE_NOINLINE static void introduceFrom(GraphImpl &impl,
                                                  NodeId first) {
  for (NodeId id = first; id != impl.nodes.nextId(); id = id + 1) {
    Node node = impl.handle(id);
    if (node.isErased())
      continue;
    impl.introduce(id);
    node.forEachPredecessor(
        [&](Node source) { impl.reportEdgeAdded(source.id(), id); });
  }
}

Draft::~Draft() {
  GraphImpl &impl = GraphImpl::of(graph);
  dropUnused();
  impl.firstTentative = {};
  if (first != impl.nodes.nextId())
    introduceFrom(impl, first);
}
