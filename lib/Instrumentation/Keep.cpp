#include "espalier/Instrumentation/Keep.h"

#include "espalier/IR/Interface.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static Error findEverywhere(Graph &top, StringRef name,
                            std::vector<Node> &found) {
  size_t before = found.size();
  std::vector<Graph *> graphs = top.allGraphs();
  for (Graph *nested : llvm::drop_begin(graphs))
    if (Node node = nested->findNode(name))
      found.push_back(node);

  Expected<Node> node = resolveNode(top, name);
  if (node)
    found.push_back(*node);
  else if (found.size() == before)
    return node.takeError();
  else
    llvm::consumeError(node.takeError());
  return Error::success();
}

Error espalier::keepNodes(Graph &graph, ArrayRef<std::string> names) {
  std::vector<Node> nodes;
  Error problems = Error::success();
  for (StringRef name : names)
    problems = llvm::joinErrors(
        std::move(problems),
        addContext(findEverywhere(graph, name, nodes), "keep"));
  if (problems)
    return problems;
  for (Node node : nodes)
    node.pin();
  return Error::success();
}
