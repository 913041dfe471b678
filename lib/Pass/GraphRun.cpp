#include "Pass/GraphRun.h"

#include "Pass/Worklist.h"
#include "Support/Format.h"

#include <bit>

using namespace espalier;
using namespace espalier::detail;
using Clock = std::chrono::steady_clock;

GraphRun::GraphRun(Step &step, Graph &graph, GraphResult &result)
    : PassContext(graph, step.analyses), step(step), result(result),
      pass(step.passes.front()), numNodes(graph.numNodes()),
      firstNewNode(graph.nodeIdLimit()) {
  result.outcomes.resize(step.passes.size());
}

void GraphRun::run() {
  try {
    if (!shouldStop())
      runPasses();
  } catch (const std::exception &exception) {
    fail(makeError(Twine("threw an exception: ") + exception.what()));
  } catch (...) {
    fail(makeError("threw an exception"));
  }
  if (hasPassFailed)
    eraseUnusedNewNodes();
  if (recorder)
    recorder->end();
  reportProgress(1);
}

void GraphRun::runPasses() {
  Pass &first = *step.passes.front();
  auto *graphPass =
      first.asNodePass() ? nullptr : static_cast<GraphPass *>(&first);
  if (step.hooks.watchesRewrites())
    recorder.emplace(graph(), graphPass && !graphPass->runsOnNestedGraphs(),
                     step.hooks);
  if (graphPass)
    runGraphPass(*graphPass);
  else
    walk();
}

void GraphRun::eraseUnusedNewNodes() {
  // Each edit is whole, but a node that nothing uses yet may be half built.
  for (uint32_t index = graph().nodeIdLimit(); index-- > firstNewNode;)
    if (Node node = graph().node(NodeId(index)); !node.isErased() &&
                                                 node.outControl().empty() &&
                                                 !node.is(Trait::NetOutput))
      node.erase();
}

void GraphRun::runGraphPass(GraphPass &graphPass) {
  if (rewrite({}, ""))
    fail(graphPass.run(graph(), *this));
}

void GraphRun::walk() {
  constexpr uint64_t pollInterval = 8192;
  // A prime, so that the sample does not fall into step with the model.
  constexpr uint64_t sampleInterval = 61;
  constexpr uint64_t changesPerElement = 64;

  Graph &walked = graph();
  uint64_t changesLeft =
      changesPerElement * (walked.numNodes() + walked.numDataEdges() +
                           walked.numControlEdges() + 16);
  constexpr uint64_t lastChanges = 256;
  Worklist::PassMask restless = 0;
  bool samples = step.passes.size() > 1 && !step.hooks.empty();

  Worklist worklist(walked, step.passes);
  for (uint64_t visits = 1; Node node = worklist.pop(); ++visits) {
    // The mask is read anew, as a pass may change the op.
    for (size_t index = 0; !node.isErased() && index < step.passes.size();
         ++index) {
      Worklist::PassMask ahead = worklist.passesFor(node) >> index;
      if (!ahead)
        break;
      index += size_t(std::countr_zero(ahead));

      uint64_t revision = walked.revision();
      visit(index, node, samples && visits % sampleInterval == 1);
      if (result.error)
        return;
      if (walked.revision() == revision)
        continue;
      if (--changesLeft < lastChanges)
        restless |= Worklist::PassMask(1) << index;
      if (changesLeft == 0)
        return failToSettle(restless, node);
    }
    if (visits % pollInterval == 0) {
      reportProgress(worklist.progress());
      if (shouldStop())
        return;
    }
  }
}

void GraphRun::visit(size_t passIndex, Node node, bool timed) {
  pass = step.passes[passIndex];
  if (recorder && !rewrite(node, ""))
    return;
  current = node;
  firstNewNode = graph().nodeIdLimit();
  PassOutcome &outcome = result.outcomes[passIndex];
  MutationCounts before = graph().mutations();
  Clock::time_point start = timed ? Clock::now() : Clock::time_point();
  static_cast<NodePass *>(step.passes[passIndex])->run(node, *this);
  if (timed)
    outcome.time += Clock::now() - start;
  if (graph().revision() != before.total())
    outcome.changes += graph().mutations() - before;
  current = {};
}

void GraphRun::failToSettle(uint64_t passMask, Node node) {
  std::vector<std::string> names;
  for (size_t index = 0; index < step.passes.size(); ++index)
    if (passMask >> index & 1)
      names.push_back(quote(step.passes[index]->name()));
  result.error = formatError(
      "node passes do not settle in {}{}; still changing it: {}",
      describe(graph()), node.isErased() ? "" : " at " + describe(node),
      listSome(names));
}

void GraphRun::reportProgress(double fraction) {
  auto reached = uint64_t(fraction * double(numNodes));
  step.doneNodes += reached - std::exchange(reportedNodes, reached);
}

std::string GraphRun::whereabouts() const {
  std::string where = describe(pass);
  if (!graph().isMain())
    where += " in " + describe(graph());
  if (current && !current.isErased())
    where += " at " + describe(current);
  return where;
}

bool GraphRun::rewrite(Node subject, const Twine &why) {
  firstNewNode = graph().nodeIdLimit();
  return !recorder || recorder->begin(*pass, subject, why);
}

void GraphRun::warn(const Twine &message) {
  result.warnings.push_back((whereabouts() + ": " + message).str());
}

void GraphRun::fail(Error error) {
  hasPassFailed |= bool(error);
  if (error && !result.error)
    result.error = addContext(std::move(error), whereabouts());
  else
    llvm::consumeError(std::move(error));
}

bool GraphRun::shouldStop() {
  if (result.error || step.cancelled)
    return true;
  if (Error error = step.hooks.check(
          &Instrumentation::poll,
          Progress{pass, step.number, step.doneNodes, step.totalNodes})) {
    result.error = std::move(error);
    step.cancelled = true;
  }
  return step.cancelled;
}
