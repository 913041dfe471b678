/// \file
/// Removes ops that only pass a value on.

#include "Bypassing.h"

#include "espalier/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class BypassForwardingPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic bypassed{*this, "bypassed", "Forwarding nodes removed"};
};

} // namespace

static bool forwards(Node node) {
  return node.is({Trait::Forwarding, Trait::Contextual}) &&
         node.refinedTraits().has(Trait::Forwarding);
}

static bool isResult(OutDataAnchor value) {
  // A value with very many readers is not worth a search.
  unsigned patience = 256;
  return llvm::any_of(value.uses(), [&](InDataAnchor use) {
    return use.node().is(Trait::NetOutput) || --patience == 0;
  });
}

/// An Identity on another device is one transfer that its readers share.
static bool savesTransfers(OutDataAnchor output, StringRef device,
                           Node producer) {
  if (device.empty() || device == producer.device())
    return false;
  if (!output.hasOneUse())
    return true;
  StringRef destination = (*output.uses().begin()).node().device();
  return destination != device && destination != producer.device();
}

/// Whether a result of the graph needs `output` to come from a node of its own.
static bool shieldsResult(OutDataAnchor output, OutDataAnchor value) {
  Node node = output.node();
  bool waits =
      !node.inControl().empty() ||
      (node.numInputs() > 1 && node.graph().semantics().hasControlEdges());
  if (!waits && !node.graph().semantics().namesValues())
    return false;
  return llvm::any_of(output.uses(), [&](InDataAnchor use) {
    return use.node().is(Trait::NetOutput) &&
           (waits || value.node().is(Trait::Implicit) || isResult(value));
  });
}

static bool isNeedless(Node node) {
  if (!forwards(node) || node.isPinned())
    return false;
  if (node.is(Trait::Copies) &&
      node.graph().contains({Trait::MutatesInput, Trait::ReferenceOutput}))
    return false;
  // Forwarding a reference is what reads the variable, there and then.
  for (OutDataAnchor operand : node.operands())
    if (operand && operand.node().refinedTraits().has(Trait::ReferenceOutput))
      return false;
  StringRef device = node.device();
  return llvm::all_of(node.outputs(), [&](OutDataAnchor output) {
    OutDataAnchor value = node.operand(output.index());
    return !output.hasUses() ||
           (value && !savesTransfers(output, device, value.node()) &&
            !shieldsResult(output, value));
  });
}

/// Where values have names of their own, an output's name can move to the value
/// that it forwards, which frees the forwarding node.
static void releaseOutput(Node node, PassContext &context) {
  OutDataAnchor value = node.operand(0);
  if (node.pins() != Pin::Fetch || !forwards(node) || !value ||
      !isResult(node) || value.node().is(Trait::Implicit) ||
      value.node().mayBeFed() || isResult(value) ||
      !context.rewrite(node, "its input can bear the output's name"))
    return;
  value.takeNameOf(node);
  value.node().pin(Pin::Fetch);
  node.unpin(Pin::Fetch);
  node.bypass();
}

Error BypassForwardingPass::run(Graph &graph, PassContext &context) {
  if (!graph.contains({Trait::Forwarding, Trait::Contextual}))
    return Error::success();
  size_t before = graph.numNodes();
  if (Error error = bypassWhere(context, "it only forwards a value", isNeedless)
                        .takeError())
    return error;
  if (graph.semantics().namesValues())
    for (Node node : graph.pinnedNodes())
      releaseOutput(node, context);
  bypassed += before - graph.numNodes();
  return Error::success();
}

void espalier::registerBypassForwarding(PassRegistry &registry) {
  registry.add<BypassForwardingPass>("bypass-forwarding",
                                     "Remove ops that only pass a value on");
}
