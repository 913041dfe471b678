/// \file
/// Turns nodes that only order others into control edges: NoOps, and pure nodes
/// that something waits for but nothing reads.

#include "Bypassing.h"

#include "espalier/Analysis/Effects.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class BypassNoOpsPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic bypassed{*this, "bypassed", "Nodes turned into control edges"};
  Statistic emptied{*this, "emptied", "Nodes turned into NoOps"};
};

} // namespace

static bool onlyOrders(Node node) {
  return !node.outControl().empty() && !node.hasUses() && !node.isPinned() &&
         !node.is(dataflowControl) && isPure(node);
}

/// Whether a NoOp in its place saves work and needs no new branch pivot.
static bool isWorthEmptying(Node node) {
  return !node.is({Trait::NoOp, Trait::Constant}) &&
         llvm::none_of(node.operands(), [](OutDataAnchor operand) {
           return operand && operand.node().is(deadOutputs);
         });
}

Error BypassNoOpsPass::run(Graph &graph, PassContext &context) {
  if (graph.numControlEdges() == 0 || !graph.semantics().hasControlEdges())
    return Error::success();
  StringRef reason = "it only orders other nodes";
  Expected<size_t> count =
      bypassWhere(context, reason, onlyOrders, [&](Node node) {
        if (isWorthEmptying(node) && context.rewrite(node, reason))
          emptied += bool(replaceWithNoOp(node));
      });
  if (!count)
    return count.takeError();
  bypassed += *count;
  return Error::success();
}

void espalier::registerBypassNoOps(PassRegistry &registry) {
  registry.add<BypassNoOpsPass>(
      "bypass-no-ops",
      "Turn NoOps, and pure nodes that nothing reads, into control edges");
}
