/// \file
/// A frame without a NextIteration has one iteration, so its nodes can as well
/// run in the frame around it. This is what remains of a loop that never runs.

#include "espalier/Analysis/Frames.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Ordering.h"

using namespace espalier;

namespace {

class FlattenFramesPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }

private:
  Statistic flattened{*this, "frames", "Frames removed"};
};

} // namespace

static bool holdsFrameUp(Node node) {
  return node.is(Trait::ReferenceOutput) || node.numOutputs() == 0 ||
         !canMoveControlOutputs(node) || !canMakeIdentity(node);
}

Error FlattenFramesPass::run(Graph &graph, PassContext &context) {
  if (!graph.contains(Trait::Enter))
    return Error::success();
  Expected<const FrameAnalysis &> frames = context.analysis<FrameAnalysis>();
  if (!frames)
    return frames.takeError();

  // A frame with children stays, as their names could clash with its siblings'.
  DenseArray<FrameId, bool> stays(uint32_t(frames->frames().size()));
  for (const Frame &frame : frames->frames())
    if (frame.parent)
      stays[frame.parent] = true;
  for (Node next : graph.nodesWith(Trait::NextIteration))
    if (FrameId frame = frames->frameOf(next))
      stays[frame] = true;

  std::map<FrameId, SmallVector<Node>> borders;
  for (Node node : graph.nodesWith({Trait::Enter, Trait::Exit})) {
    FrameId frame = frames->frameOf(node);
    if (!stays[frame] && holdsFrameUp(node))
      stays[frame] = true;
    if (!stays[frame])
      borders[frame].push_back(node);
  }

  for (const auto &[frame, nodes] : borders) {
    if (stays[frame] ||
        !context.rewrite(nodes.front(), "its frame has only one iteration"))
      continue;
    for (Node node : nodes)
      replaceWithIdentity(node, node.operand(0));
    ++flattened;
  }
  return Error::success();
}

void espalier::registerFlattenFrames(PassRegistry &registry) {
  registry.add<FlattenFramesPass>("flatten-frames",
                                  "Remove loop frames that have no back edge");
}
