#include "Inspect/Pairing.h"

#include "llvm/ADT/StringMap.h"

using namespace espalier;
using namespace espalier::inspect;

static std::string nameOfFirstValue(Node node) {
  if (!node.is(Trait::NetOutput))
    for (OutDataAnchor value : node.outputs())
      if (!value.name().empty())
        return value.name().str();
  return {};
}

/// For a node without any name: its op, and what it stands for or belongs to.
static std::string describeAnonymous(Node node) {
  if (!node.name().empty() || !nameOfFirstValue(node).empty())
    return {};
  std::string key = node.op().str() + " ";
  while (node.is(Trait::Capture)) {
    InDataAnchor outer = node.capturedInput();
    if (!outer || !outer.source())
      return key;
    if (!outer.source().name().empty())
      return key + outer.source().name().str();
    node = outer.source().node();
  }
  if (node.numOutputs() > 0 && node.output().hasUses())
    key += nameOfFirstValue((*node.output().uses().begin()).node());
  return key;
}

Pairing::Pairing(const Graph &before, const Graph &after)
    : first(before), second(after), forward(before), backward(after) {
  bool namesValues =
      first.semantics().namesValues() || second.semantics().namesValues();
  if (namesValues)
    pairByKey(nameOfFirstValue);
  pairByName();
  if (namesValues)
    pairByKey(describeAnonymous);
}

void Pairing::pair(Node before, Node after) {
  forward[before] = after.id();
  backward[after] = before.id();
  ++numPairs;
}

void Pairing::pairByName() {
  // A name that the other graph lacks always costs a lookup, so this goes
  // through the smaller graph.
  bool isForward = first.numNodes() <= second.numNodes();
  const Graph &smaller = isForward ? first : second;
  const Graph &larger = isForward ? second : first;
  const NodeMap<NodeId> &ofSmaller = isForward ? forward : backward;
  const NodeMap<NodeId> &ofLarger = isForward ? backward : forward;

  // The order is mostly the same, and a guess is cheaper than a lookup.
  uint32_t guess = 0;
  for (Node node : smaller.nodes()) {
    if (ofSmaller.lookup(node) || node.name().empty())
      continue;
    Node other =
        guess < larger.nodeIdLimit() ? larger.node(NodeId(guess)) : Node();
    if (!other || other.isErased() || other.name() != node.name())
      other = larger.findNode(node.name());
    if (other && !ofLarger.lookup(other)) {
      pair(isForward ? node : other, isForward ? other : node);
      guess = other.id().index() + 1;
    }
  }
}

void Pairing::pairByKey(function_ref<std::string(Node)> keyOf) {
  if (numPairs == std::min(first.numNodes(), second.numNodes()))
    return;
  struct Candidates {
    SmallVector<NodeId, 1> nodes;
    size_t numTaken = 0;
  };
  llvm::StringMap<Candidates> byKey;
  for (Node node : second.nodes())
    if (!before(node))
      byKey[keyOf(node)].nodes.push_back(node.id());
  byKey.erase("");
  for (Node node : first.nodes()) {
    auto found = after(node) ? byKey.end() : byKey.find(keyOf(node));
    if (found == byKey.end())
      continue;
    if (auto &[nodes, numTaken] = found->second; numTaken < nodes.size())
      pair(node, second.node(nodes[numTaken++]));
  }
}
