/// \file
/// Runs a pipeline: its steps in order, each over all graphs, innermost first.

#include "Pass/GraphRun.h"
#include "Pass/PipelineElement.h"
#include "Pass/Worklist.h"
#include "Support/Compat.h"
#include "Support/Format.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ThreadPool.h"

using namespace espalier;
using namespace espalier::detail;
using Kind = PipelineElement::Kind;

namespace espalier {

class PipelineRunner {
public:
  PipelineRunner(Graph &graph, AnalysisManager &analyses,
                 const RunOptions &options)
      : graph(graph), analyses(analyses), options(options),
        hooks(options.instrumentations) {}

  Error run(PassManager &pipeline);

private:
  Error runSequence(ArrayRef<PipelineElement> elements);
  Error runFixpoint(const PipelineElement &fixpoint);
  /// Runs the first element, with the node passes that share its walk, and
  /// drops them from `elements`.
  Error runFront(ArrayRef<PipelineElement> &elements);
  Error runStep(ArrayRef<Pass *> passes);
  Error runOnAllGraphs(ArrayRef<Pass *> passes,
                       std::vector<PassOutcome> &outcomes);
  Error runOnLevel(Step &step, ArrayRef<Graph *> level,
                   std::vector<PassOutcome> &outcomes);
  bool isWorthThreads(const Step &step, ArrayRef<Graph *> level) const;

  Graph &graph;
  AnalysisManager &analyses;
  const RunOptions &options;
  Hooks hooks;
  std::unique_ptr<ThreadPool> pool;
  size_t numSteps = 0;
  /// The passes that have changed the model, once per step in which they did.
  std::vector<const Pass *> changers;
};

} // namespace espalier

Error PipelineRunner::run(PassManager &pipeline) {
  analyses.setInstrumentations(&hooks);
  auto finish = llvm::make_scope_exit([&] {
    hooks.tell(&Instrumentation::afterPipeline, pipeline, graph);
    analyses.setInstrumentations({});
  });
  if (Error error =
          hooks.check(&Instrumentation::beforePipeline, pipeline, graph))
    return error;
  return runSequence(pipeline.elements);
}

Error PipelineRunner::runSequence(ArrayRef<PipelineElement> elements) {
  while (!elements.empty())
    if (Error error = runFront(elements))
      return error;
  return Error::success();
}

Error PipelineRunner::runFront(ArrayRef<PipelineElement> &elements) {
  const PipelineElement &first = elements.front();
  if (first.kind != Kind::Pass) {
    elements = elements.drop_front();
    return first.kind == Kind::Fixpoint ? runFixpoint(first)
                                        : runSequence(first.body.elements);
  }

  auto isNodePass = [](const PipelineElement &element) {
    return element.pass && element.pass->asNodePass();
  };
  size_t count = 1;
  if (options.shareWalks && isNodePass(first))
    count =
        std::min(elements.take_while(isNodePass).size(), Worklist::maxPasses);
  SmallVector<Pass *> passes;
  for (const PipelineElement &element : elements.take_front(count))
    if (hooks.shouldRun(*element.pass))
      passes.push_back(element.pass.get());
  for (Pass *pass : passes)
    pass->selectRules(
        [&](StringRef rule) { return hooks.shouldRunRule(*pass, rule); });
  elements = elements.drop_front(count);
  return passes.empty() ? Error::success() : runStep(passes);
}

Error PipelineRunner::runFixpoint(const PipelineElement &fixpoint) {
  ArrayRef<PipelineElement> body = fixpoint.body.elements;
  unsigned maxRounds =
      fixpoint.maxRounds.value_or(PassManager::defaultMaxRounds);
  // Done once every element has seen the graph as it is, even in mid-round.
  size_t unchanged = 0;
  size_t roundStart = 0;
  for (unsigned round = 0; round < maxRounds; ++round) {
    roundStart = changers.size();
    for (ArrayRef<PipelineElement> rest = body;
         !rest.empty() && unchanged < body.size();) {
      size_t left = rest.size();
      size_t changes = changers.size();
      if (Error error = runFront(rest))
        return error;
      unchanged =
          changers.size() == changes ? unchanged + left - rest.size() : 0;
    }
    if (unchanged >= body.size())
      return Error::success();
  }

  std::vector<std::string> names;
  for (const Pass *pass : llvm::drop_begin(changers, roundStart))
    if (!llvm::is_contained(names, quote(pass->name())))
      names.push_back(quote(pass->name()));
  return formatError("no fixed point after {}; still changing the graph: {}",
                     counted(maxRounds, "round"), listSome(names));
}

