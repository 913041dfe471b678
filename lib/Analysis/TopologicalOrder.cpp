#include "espalier/Analysis/TopologicalOrder.h"

using namespace espalier;

TopologicalOrder::TopologicalOrder(const Graph &graph)
    : graph(&graph), ranks(graph) {
  NodeSet opened(graph);
  SmallVector<NodeId, 32> stack;
  for (Node start : graph.nodes()) {
    stack.push_back(start.id());
    while (!stack.empty()) {
      Node node = graph.node(stack.back());
      size_t height = stack.size();
      if (opened.insert(node))
        node.forEachPredecessor([&](Node input) {
          if (!opened.contains(input) && !input.is(Trait::NextIteration))
            stack.push_back(input.id());
        });
      if (stack.size() > height) {
        std::reverse(stack.begin() + height, stack.end());
        continue;
      }
      stack.pop_back();
      if (uint32_t &rank = ranks[node]; rank == 0)
        rank = order.push(node.id()).index() + 1;
    }
  }
}
