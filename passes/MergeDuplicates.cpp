/// \file
/// Merges common subexpressions and equal constants. Control inputs and devices
/// count, so nodes of different branches or frames stay apart.

#include "NodeEquivalence.h"

#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

using namespace espalier;

namespace {

class MergeDuplicatesPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic merged{*this, "merged", "Duplicates removed"};
};

} // namespace

/// The pure nodes whose buffers an op may overwrite. Any of them may pass on
/// the buffer of its input.
static NodeSet findOverwritten(const Graph &graph) {
  SmallVector<Node> victims;
  for (Node node : graph.nodesWith(Trait::MutatesInput))
    if (OutDataAnchor buffer = node.operand(0))
      victims.push_back(buffer.node());
  NodeSet overwritten(graph);
  walkBackwards(
      victims, overwritten,
      [](Node node) { return isPure(node) || node.is(dataflowControl); },
      [](OutDataAnchor) { return true; });
  return overwritten;
}

/// An Enter of a value that is the same in all iterations has no state.
static bool entersInvariant(Node node) {
  return node.is(Trait::Enter) && !node.is(Trait::ReferenceOutput) &&
         node.attr("is_constant") == Attribute(true);
}

/// A file that has no node for it stores such a value with each input.
static bool isStoredDefault(Node node) {
  return node.is(Trait::Implicit) && node.output().hasOneUse() &&
         (*node.output().uses().begin()).node().is(Trait::Input);
}

static void mergeInto(Node survivor, Node duplicate) {
  survivor.setNumOutputs(
      std::max(survivor.numOutputs(), duplicate.numOutputs()));
  if (duplicate.isPinned() && !survivor.isPinned() &&
      !survivor.is(Trait::Implicit))
    survivor.takeIdentityOf(duplicate);
  for (OutDataAnchor output : duplicate.outputs())
    output.replaceUses(survivor.output(output.index()));
  if (duplicate.isPinned())
    return;
  copyControlOutputs(duplicate, survivor);
  duplicate.erase();
}

Error MergeDuplicatesPass::run(Graph &graph, PassContext &context) {
  Expected<const TopologicalOrder &> order =
      context.analysis<TopologicalOrder>();
  if (!order)
    return order.takeError();

  NodeSet overwritten = findOverwritten(graph);
  DistinctNodes distinct;
  size_t before = graph.numNodes();
  order->forEach([&](Node node) {
    if (!(isPure(node) || entersInvariant(node)) || node.mayBeFed() ||
        isStoredDefault(node) || overwritten.contains(node))
      return;
    Node survivor = distinct.findOrInsert(node);
    if (survivor && canMoveControlOutputs(node) &&
        context.rewrite(node, "it computes the same as another node")) {
      distinct.willGainSuccessors(survivor);
      mergeInto(survivor, node);
    }
  });
  merged += before - graph.numNodes();
  return Error::success();
}

void espalier::registerMergeDuplicates(PassRegistry &registry) {
  registry.add<MergeDuplicatesPass>(
      "merge-duplicates", "Merge common subexpressions and equal constants");
}