/// Turns the sampled times of a walk into shares of its wall time, and gives
/// what passes changed in graphs other than their own to the likeliest one.
static void apportion(std::vector<PassOutcome> &outcomes, Milliseconds time,
                      MutationCounts changes) {
  Milliseconds sampled{};
  for (const PassOutcome &outcome : outcomes) {
    sampled += outcome.time;
    changes = changes - outcome.changes;
  }
  for (PassOutcome &outcome : outcomes)
    outcome.time = time * (sampled.count() > 0 ? outcome.time / sampled
                                               : 1.0 / double(outcomes.size()));
  auto busy = llvm::find_if(
      outcomes, [](const PassOutcome &one) { return one.changes.any(); });
  (busy == outcomes.end() ? outcomes.front() : *busy).changes += changes;
}

Error PipelineRunner::runStep(ArrayRef<Pass *> passes) {
  ArrayRef<const Pass *> view = passes;
  if (Error error = hooks.check(&Instrumentation::beforeStep, view, graph))
    return error;

  std::vector<PassOutcome> outcomes;
  for (Pass *pass : passes)
    outcomes.push_back({pass, {}, {}});
  auto start = std::chrono::steady_clock::now();
  MutationCounts before = graph.allMutations();
  Error error = runOnAllGraphs(passes, outcomes);
  if (!error) {
    apportion(outcomes, std::chrono::steady_clock::now() - start,
              graph.allMutations() - before);
    for (const PassOutcome &outcome : outcomes)
      if (outcome.changes.any())
        changers.push_back(outcome.pass);
    error = hooks.check(&Instrumentation::afterStep, outcomes, graph);
  }
  return llvm::handleErrors(std::move(error),
                            [&](std::unique_ptr<llvm::ErrorInfoBase> failure) {
                              hooks.tell(&Instrumentation::stepFailed, view,
                                         graph, failure->message());
                              return Error(std::move(failure));
                            });
}

Error PipelineRunner::runOnAllGraphs(ArrayRef<Pass *> passes,
                                     std::vector<PassOutcome> &outcomes) {
  Step step{passes, analyses, hooks, numSteps++};
  bool nested = passes.front()->asNodePass() ||
                static_cast<GraphPass *>(passes.front())->runsOnNestedGraphs();
  std::vector<std::vector<Graph *>> levels;
  for (std::vector<Graph *> level = {&graph}; !level.empty();) {
    std::vector<Graph *> deeper;
    for (Graph *one : level) {
      step.totalNodes += one->numNodes();
      if (nested)
        llvm::append_range(deeper, one->children());
    }
    levels.push_back(std::exchange(level, std::move(deeper)));
  }

  for (const std::vector<Graph *> &level : llvm::reverse(levels))
    if (Error error = runOnLevel(step, level, outcomes))
      return error;
  return Error::success();
}

bool PipelineRunner::isWorthThreads(const Step &step,
                                    ArrayRef<Graph *> level) const {
  return options.threads != 1 && level.size() > 1 && !hooks.watchesRewrites() &&
         llvm::all_of(step.passes, [](Pass *pass) { return pass->isLocal(); });
}

Error PipelineRunner::runOnLevel(Step &step, ArrayRef<Graph *> level,
                                 std::vector<PassOutcome> &outcomes) {
  std::vector<GraphResult> results(level.size());
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t index = next++; index < level.size(); index = next++) {
      GraphRun(step, *level[index], results[index]).run();
      if (results[index].error)
        next = level.size();
    }
  };
  if (isWorthThreads(step, level)) {
    llvm::ThreadPoolStrategy strategy =
        llvm::hardware_concurrency(options.threads);
    if (!pool)
      pool = std::make_unique<ThreadPool>(strategy);
    for (unsigned count = strategy.compute_thread_count(); count > 0; --count)
      pool->async(work);
    pool->wait();
  } else {
    work();
  }

  std::optional<Error> firstError;
  Node lastOwner;
  for (size_t index = 0; index < level.size(); ++index) {
    GraphResult &result = results[index];
    if (Node owner = level[index]->owner();
        owner && level[index] != &graph &&
        owner != std::exchange(lastOwner, owner))
      owner.trimCaptures();
    for (size_t pass = 0; pass < result.outcomes.size(); ++pass) {
      outcomes[pass].changes += result.outcomes[pass].changes;
      outcomes[pass].time += result.outcomes[pass].time;
    }
    if (options.warn && !firstError)
      llvm::for_each(result.warnings, std::cref(options.warn));
    if (result.error && firstError)
      llvm::consumeError(std::move(*result.error));
    else if (result.error)
      firstError = std::move(result.error);
  }
  return firstError ? std::move(*firstError) : Error::success();
}

Error PassManager::run(Graph &graph, AnalysisManager &analyses,
                       const RunOptions &options) {
  return PipelineRunner(graph, analyses, options).run(*this);
}

Error PassManager::run(Graph &graph, const RunOptions &options) {
  AnalysisManager analyses;
  return run(graph, analyses, options);
}
