#include "espalier/Analysis/Reachability.h"

#include "Analysis/NodeLists.h"
#include "Support/Format.h"

using namespace espalier;

void espalier::markDependencies(ArrayRef<Node> roots, NodeSet &reached) {
  walkBackwards(
      roots, reached, [](Node) { return true; },
      [](OutDataAnchor) { return true; });
}

Expected<Reachability> Reachability::compute(Graph &graph, AnalysisManager &) {
  Reachability result(graph);
  markDependencies(graph.netOutputs(), result.live);
  markDependencies(graph.pinnedNodes(), result.live);
  return result;
}

/// The nodes of the model's file that are live, or that are not.
static std::vector<Node> select(const Graph &graph, const NodeSet &live,
                                bool wanted) {
  std::vector<Node> nodes;
  for (Node node : graph.nodes())
    if (live.contains(node) == wanted && !node.is(Trait::Implicit))
      nodes.push_back(node);
  return nodes;
}

void Reachability::print(raw_ostream &os) const {
  std::vector<Node> dead = select(*graph, live, false);
  os << formatText("{} live, {} dead\n",
                   counted(select(*graph, live, true).size(), "node"),
                   dead.size());
  for (Node node : dead)
    os << "  " << describe(node) << '\n';
}

void Reachability::printJson(raw_ostream &os) const {
  os << "{\"live\": ";
  printJsonLabels(os, select(*graph, live, true));
  os << ", \"dead\": ";
  printJsonLabels(os, select(*graph, live, false));
  os << "}\n";
}
