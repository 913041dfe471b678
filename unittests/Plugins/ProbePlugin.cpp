/// \file
/// A plugin that leans on its host for all that it can.

#include "espalier/Analysis/Frames.h"
#include "espalier/IR/Builder.h"
#include "espalier/Pass/Plugin.h"

#include "llvm/Support/Regex.h"

using namespace espalier;

ESPALIER_PLUGIN(registry) {
  registry.addGraphPass(
      "probe-host", "", [](Graph &graph, PassContext &context) {
        Builder(graph).op("NoOp").named("built");
        if (llvm::Regex("^a+$").match("aaa"))
          context.warn("Support works");
        Error fromHost = makeError("");
        if (fromHost.isA<llvm::StringError>())
          context.warn("errors keep their type");
        llvm::consumeError(std::move(fromHost));
        if (context.analyses().getCached<FrameAnalysis>(graph) == nullptr)
          return context.analysis<FrameAnalysis>().takeError();
        return makeError("the frames outlived an edit");
      });
  registry.addNodePass("name-pure", "", [](Node node, PassContext &context) {
    if (node.is(Trait::Pure))
      context.warn(node.name() + " is pure");
  });
  registry.defineOp("tensorflow", "Custom", Trait::Pure);
}
