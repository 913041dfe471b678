#include "Formats/Onnx/Order.h"

#include "Support/Format.h"

#include "espalier/IR/NodeSet.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

/// Each of `path` is the input by which one node reads the next.
static Error describeCycle(ArrayRef<InDataAnchor> path, Node start) {
  std::vector<std::string> names;
  for (InDataAnchor step : llvm::reverse(path)) {
    names.push_back(quote(step.node().label()));
    if (step.node() == start)
      break;
  }
  return formatError("the graph has a cycle, through {}", listSome(names));
}

Error onnx::visitInOrder(const Graph &graph, function_ref<void(Node)> visit) {
  NodeSet entered(graph);
  NodeSet visited(graph);
  SmallVector<InDataAnchor> path;
  for (Node root : graph.nodes()) {
    if (entered.insert(root))
      path.push_back(root.input(0));
    while (!path.empty()) {
      Node node = path.back().node();
      unsigned index = path.back().index();
      Node producer;
      for (; index < node.numInputs() && !producer; ++index)
        if (OutDataAnchor value = node.operand(index);
            value && !visited.contains(value.node()))
          producer = value.node();

      if (!producer) {
        visited.insert(node);
        visit(node);
        path.pop_back();
      } else if (entered.insert(producer)) {
        path.back() = node.input(index);
        path.push_back(producer.input(0));
      } else {
        return describeCycle(path, producer);
      }
    }
  }
  return Error::success();
}
