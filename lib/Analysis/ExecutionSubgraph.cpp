#include "espalier/Analysis/ExecutionSubgraph.h"

#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static void sortByCreation(std::vector<Node> &nodes) {
  llvm::sort(nodes, [](Node a, Node b) { return a.id() < b.id(); });
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

/// The graph's own outputs, as if the user had named them.
static void addDeclaredOutputs(const Graph &graph,
                               ResolvedInterface &interface) {
  for (Node outputs : graph.netOutputs()) {
    for (OutDataAnchor value : outputs.operands())
      if (value)
        interface.fetches.push_back({{}, value.node(), value.index(), {}});
    // Such an edge from an input only keeps the input.
    for (Node target : outputs.inControl())
      if (!target.is({Trait::Input, Trait::Source}))
        interface.targets.push_back(target);
  }
}

Expected<ExecutionSubgraph>
ExecutionSubgraph::compute(const Graph &graph, const Interface &interface) {
  Expected<ResolvedInterface> resolved = resolve(graph, interface);
  if (!resolved)
    return resolved.takeError();
  if (!interface.choosesOutputs()) {
    if (Error error = requireOutputs(graph))
      return error;
    addDeclaredOutputs(graph, *resolved);
  }

  ExecutionSubgraph result(graph);
  for (const NamedTensor &feed : resolved->feeds)
    result.fed.insert(feed.node);
  for (const NamedTensor &fetch : resolved->fetches) {
    result.fetches.emplace_back(fetch.node, fetch.port);
    result.roots.push_back(fetch.node);
  }
  llvm::append_range(result.roots, resolved->targets);

  NodeSet seen(graph);
  walkBackwards(
      result.roots, seen, [&](Node node) { return result.enter(node); },
      [](OutDataAnchor) { return true; });
  result.tracePaths();
  for (auto *nodes : {&result.readersOfDynamic, &result.unfed, &result.async})
    sortByCreation(*nodes);
  return result;
}

bool ExecutionSubgraph::enter(Node node) {
  if (node.is(Trait::Source))
    return false;

  // TF.js refuses a node of its list even if it is fed. Others matter only if
  // they run.
  bool isListed =
      node.is(asynchronous) && !node.is(Trait::UnlistedAsynchronous);
  if (isListed || (node.is(asynchronous) && !fed.contains(node)))
    async.push_back(node);
  if (isListed && !dynamic) {
    dynamic = node;
    node.forEachSuccessor([&](Node successor) {
      if (used.contains(successor))
        readersOfDynamic.push_back(successor);
    });
  }

  used.insert(node);
  if (stopsWalk(node))
    return false;
  if (node.is(Trait::Input) && !node.operand(0))
    unfed.push_back(node);
  return true;
}

/// Breadth first, and along data edges before any control edge.
void ExecutionSubgraph::tracePaths() {
  NodeSet reached(*graph);
  std::vector<NodeId> queue;
  auto reach = [&](Node node, NodeId from) {
    if (!reached.insert(node))
      return;
    reader[node] = from;
    if (!stopsWalk(node))
      queue.push_back(node.id());
  };
  for (Node root : roots)
    reach(root, {});

  // NOLINTBEGIN(modernize-loop-convert): the queue grows.
  for (size_t next = 0; next < queue.size(); ++next)
    for (Node node = graph->node(queue[next]);
         OutDataAnchor operand : node.operands())
      if (operand)
        reach(operand.node(), node.id());
  flowsToOutput = reached;
  for (size_t next = 0; next < queue.size(); ++next) {
    Node node = graph->node(queue[next]);
    node.forEachPredecessor([&](Node before) { reach(before, node.id()); });
  }
  // NOLINTEND(modernize-loop-convert)
}

std::vector<Node> ExecutionSubgraph::missingInputs() const {
  std::vector<Node> missing;
  llvm::copy_if(unfed, std::back_inserter(missing), [](Node input) {
    return llvm::all_of(input.inControl(),
                        [](Node other) { return other.is(Trait::Source); });
  });
  return missing;
}

std::vector<Node> ExecutionSubgraph::pathToOutput(Node node) const {
  std::vector<Node> path = {node};
  while (NodeId next = reader.lookup(path.back()))
    path.push_back(graph->node(next));
  return path;
}

/// The asynchronous nodes, and those right behind them that no feed can stand
/// for: the outputs, and the nodes that others wait for.
NodeSet ExecutionSubgraph::findUnfeedable() const {
  NodeSet mustRun(*graph);
  for (Node root : roots)
    mustRun.insert(root);
  used.forEach(*graph, [&](Node node) {
    if (!stopsWalk(node))
      for (Node predecessor : node.inControl())
        mustRun.insert(predecessor);
  });

  NodeSet unfeedable(*graph);
  std::vector<Node> pending = async;
  for (Node node : async)
    unfeedable.insert(node);
  while (!pending.empty()) {
    Node node = pending.back();
    pending.pop_back();
    node.forEachSuccessor([&](Node successor) {
      if (mustRun.contains(successor) && !stopsWalk(successor) &&
          unfeedable.insert(successor))
        pending.push_back(successor);
    });
  }
  return unfeedable;
}

ExecutionSubgraph::Detour ExecutionSubgraph::findDetour() const {
  NodeSet unfeedable = findUnfeedable();
  Detour detour;
  llvm::copy_if(roots, std::back_inserter(detour.unavoidable),
                [&](Node root) { return unfeedable.contains(root); });
  sortByCreation(detour.unavoidable);
  if (!detour.unavoidable.empty())
    return detour;

  auto needsFeed = [&](Node node) {
    if (stopsWalk(node))
      return fed.contains(node);
    bool needed = node.is(Trait::Input) && !node.operand(0);
    node.forEachPredecessor(
        [&](Node predecessor) { needed |= unfeedable.contains(predecessor); });
    return needed;
  };
  NodeSet reached(*graph);
  NodeSet toFeed(*graph);
  std::vector<OutDataAnchor> read = fetches;
  walkBackwards(
      roots, reached,
      [&](Node node) {
        if (!needsFeed(node))
          return !stopsWalk(node);
        toFeed.insert(node);
        return false;
      },
      [&](OutDataAnchor value) {
        read.push_back(value);
        return true;
      });

  // Every output that is read, and the first of a node that is only waited for.
  NodeSet unread = toFeed;
  for (OutDataAnchor value : read)
    if (toFeed.contains(value.node())) {
      detour.feeds.push_back(value);
      unread.erase(value.node());
    }
  unread.forEach(*graph, [&](Node node) { detour.feeds.emplace_back(node); });
  llvm::sort(detour.feeds, [](OutDataAnchor a, OutDataAnchor b) {
    return std::pair(a.node().id(), a.index()) <
           std::pair(b.node().id(), b.index());
  });
  detour.feeds.erase(std::unique(detour.feeds.begin(), detour.feeds.end()),
                     detour.feeds.end());
  return detour;
}
