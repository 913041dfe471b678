/// \file
/// The other ways to write a pass: a lambda, a graph pass with an analysis, and
/// rewrite rules.

#include "Passes.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/Rewrite/PatternPass.h"

using namespace espalier;
using namespace espalier::pattern;

namespace {

struct PlaceLoops : GraphPass {
  Option<std::string> device{*this, "device", "Where loops run", "cpu"};
  Statistic placed{*this, "placed", "Nodes given a device"};

  Error run(Graph &graph, PassContext &context) override {
    Expected<const FrameAnalysis &> frames = context.analysis<FrameAnalysis>();
    if (!frames)
      return frames.takeError();
    for (Node node : graph.nodes())
      if (frames->frameOf(node) && node.device().empty() &&
          context.rewrite(node, "it is in a loop")) {
        node.setDevice(*device);
        ++placed;
      }
    return Error::success();
  }
};

void dropTimesOne(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Mul", any(x), scalar(1))))
    rewriter.replace(x);
}

void makeSwish(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Mul", any(x), op("Sigmoid", any(x)).oneUse())))
    rewriter.replace(rewriter.op("Swish", {x}).with("beta", 1.0));
}

struct Algebra : PatternPass {
  Algebra() {
    addRule("times-one", "x * 1 is x", "Mul", dropTimesOne);
    addRule("swish", "x * sigmoid(x) is one op", "Mul", makeSwish);
  }
  bool isLocal() const override { return true; }
};

} // namespace

void registerMorePasses(PassRegistry &registry) {
  registry.addNodePass("unplace", "Let the runtime choose devices",
                       [](Node node, PassContext &) { node.setDevice(""); });
  registry.add<PlaceLoops>("place-loops", "Keep each loop on one device");
  registry.add<Algebra>("algebra", "Simplify products");
}
