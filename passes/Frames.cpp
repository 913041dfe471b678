/// \file
/// The frame analysis as a pass, to check a graph or to fill the cache.

#include "espalier/Analysis/Frames.h"
#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

class IdentifyFramesPass final : public GraphPass {
public:
  Error run(Graph &, PassContext &context) override {
    return context.analysis<FrameAnalysis>().takeError();
  }
  bool isLocal() const override { return true; }
};

} // namespace

void espalier::registerFrames(PassRegistry &registry) {
  registry.add<IdentifyFramesPass>(
      "frames", "Compute the loop frames, and fail if they are malformed",
      {"IdentifyFrames"});
  registry.addAnalysis<FrameAnalysis>("The tree of loop frames");
}
