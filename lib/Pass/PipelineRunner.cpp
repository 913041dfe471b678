/// \file
/// Runs a pipeline: its steps in order, each over all graphs, innermost first.

#include "Pass/GraphRun.h"
#include "Pass/PipelineElement.h"
#include "Pass/Worklist.h"
#include "Support/Compat.h"
#include "Support/Format.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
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
  using Elements = ArrayRef<const PipelineElement *>;

  /// The passes and fixed points of `pipeline`. A name is only a shorthand, so
  /// a walk is shared across the edge of a named pipeline.
  static std::vector<const PipelineElement *>
  flatten(const PassManager &pipeline);

  Error runFixpoint(const PipelineElement &fixpoint);
  /// Runs the first element, with the node passes that share its walk, and
  /// drops them from `elements`.
  Error runFront(Elements &elements);
  Error runStep(ArrayRef<Pass *> passes);
  Error reportFailure(ArrayRef<const Pass *> passes, Error failure);
  Error runOnAllGraphs(Step &step, std::vector<PassOutcome> &outcomes);
  Error runOnLevel(Step &step, ArrayRef<Graph *> level,
                   std::vector<PassOutcome> &outcomes);
  bool isWorthThreads(ArrayRef<Graph *> level) const;
  /// Calls `work` on this thread and on others, at most `most` times in all.
  void runOnThreads(size_t most, function_ref<void()> work);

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
  std::vector<const PipelineElement *> elements = flatten(pipeline);
  for (Elements rest = elements; !rest.empty();)
    if (Error error = runFront(rest))
      return error;
  return Error::success();
}

std::vector<const PipelineElement *>
PipelineRunner::flatten(const PassManager &pipeline) {
  std::vector<const PipelineElement *> flat;
  for (const PipelineElement &element : pipeline.elements) {
    if (element.kind == Kind::Named)
      llvm::append_range(flat, flatten(element.body));
    else
      flat.push_back(&element);
  }
  return flat;
}

Error PipelineRunner::runFront(Elements &elements) {
  const PipelineElement *first = elements.front();
  if (first->kind == Kind::Fixpoint) {
    elements = elements.drop_front();
    return runFixpoint(*first);
  }

  auto isNodePass = [](const PipelineElement *element) {
    return element->pass && element->pass->asNodePass();
  };
  size_t count = 1;
  if (options.shareWalks && isNodePass(first))
    count =
        std::min(elements.take_while(isNodePass).size(), Worklist::maxPasses);
  SmallVector<Pass *> passes;
  for (const PipelineElement *element : elements.take_front(count))
    if (hooks.shouldRun(*element->pass))
      passes.push_back(element->pass.get());
  elements = elements.drop_front(count);
  return passes.empty() ? Error::success() : runStep(passes);
}

Error PipelineRunner::runFixpoint(const PipelineElement &fixpoint) {
  std::vector<const PipelineElement *> body = flatten(fixpoint.body);
  unsigned maxRounds =
      fixpoint.maxRounds.value_or(PassManager::defaultMaxRounds);
  // Done once every element has seen the graph as it is, even in mid-round.
  size_t unchanged = 0;
  size_t roundStart = 0;
  for (unsigned round = 0; round < maxRounds; ++round) {
    roundStart = changers.size();
    for (Elements rest = body; !rest.empty() && unchanged < body.size();) {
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
  return reportFailure(
      {}, formatError("no fixed point after {}; still changing the graph: {}",
                      counted(maxRounds, "round"), listSome(names)));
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
  Step step{passes, analyses, hooks, numSteps++};
  Error error = runOnAllGraphs(step, outcomes);
  if (!error) {
    apportion(outcomes, std::chrono::steady_clock::now() - start,
              graph.allMutations() - before);
    for (const PassOutcome &outcome : outcomes)
      if (outcome.changes.any())
        changers.push_back(outcome.pass);
    error = hooks.check(&Instrumentation::afterStep, outcomes, graph);
  }
  if (step.cancelled)
    return error;
  return reportFailure(view, std::move(error));
}

Error PipelineRunner::reportFailure(ArrayRef<const Pass *> passes,
                                    Error failure) {
  std::vector<std::string> messages;
  failure = llvm::handleErrors(std::move(failure),
                               [&](std::unique_ptr<llvm::ErrorInfoBase> cause) {
                                 messages.push_back(cause->message());
                                 return Error(std::move(cause));
                               });
  if (!failure)
    return failure;
  return llvm::joinErrors(std::move(failure),
                          hooks.check(&Instrumentation::stepFailed, passes,
                                      graph, llvm::join(messages, "\n")));
}

Error PipelineRunner::runOnAllGraphs(Step &step,
                                     std::vector<PassOutcome> &outcomes) {
  Pass *first = step.passes.front();
  bool nested = first->asNodePass() ||
                static_cast<GraphPass *>(first)->runsOnNestedGraphs();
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

bool PipelineRunner::isWorthThreads(ArrayRef<Graph *> level) const {
  if (options.threads == 1 || level.size() < 2 || hooks.watchesRewrites())
    return false;
  // One thread is busy with the largest graph in any case.
  uint64_t total = 0;
  uint64_t largest = 0;
  for (const Graph *one : level) {
    total += one->numNodes();
    largest = std::max<uint64_t>(largest, one->numNodes());
  }
  return total - largest >= options.minNodesForThreads;
}

void PipelineRunner::runOnThreads(size_t most, function_ref<void()> work) {
  constexpr unsigned maxThreads = 256;
  llvm::ThreadPoolStrategy strategy =
      llvm::hardware_concurrency(std::min(options.threads, maxThreads));
  size_t count = std::min<size_t>(strategy.compute_thread_count(), most);
  if (count < 2)
    return work();
  if (!pool)
    pool = std::make_unique<ThreadPool>(strategy);
  for (; count > 1; --count)
    pool->async(work);
  work();
  pool->wait();
}

Error PipelineRunner::runOnLevel(Step &step, ArrayRef<Graph *> level,
                                 std::vector<PassOutcome> &outcomes) {
  bool local =
      llvm::all_of(step.passes, [](Pass *pass) { return pass->isLocal(); });
  std::vector<GraphResult> results(level.size());
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t index = next++; index < level.size(); index = next++) {
      GraphRun(step, *level[index], results[index]).run();
      // Local passes finish the level, so that what a failure leaves behind
      // does not depend on how far the other threads had come.
      if (results[index].error && !local)
        return;
    }
  };
  if (local && isWorthThreads(level))
    runOnThreads(level.size(), work);
  else
    work();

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
