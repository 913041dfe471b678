#include "espalier/Instrumentation/VerifyEach.h"

#include "Instrumentation/InterfaceSnapshot.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/IR/Verifier.h"

using namespace espalier;
using namespace espalier::detail;

static Error verifyFrames(Graph &top) {
  for (Graph *graph : top.allGraphs()) {
    AnalysisManager analyses;
    if (Error error = FrameAnalysis::compute(*graph, analyses).takeError())
      return graph->isMain()
                 ? std::move(error)
                 : addContext(std::move(error), "in " + describe(*graph));
  }
  return Error::success();
}

VerifyEach::VerifyEach(VerifyOptions given) : options(std::move(given)) {
  checks.push_back({verify});
  if (options.frames)
    checks.push_back({verifyFrames});
  if (options.backend)
    checks.push_back({options.backend});
}

VerifyEach::~VerifyEach() = default;

Error VerifyEach::beforePipeline(const PassManager &, Graph &graph) {
  for (Check &check : checks) {
    Error error = check.run(graph);
    check.held = !error;
    std::string complaint = llvm::toString(std::move(error));
    if (!check.held && options.warn)
      options.warn("the graph is malformed before any pass has run: " +
                   complaint);
  }
  if (options.interface)
    interface = std::make_unique<InterfaceSnapshot>(graph);
  return Error::success();
}

Error VerifyEach::recheck(Graph &graph) {
  for (Check &check : checks) {
    Error error = check.run(graph);
    if (error && check.held)
      return error;
    check.held = !llvm::errorToBool(std::move(error));
  }
  if (!interface)
    return Error::success();
  auto before =
      std::exchange(interface, std::make_unique<InterfaceSnapshot>(graph));
  return before->checkKeptBy(*interface);
}

Error VerifyEach::afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph) {
  SmallVector<const Pass *> suspects;
  for (const PassOutcome &outcome : outcomes)
    if (outcome.changes.any())
      suspects.push_back(outcome.pass);
  if (suspects.empty())
    return Error::success();

  Error error = recheck(graph);
  if (!error || suspects.size() == 1)
    return addContext(std::move(error),
                      describe(suspects) + " broke the graph");
  return makeError("one of the " + describe(suspects) +
                   " broke the graph: " + llvm::toString(std::move(error)) +
                   "\nthey share a walk; --separate-walks tells them apart");
}
