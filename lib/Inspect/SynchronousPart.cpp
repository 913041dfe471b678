#include "espalier/Inspect/SynchronousPart.h"

#include "Inspect/Types.h"
#include "Inspect/Walks.h"

#include "espalier/Analysis/Reachability.h"

using namespace espalier;
using namespace espalier::inspect;

namespace {

/// Finds the fewest nodes that lie on every path of data edges from the sources
/// to the sinks, by pushing one unit of flow through each node at most.
class NodeCut {
public:
  NodeCut(const Graph &graph, ArrayRef<Node> sources, const NodeSet &sinks)
      : graph(graph), sources(sources), sinks(sinks), supplier(graph) {}

  /// Of such cuts, the nearest to the sources. Nothing if it is too wide.
  std::optional<std::vector<Node>> find();

private:
  /// Flow comes to a node's entry, and leaves from its exit.
  struct Step {
    NodeId node;
    bool isExit;
    uint32_t from;
  };
  static constexpr uint32_t noStep = UINT32_MAX;

  bool pushFlow();
  void commit(uint32_t last);

  const Graph &graph;
  ArrayRef<Node> sources;
  const NodeSet &sinks;
  /// Where the flow through a node comes from. A source supplies itself.
  NodeMap<NodeId> supplier;
  /// Those of the last search.
  std::vector<Step> steps;
  NodeSet entries;
  NodeSet exits;
};

} // namespace

bool NodeCut::pushFlow() {
  steps.clear();
  entries = exits = NodeSet(graph);
  auto reach = [&](Node node, bool isExit, uint32_t from) {
    if ((isExit ? exits : entries).insert(node))
      steps.push_back({node.id(), isExit, from});
  };
  for (Node source : sources)
    reach(source, false, noStep);

  for (uint32_t index = 0; index < steps.size(); ++index) {
    Node node = graph.node(steps[index].node);
    NodeId current = supplier.lookup(node);
    if (steps[index].isExit) {
      forEachReader(node, [&](Node reader) { reach(reader, false, index); });
      if (current)
        reach(node, false, index);
    } else if (sinks.contains(node)) {
      commit(steps[index].from);
      return true;
    } else if (current != node.id()) {
      // A busy node can take the flow if its supplier finds another way.
      reach(current ? graph.node(current) : node, true, index);
    }
  }
  return false;
}

void NodeCut::commit(uint32_t last) {
  for (uint32_t index = last; index != noStep; index = steps[index].from) {
    auto [node, isExit, from] = steps[index];
    if (isExit)
      continue;
    NodeId &slot = supplier[graph.node(node)];
    if (from == noStep)
      slot = node;
    else
      slot = steps[from].node == node ? NodeId() : steps[from].node;
  }
}

std::optional<std::vector<Node>> NodeCut::find() {
  constexpr unsigned widest = 32;
  for (unsigned width = 0; pushFlow(); ++width)
    if (width == widest)
      return std::nullopt;
  std::vector<Node> cut;
  entries.forEach(graph, [&](Node node) {
    if (!exits.contains(node))
      cut.push_back(node);
  });
  return cut;
}

static bool isLayer(StringRef op) {
  return op.contains("Conv") || op.contains("MatMul") || op == "Einsum";
}

static Node findHeaviest(ArrayRef<Node> layers) {
  std::pair<Node, uint64_t> heaviest = {layers.front(), 0};
  for (Node layer : layers)
    for (OutDataAnchor operand : layer.operands())
      if (operand && operand.node().is(Trait::Constant))
        if (uint64_t size = sizeInBytes(typeOfWeight(operand.node()));
            size > heaviest.second)
          heaviest = {layer, size};
  return heaviest.first;
}

