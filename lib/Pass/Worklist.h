/// \file
/// The order in which node passes see nodes.

#ifndef ESPALIER_LIB_PASS_WORKLIST_H
#define ESPALIER_LIB_PASS_WORKLIST_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/Pass.h"

#include <deque>

namespace espalier::detail {

/// Sweeps a graph in node order, then hands out the nodes that edits touched.
/// Skips the nodes to which no pass applies.
class Worklist final : GraphListener {
public:
  /// Bit K stands for pass K.
  using PassMask = uint64_t;
  static constexpr size_t maxPasses = 64;

  Worklist(Graph &graph, ArrayRef<Pass *> nodePasses);
  Worklist(const Worklist &) = delete;
  Worklist &operator=(const Worklist &) = delete;
  ~Worklist() override;

  /// Null when there is nothing left.
  Node pop() {
    while (swept != sweepEnd)
      if (Node node = graph.node(NodeId(swept++));
          !node.isErased() && passesFor(node))
        return node;
    return popQueued();
  }

  PassMask passesFor(Node node) {
    if (node.opId().index() >= masks.size())
      classifyNewOps();
    return masks[node.opId().index()];
  }

  /// How much of the sweep is done, from 0 to 1.
  double progress() const { return sweepEnd ? double(swept) / sweepEnd : 1; }

private:
  LLVM_ATTRIBUTE_NOINLINE void classifyNewOps();
  Node popQueued();
  /// Most reports are about nodes that need no visit, so this part is inline.
  void push(Node node) {
    uint32_t index = node.id().index();
    bool awaitsSweep = index >= swept && index < sweepEnd;
    if (!awaitsSweep && !queued.contains(node) && passesFor(node))
      enqueue(node);
  }
  LLVM_ATTRIBUTE_NOINLINE void enqueue(Node node);

  void nodeAdded(Node node) override { push(node); }
  void nodeUpdated(Node node) override;
  void edgeAdded(Node from, Node to) override;
  void edgeRemoved(Node from, Node to) override { edgeAdded(from, to); }

  Graph &graph;
  ArrayRef<Pass *> passes;
  std::vector<PassMask> masks;
  uint32_t swept = 0;
  uint32_t sweepEnd = 0;

  NodeSet queued;
  NodeSet revisited;
  std::deque<NodeId> soon;
  /// Nodes that were revisited before. They wait until `soon` is empty, so that
  /// a hub is not visited again for each step of a cascade around it.
  std::deque<NodeId> late;

  /// Nodes whose readers have yet to be queued, for the same reason.
  NodeSet updated;
  std::vector<NodeId> updatedOrder;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_WORKLIST_H
