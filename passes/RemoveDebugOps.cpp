/// \file
/// Removes asserts, prints and numeric checks, and the calls and Ifs that ran
/// nothing else. A guard made of Switches is left for `simplify-merges`.

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/IR/Draft.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

/// Strips one graph.
class Stripper {
public:
  /// `emptied` has the graphs from which debug ops were removed.
  Stripper(Graph &graph, PassContext &context,
           const llvm::DenseSet<const Graph *> &emptied, const NodeSet &live)
      : context(context), emptied(emptied), effects(graph),
        dead(live.complement(graph)) {}

  void visit(Node node);

  size_t numStripped = 0;
  size_t numGuards = 0;

private:
  bool runsOnlyDebugOps(Node node) const;
  bool strip(Node node);

  PassContext &context;
  const llvm::DenseSet<const Graph *> &emptied;
  Effects effects;
  NodeSet dead;
};

class RemoveDebugOpsPass final : public GraphPass {
public:
  Error run(Graph &mainGraph, PassContext &context) override;
  bool runsOnNestedGraphs() const override { return false; }

private:
  Statistic stripped{*this, "stripped", "Debug ops removed"};
  Statistic guards{*this, "guards", "Calls and Ifs removed"};
};

} // namespace

/// Replaces `node` by a NoOp, or by an Identity if it is read, that waits for
/// those of its inputs that mean something.
bool Stripper::strip(Node node) {
  Graph &graph = node.graph();
  bool forwards = node.hasUses();
  node.unpin(Pin::Effect);
  if (forwards && !node.operand(0))
    return false;
  Draft draft(graph);
  SmallVector<Node> waits(node.inControl().begin(), node.inControl().end());
  for (unsigned index = forwards; index < node.numInputs(); ++index)
    if (OutDataAnchor value = node.operand(index))
      waits.push_back(controlAnchorFor(value));
  if (llvm::is_contained(waits, Node()))
    return false;
  llvm::erase_if(waits, [&](Node wait) { return effects.isInert(wait); });

  bool vanishes = !forwards && waits.empty() && !node.isPinned();
  if (!vanishes && !canMoveControlOutputs(node))
    return false;
  Node heir = forwards ? forwardInstead(node, node.operand(0))
                       : graph.semantics().createNoOp(graph, {});
  if (!heir)
    return false;
  if (vanishes)
    return bool(node.erase());

  draft.keep(heir);
  for (Node wait : waits)
    heir.inControl().add(wait);
  node.inControl().clear();
  takePlaceOf(node, heir);

  return true;
}

bool Stripper::runsOnlyDebugOps(Node node) const {
  std::optional<CallSite> site = findCallSite(node);
  return site && site->kind != CallSite::Kind::Loop &&
         llvm::any_of(
             site->callees,
             [&](const Graph *one) { return emptied.contains(one); }) &&
         llvm::none_of(site->callees, [](const Graph *one) {
           return llvm::any_of(one->nodes(), hasEffect);
         });
}

/// Bypasses the readers of `node`, if they are there only to be waited for.
/// Returns whether none is left.
static bool shedReaders(Node node) {
  SmallVector<Node> readers;
  for (OutDataAnchor output : node.outputs())
    for (InDataAnchor use : output.uses())
      readers.push_back(use.node());
  auto onlyOrders = [](Node reader) {
    return reader.is(Trait::Forwarding) && reader.numInputs() == 1 &&
           !reader.hasUses() && !reader.isPinned();
  };
  return llvm::all_of(readers, onlyOrders) &&
         llvm::all_of(readers,
                      [](Node reader) { return bool(reader.bypass()); });
}

void Stripper::visit(Node node) {
  if (dead.contains(node))
    return;
  if (node.is(Trait::Debug)) {
    if (context.rewrite(node, "it only serves debugging"))
      numStripped += strip(node);
  } else if (!node.isKnownByName() && runsOnlyDebugOps(node) &&
             context.rewrite(node, "it only guards debug ops") &&
             shedReaders(node)) {
    numGuards += strip(node);
  }
}

Error RemoveDebugOpsPass::run(Graph &mainGraph, PassContext &context) {
  llvm::DenseSet<const Graph *> emptied;
  CallGraph calls(mainGraph);
  for (Graph *graph : calls.liveGraphs()) {
    auto reachability = context.analyses().get<Reachability>(*graph);
    if (!reachability)
      return reachability.takeError();
    Stripper stripper(*graph, context, emptied,
                      graph->netOutputs().empty() ? NodeSet().complement(*graph)
                                                  : reachability->liveNodes());
    TopologicalOrder(*graph).forEach([&](Node node) { stripper.visit(node); });
    stripped += stripper.numStripped;
    guards += stripper.numGuards;
    if (stripper.numStripped + stripper.numGuards > 0)
      emptied.insert(graph);
  }
  return Error::success();
}

void espalier::registerRemoveDebugOps(PassRegistry &registry) {
  registry.add<RemoveDebugOpsPass>("remove-debug-ops",
                                   "Remove asserts, prints and numeric checks");
}
