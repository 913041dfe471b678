#include "espalier/IR/Size.h"

#include "espalier/IR/Graph.h"

using namespace espalier;

GraphSize espalier::measure(const Graph &top) {
  GraphSize size;
  for (const Graph *graph : top.allGraphs()) {
    size.nodes += graph->numNodes();
    size.edges += graph->numDataEdges() + graph->numControlEdges();
    for (Node node : graph->nodesWith(Trait::Implicit)) {
      --size.nodes;
      node.forEachPredecessor([&](Node) { --size.edges; });
      for (Node successor : node.outControl())
        size.edges -= !successor.is(Trait::Implicit);
    }
  }
  return size;
}
