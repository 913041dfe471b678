/// \file
/// The search for what keeps a node alive.

#include "Inspect/Walks.h"

#include "espalier/Analysis/Calls.h"
#include "espalier/Inspect/Why.h"

using namespace espalier;
using namespace espalier::inspect;

namespace {

/// Breadth first, from a node to those that need it.
class ChainSearch {
public:
  std::optional<Chain> run(Node start);

private:
  struct Visit {
    Node node;
    uint32_t from;
    Chain::Need need;
  };

  void expand(uint32_t index);
  Chain chainTo(uint32_t index, Chain::Root root) const;

  std::vector<Visit> visits;
  llvm::DenseMap<const Graph *, NodeSet> seen;
  std::optional<CallGraph> calls;
};

} // namespace

/// Whether `node` stays for as long as its graph does.
static bool anchorsItsGraph(Node node) {
  return node.isPinned() || node.is(Trait::NetOutput) ||
         (node.is(Trait::Input) && !node.graph().isMain());
}

/// Why `node` stays whatever other nodes do, if it does.
static std::optional<Chain::Root> rootReasonOf(Node node) {
  const Graph &graph = node.graph();
  if (!graph.isMain())
    return graph.isExported() && anchorsItsGraph(node)
               ? std::optional(Chain::Root::Exported)
               : std::nullopt;

  bool isOutput = node.is(Trait::NetOutput);
  if (node.pins().has(Pin::Fetch))
    forEachReader(
        node, [&](Node reader) { isOutput |= reader.is(Trait::NetOutput); });
  if (isOutput)
    return Chain::Root::Output;
  if (node.pins().has(Pin::Fetch))
    return graph.netOutputs().empty() ? Chain::Root::Output
                                      : Chain::Root::Target;
  if (node.isPinned())
    return node.pins().has(Pin::Feed) ? Chain::Root::Input
                                      : Chain::Root::Pinned;
  return std::nullopt;
}

void ChainSearch::expand(uint32_t index) {
  Node node = visits[index].node;
  Graph &graph = node.graph();
  NodeSet *seenThere = &seen[&graph];
  auto reach = [&](Node next, Chain::Need need) {
    if (seenThere->insert(next))
      visits.push_back({next, index, need});
  };
  forEachReader(node, [&](Node next) { reach(next, Chain::Need::Reads); });
  for (Node next : node.outControl())
    // Such an edge only keeps an input that nothing needs.
    if (!next.is(Trait::Sink) &&
        !(node.is(Trait::Input) && next.is(Trait::NetOutput)))
      reach(next, Chain::Need::WaitsFor);
  if (graph.isMain() || !anchorsItsGraph(node))
    return;

  Node owner = graph.owner();
  if (!owner && !calls)
    calls.emplace(graph.mainGraph());
  for (Node user : owner ? ArrayRef<Node>(owner) : calls->referencesTo(graph)) {
    seenThere = &seen[&user.graph()];
    reach(user, owner ? Chain::Need::Owns : Chain::Need::Calls);
  }
}

Chain ChainSearch::chainTo(uint32_t index, Chain::Root root) const {
  Chain chain{{}, root};
  for (; index != 0; index = visits[index].from)
    chain.links.push_back({visits[index].node, visits[index].need});
  chain.links.push_back({visits.front().node});
  std::reverse(chain.links.begin(), chain.links.end());
  return chain;
}

std::optional<Chain> ChainSearch::run(Node start) {
  visits.reserve(start.graph().numNodes());
  seen[&start.graph()].insert(start);
  visits.push_back({start, 0, Chain::Need::None});
  std::optional<uint32_t> firstInput;
  for (uint32_t index = 0; index < visits.size(); ++index) {
    Node node = visits[index].node;
    if (std::optional<Chain::Root> root = rootReasonOf(node))
      return chainTo(index, *root);
    if (!firstInput && node.is(Trait::Input) && node.graph().isMain() &&
        visits[index].need != Chain::Need::WaitsFor)
      firstInput = index;
    expand(index);
  }
  if (firstInput)
    return chainTo(*firstInput, Chain::Root::Input);
  return std::nullopt;
}

std::optional<Chain> espalier::findChain(Node node) {
  return ChainSearch().run(node);
}
