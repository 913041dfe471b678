#include "espalier/Analysis/Reachability.h"

#include "Analysis/NodeLists.h"
#include "IR/GraphImpl.h"
#include "Support/Format.h"

using namespace espalier;

template <typename IdT, typename Record>
static void prefetchBefore(const DenseArray<IdT, Record> &records, IdT id) {
  constexpr uint32_t distance = 2048 / sizeof(Record);
  if (records.contains(id) && id.index() >= distance)
    __builtin_prefetch(records.begin() + (id.index() - distance));
}

void espalier::markDependencies(ArrayRef<Node> roots, NodeSet &reached) {
  if (roots.empty())
    return;
  // The walk mostly runs back through the file, too unevenly for the processor
  // to foresee.
  const detail::GraphImpl &impl = detail::GraphImpl::of(roots.front());
  auto prefetch = [&](Node node) {
    const detail::NodeRecord &record = impl.nodes[node.id()];
    prefetchBefore(impl.nodes, node.id());
    prefetchBefore(impl.slots, record.firstSlot);
    prefetchBefore(impl.controls, record.firstControlIn);
    return true;
  };
  walkBackwards(roots, reached, prefetch, [](OutDataAnchor) { return true; });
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
