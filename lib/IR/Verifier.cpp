#include "espalier/IR/Verifier.h"

#include "IR/GraphImpl.h"
#include "Support/Format.h"

#include "espalier/IR/NodeSet.h"

using namespace espalier;
using namespace espalier::detail;

namespace {

/// Checks one graph. Each check returns a complaint, or null.
class Verifier {
public:
  explicit Verifier(const Graph &graph)
      : graph(graph), impl(GraphImpl::of(graph)), lastSuccessor(graph) {}

  Error run();

private:
  bool isLive(NodeId id) const {
    return impl.nodes.contains(id) && !graph.node(id).isErased();
  }

  const char *checkDataEdges(Node node);
  const char *checkControlEdges(Node node);
  const char *checkName(Node node) const;
  const char *checkRole(Node node) const;

  const Graph &graph;
  const GraphImpl &impl;
  NodeMap<NodeId> lastSuccessor;
  size_t connectedSlots = 0, listedUses = 0;
  size_t controlIns = 0, controlOuts = 0;
};

} // namespace

/// Whether the list from `first` is linked both ways and `belongs` accepts
/// each of its records. Counts them into `count`.
template <typename IdT, typename Record, typename Belongs>
static bool isSoundList(const DenseArray<IdT, Record> &records, IdT first,
                        Links<IdT> Record::*links, size_t &count,
                        Belongs belongs) {
  IdT previous;
  for (IdT id = first; id; id = (records[id].*links).next) {
    if (!records.contains(id) || !belongs(records[id]) ||
        (previous &&
         (id == first || (records[id].*links).previous != previous)))
      return false;
    previous = id;
    ++count;
  }
  return !first || (records[first].*links).previous == previous;
}

const char *Verifier::checkDataEdges(Node node) {
  for (InDataAnchor input : node.inputs()) {
    const SlotRecord &slot = impl.slots[GraphImpl::idOf(input)];
    if (slot.consumer != node.id())
      return "has an input that belongs to another node";
    if (!slot.producer)
      continue;
    ++connectedSlots;
    if (!isLive(slot.producer))
      return "reads an erased node";
    if (input.source().index() >= input.source().node().numOutputs())
      return "reads an output that does not exist";
  }
  for (OutDataAnchor output : node.outputs()) {
    PortId port = GraphImpl::idOf(output);
    if (!isSoundList(impl.slots, impl.ports[port].firstUse, &SlotRecord::uses,
                     listedUses, [&](const SlotRecord &use) {
                       return use.producer == node.id() && use.port == port &&
                              isLive(use.consumer);
                     }))
      return "has a broken list of uses";
  }
  return nullptr;
}

const char *Verifier::checkControlEdges(Node node) {
  const NodeRecord &record = impl.nodes[node.id()];
  if (!isSoundList(impl.controls, record.firstControlIn, &ControlRecord::ins,
                   controlIns,
                   [&](const ControlRecord &edge) {
                     return edge.to == node.id() && isLive(edge.from);
                   }) ||
      !isSoundList(impl.controls, record.firstControlOut, &ControlRecord::outs,
                   controlOuts, [&](const ControlRecord &edge) {
                     return edge.from == node.id() && isLive(edge.to);
                   }))
    return "has a broken list of control edges";
  for (Node predecessor : node.inControl())
    if (std::exchange(lastSuccessor[predecessor], node.id()) == node.id())
      return "has the same control input twice";
  return nullptr;
}

const char *Verifier::checkName(Node node) const {
  if (node.name().empty())
    return graph.semantics().namesValues() ? nullptr : "has no name";
  return graph.findNode(node.name()) == node ? nullptr
                                             : "cannot be found by its name";
}

const char *Verifier::checkRole(Node node) const {
  if (node.is(Trait::Capture) &&
      (!node.capturedInput() || !node.capturedInput().source()))
    return "stands for no value of an enclosing graph";
  if (node.is(Trait::Constant) && node.operand(0))
    return "is a constant with a data input";
  if (node.is(Trait::Constant))
    if (std::optional<Tensor> value = node.constantValue();
        value && !node.editedAttrs().empty() && !value->isWellFormed())
      return "has a value that does not fit its type";
  if (node.is(Trait::Switch) && node.numInputs() < 2)
    return "needs a value and a predicate";
  if (node.is(
          {Trait::Merge, Trait::Enter, Trait::Exit, Trait::NextIteration}) &&
      node.numInputs() == 0)
    return "needs a data input";
  return nullptr;
}

Error Verifier::run() {
  auto complaintAbout = [](Node node, const char *complaint) {
    return formatError("{} {}", describe(node), complaint);
  };

  // The later checks follow edges, so those come first.
  size_t numNodes = 0;
  for (Node node : graph.nodes()) {
    ++numNodes;
    for (auto check : {&Verifier::checkDataEdges, &Verifier::checkControlEdges})
      if (const char *complaint = (this->*check)(node))
        return complaintAbout(node, complaint);
  }
  if (numNodes != graph.numNodes() || connectedSlots != graph.numDataEdges() ||
      listedUses != connectedSlots || controlIns != graph.numControlEdges() ||
      controlOuts != controlIns)
    return makeError("the counts of nodes and edges are wrong");

  for (Node node : graph.nodes())
    for (auto check : {&Verifier::checkName, &Verifier::checkRole})
      if (const char *complaint = (this->*check)(node))
        return complaintAbout(node, complaint);
  return Error::success();
}

Error espalier::verify(const Graph &top) {
  for (const Graph *graph : top.allGraphs())
    if (Error error = Verifier(*graph).run())
      return graph->isMain()
                 ? std::move(error)
                 : addContext(std::move(error), "in " + describe(*graph));
  return Error::success();
}