/// The live nodes that come after an asynchronous node which comes after a
/// layer, and not before the heaviest one.
static NodeSet findTail(const Graph &graph, ArrayRef<Node> layers,
                        const NodeSet &live) {
  NodeSet head(graph);
  markDependencies(findHeaviest(layers), head);
  auto isLive = [&](Node node) { return live.contains(node); };
  std::vector<Node> seeds;
  descendants(graph, layers, Along::AllEdges, isLive)
      .forEach(graph, [&](Node node) {
        if (node.is(asynchronous) && !head.contains(node))
          seeds.push_back(node);
      });
  return descendants(graph, seeds, Along::AllEdges, isLive);
}

static void addReadOutputs(Node node, std::vector<OutDataAnchor> &values) {
  llvm::copy_if(node.outputs(), std::back_inserter(values),
                [](OutDataAnchor value) { return value.hasUses(); });
}

static std::vector<OutDataAnchor>
chooseFetches(const Graph &graph, ArrayRef<Node> layers, const NodeSet &live) {
  std::vector<OutDataAnchor> fetches;
  NodeSet tail = findTail(graph, layers, live);
  if (tail.empty()) {
    for (Node outputs : graph.netOutputs())
      llvm::copy_if(outputs.operands(), std::back_inserter(fetches),
                    [](OutDataAnchor value) {
                      return value && !value.node().is(asynchronous);
                    });
    return fetches;
  }

  std::vector<Node> sources;
  auto addSource = [&](Node node) {
    if (!tail.contains(node))
      sources.push_back(node);
  };
  for (Node layer : layers) {
    addSource(layer);
    forEachReader(layer, [&](Node reader) {
      if (reader.op() == "BiasAdd")
        addSource(reader);
    });
  }
  for (Node outputs : graph.netOutputs())
    tail.insert(outputs);
  if (auto cut = NodeCut(graph, sources, tail).find())
    for (Node node : *cut)
      addReadOutputs(node, fetches);
  return fetches;
}

/// Adds the feeds that free the fetches from all asynchronous nodes. Returns
/// whether there are such feeds.
static bool chooseFeeds(const Graph &graph, SynchronousPart &part) {
  std::vector<Node> roots;
  for (OutDataAnchor fetch : part.fetches)
    roots.push_back(fetch.node());
  // No feed stands for a control edge, so the node that waits is fed.
  auto mustBeFed = [](Node node) {
    return node.is(asynchronous) ||
           llvm::any_of(node.inControl(),
                        [](Node before) { return before.is(asynchronous); });
  };
  bool isFree = llvm::none_of(roots, mustBeFed);
  NodeSet needed(graph);
  walkBackwards(
      roots, needed,
      [&](Node node) {
        isFree &= !mustBeFed(node);
        part.numLayers += isLayer(node.op());
        return true;
      },
      [&](OutDataAnchor value) {
        if (!mustBeFed(value.node()))
          return true;
        part.feeds.push_back(value);
        return false;
      });
  llvm::sort(part.feeds, [](OutDataAnchor a, OutDataAnchor b) {
    return std::pair(a.node().id(), a.index()) <
           std::pair(b.node().id(), b.index());
  });
  part.feeds.erase(std::unique(part.feeds.begin(), part.feeds.end()),
                   part.feeds.end());
  return isFree;
}

std::optional<SynchronousPart>
espalier::findSynchronousPart(const Graph &graph, const NodeSet &live,
                              const FrameAnalysis &frames) {
  std::vector<Node> layers = OpFilter(graph, [](const OpInfo &op) {
                               return isLayer(op.name);
                             }).nodes();
  llvm::erase_if(layers, [&](Node node) { return !live.contains(node); });
  SynchronousPart part;
  part.numAllLayers = layers.size();
  llvm::erase_if(layers, [&](Node node) { return bool(frames.frameOf(node)); });
  if (layers.empty())
    return std::nullopt;

  part.fetches = chooseFetches(graph, layers, live);
  if (!chooseFeeds(graph, part) || part.numLayers == 0)
    return std::nullopt;
  return part;
}
