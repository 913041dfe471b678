#include "Pass/Worklist.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

Worklist::Worklist(Graph &graph, ArrayRef<Pass *> nodePasses)
    : graph(graph), passes(nodePasses), queued(graph), revisited(graph) {
  assert(passes.size() <= maxPasses && "too many passes for one walk");
  classifyNewOps();
  for (auto [op, mask] : llvm::zip(graph.ops(), masks))
    if (op.numNodes > 0 && mask != 0)
      sweepEnd = graph.nodeIdLimit();
  graph.addListener(*this);
}

Worklist::~Worklist() { graph.removeListener(*this); }

void Worklist::classifyNewOps() {
  for (const OpInfo &op : graph.ops().drop_front(masks.size())) {
    PassMask mask = 0;
    for (size_t index = 0; index < passes.size(); ++index)
      mask |= PassMask(passes[index]->asNodePass()->appliesTo(op)) << index;
    masks.push_back(mask);
  }
}

void Worklist::enqueue(Node node) {
  queued.insert(node);
  (revisited.insert(node) ? soon : late).push_back(node.id());
}

void Worklist::nodeUpdated(Node node) {
  push(node);
  if (updated.insert(node))
    updatedOrder.push_back(node.id());
}

void Worklist::edgeAdded(Node from, Node to) {
  push(from);
  push(to);
}

Node Worklist::popQueued() {
  for (;;) {
    if (soon.empty())
      for (NodeId id : std::exchange(updatedOrder, {})) {
        Node node = graph.node(id);
        updated.erase(node);
        if (!node.isErased())
          node.forEachSuccessor([&](Node reader) { push(reader); });
      }
    std::deque<NodeId> &queue = soon.empty() ? late : soon;
    if (queue.empty())
      return {};
    Node node = graph.node(queue.front());
    queue.pop_front();
    queued.erase(node);
    if (!node.isErased())
      return node;
  }
}
