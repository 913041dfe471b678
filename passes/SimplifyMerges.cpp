/// \file
/// Replaces the Merges that choose nothing: one with a single input, and one
/// that only says that a conditional without effects is over.

#include "LiveRegions.h"

#include "espalier/Analysis/Effects.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

/// What enters a conditional from the region around it.
class BranchEntries {
public:
  BranchEntries(const LiveRegions &regions, LiveRegions::Region outer)
      : regions(regions), outer(outer),
        reachesOuter(outer == LiveRegions::always) {}

  /// Walks back from `merge`. Returns whether waiting for the entries is as
  /// good as waiting for it.
  bool collect(Node merge);

  SmallVector<OutDataAnchor> values;
  SmallVector<Node> awaited;

private:
  /// Returns whether an edge from `source` in `region` is an entry.
  bool enters(Node source, LiveRegions::Region region);

  const LiveRegions &regions;
  LiveRegions::Region outer;
  bool reachesOuter;
  SmallVector<Node> members;
  llvm::SmallDenseSet<uint32_t, 16> seen;
};

class SimplifyMergesPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic replaced{*this, "replaced", "Merges replaced"};
};

} // namespace

bool BranchEntries::enters(Node source, LiveRegions::Region region) {
  reachesOuter |= region == outer;
  if (regions.encloses(region, outer))
    return true;
  if (seen.insert(source.id().index()).second)
    members.push_back(source);
  return false;
}

bool BranchEntries::collect(Node merge) {
  unsigned edgesLeft = 256;
  members = {merge};
  for (size_t next = 0; next < members.size(); ++next) {
    Node member = members[next];
    if (!isPure(member) || member.mayBeFed())
      return false;
    for (OutDataAnchor operand : member.operands()) {
      if (--edgesLeft == 0)
        return false;
      if (operand && enters(operand.node(), regions.of(operand)))
        values.push_back(operand);
    }
    for (Node predecessor : member.inControl()) {
      if (--edgesLeft == 0)
        return false;
      if (enters(predecessor, regions.of(predecessor)))
        awaited.push_back(predecessor);
    }
  }
  return reachesOuter && llvm::all_of(values, canAnchorOn);
}

/// Unlike an Identity, a Merge runs even if a control input is dead.
static Node replaceSingleMerge(Node merge, LiveRegions &regions,
                               PassContext &context) {
  OutDataAnchor value = merge.operand(0);
  auto isOtherRead = [](OutDataAnchor output) {
    return output.index() > 0 && output.hasUses();
  };
  if (!value || merge.numOutputs() == 0 ||
      llvm::any_of(merge.outputs(), isOtherRead) ||
      !llvm::all_of(merge.inControl(),
                    [&](Node awaited) {
                      return regions.encloses(regions.of(awaited),
                                              regions.of(value));
                    }) ||
      !context.rewrite(merge, "it has only one input"))
    return {};
  return replaceWithIdentity(merge, value);
}

static Node replaceUnreadMerge(Node merge, LiveRegions &regions,
                               PassContext &context) {
  if (merge.isPinned() || merge.numInputs() != 2 || !merge.operand(0) ||
      !merge.operand(1) || !canMoveControlOutputs(merge))
    return {};
  std::optional<LiveRegions::Region> outer =
      regions.join(regions.of(merge.operand(0)), regions.of(merge.operand(1)));
  if (!outer)
    return {};
  BranchEntries entries(regions, *outer);
  if (!entries.collect(merge) ||
      !context.rewrite(merge, "its branches do nothing"))
    return {};

  Node noOp = merge.graph().semantics().createNoOp(merge.graph(), {});
  if (!noOp)
    return {};
  for (OutDataAnchor value : entries.values) {
    Node anchor = controlAnchorFor(value);
    regions.place(anchor, regions.of(value));
    noOp.inControl().add(anchor);
  }
  for (Node awaited : entries.awaited)
    noOp.inControl().add(awaited);
  merge.inControl().clear();
  takePlaceOf(merge, noOp);
  return noOp;
}

static bool mayChooseNothing(Node node) {
  return node.is(Trait::Merge) && isPure(node) &&
         (node.numInputs() == 1 ||
          (!node.hasUses() && !node.outControl().empty()));
}

Error SimplifyMergesPass::run(Graph &graph, PassContext &context) {
  if (!graph.contains(Trait::Merge) ||
      llvm::none_of(graph.nodes(), mayChooseNothing))
    return Error::success();
  Expected<const FrameAnalysis &> frames = context.analysis<FrameAnalysis>();
  if (!frames)
    return frames.takeError();
  Expected<const TopologicalOrder &> order =
      context.analysis<TopologicalOrder>();
  if (!order)
    return order.takeError();

  LiveRegions regions(graph, *order, *frames);
  order->forEach([&](Node node) {
    if (!mayChooseNothing(node))
      return;
    LiveRegions::Region region = regions.of(node);
    if (Node heir = node.numInputs() == 1
                        ? replaceSingleMerge(node, regions, context)
                        : replaceUnreadMerge(node, regions, context)) {
      regions.place(heir, region);
      ++replaced;
    }
  });
  return Error::success();
}

void espalier::registerSimplifyMerges(PassRegistry &registry) {
  registry.add<SimplifyMergesPass>(
      "simplify-merges",
      "Replace Merges that have one input, or end an empty conditional");
}
