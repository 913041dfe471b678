/// \file
/// Removes what no output depends on.

#include "espalier/Analysis/Reachability.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

class PrunePass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  enum class DropInputs : uint8_t { Never, Always, AfterCut };

  bool keepsInputs(const Graph &graph) const {
    // The inputs of a body or a function are its arguments.
    return !graph.isMain() || *dropInputs == DropInputs::Never ||
           (*dropInputs == DropInputs::AfterCut && !graph.isCut());
  }

  ChoiceOption<DropInputs> dropInputs{
      *this,
      "drop-inputs",
      "Also remove the main graph's unreached inputs, unless they are fed; "
      "'after-cut' does so only if fetches or targets were given",
      {"false", "true", "after-cut"}};
  Statistic removed{*this, "removed", "Nodes removed"};
  Statistic tied{*this, "tied", "Unreached inputs tied to the outputs"};
};

} // namespace

/// Whether `input` is live only because the user feeds it.
static bool isUnreadFeed(Node input, const Reachability &reachability) {
  bool needed = input.pins() != Pin::Feed;
  if (!needed)
    input.forEachSuccessor(
        [&](Node next) { needed |= reachability.isLive(next); });
  return !needed;
}

Error PrunePass::run(Graph &graph, PassContext &context) {
  SmallVector<Node> outputs = graph.netOutputs();
  if (outputs.empty()) {
    context.warn("nothing is removed, as the graph has no NetOutput" +
                 Twine(graph.isMain() ? "; name its outputs with --fetch or "
                                        "--target"
                                      : ""));
    return Error::success();
  }
  Expected<const Reachability &> reachability =
      context.analysis<Reachability>();
  if (!reachability)
    return reachability.takeError();

  NodeSet kept = reachability->liveNodes();
  for (Node sentinel : graph.nodesWith({Trait::Source, Trait::Sink}))
    kept.insert(sentinel);

  // An idle input needs its default, but no longer waits for anything dead.
  SmallVector<Node> idle;
  SmallVector<Node> defaults;
  for (Node input : graph.inputs()) {
    if (reachability->isLive(input) ? !isUnreadFeed(input, *reachability)
                                    : !keepsInputs(graph))
      continue;
    idle.push_back(input);
    for (OutDataAnchor operand : input.operands())
      if (operand)
        defaults.push_back(operand.node());
  }
  markDependencies(defaults, kept);
  for (Node input : idle)
    kept.insert(input);

  if (!context.rewrite({}, "no output depends on it"))
    return Error::success();
  size_t before = graph.numNodes();
  if (kept.size() < before)
    graph.erase(kept.complement(graph));
  for (Node input : idle)
    outputs.front().inControl().add(input);
  removed += before - graph.numNodes();
  tied += idle.size();
  return Error::success();
}

void espalier::registerPrune(PassRegistry &registry) {
  registry.add<PrunePass>("prune", "Remove what no output depends on",
                          {"PrunePass"});
  registry.addAnalysis<Reachability>("The nodes that the outputs depend on");
}
