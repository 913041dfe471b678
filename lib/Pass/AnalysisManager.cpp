#include "espalier/Pass/AnalysisManager.h"

#include "IR/GraphImpl.h"

#include "espalier/Pass/Instrumentation.h"

#include "llvm/ADT/ScopeExit.h"

#include <mutex>

using namespace espalier;

struct AnalysisManager::State {
  struct Entry {
    Result result;
    uint64_t revision = 0;
    bool beingComputed = false;
  };
  using Entries = std::map<std::pair<uint64_t, std::string>, Entry>;

  /// Only the thread that works on a graph touches that graph's entries.
  Entry &entryFor(StringRef name, const Graph &graph) {
    std::scoped_lock lock(mutex);
    auto [model, isNew] =
        models.try_emplace(detail::GraphImpl::of(graph).model);
    if (isNew)
      std::erase_if(models, [](auto &other) { return other.first.expired(); });
    return model->second[{graph.serial(), name.str()}];
  }

  void report(StringRef name, const Graph &graph,
              std::chrono::steady_clock::time_point start) const {
    Milliseconds time = std::chrono::steady_clock::now() - start;
    for (Instrumentation *instrumentation : instrumentations)
      instrumentation->afterAnalysis(name, graph, time);
  }

  std::mutex mutex;
  /// A weak pointer tells a model even from a later one at the same address.
  std::map<std::weak_ptr<detail::ModelState>, Entries, std::owner_less<>>
      models;
  std::vector<Instrumentation *> instrumentations;
};

AnalysisManager::AnalysisManager() : state(std::make_unique<State>()) {}
AnalysisManager::~AnalysisManager() = default;

void AnalysisManager::setInstrumentations(
    ArrayRef<Instrumentation *> instrumentations) {
  state->instrumentations = instrumentations.vec();
}

Error AnalysisManager::runUncached(StringRef name, const Graph &graph,
                                   function_ref<Error()> compute) const {
  auto start = std::chrono::steady_clock::now();
  Error error = compute();
  state->report(name, graph, start);
  return error;
}

const void *AnalysisManager::findErased(StringRef name,
                                        const Graph &graph) const {
  const State::Entry &entry = state->entryFor(name, graph);
  return entry.revision == graph.revision() ? entry.result.get() : nullptr;
}

Expected<const void *>
AnalysisManager::getErased(StringRef name, Graph &graph,
                           function_ref<Expected<Result>()> compute) {
  State::Entry &entry = state->entryFor(name, graph);
  if (entry.result && entry.revision == graph.revision())
    return entry.result.get();
  if (std::exchange(entry.beingComputed, true))
    return makeError("the analysis " + quote(name) + " depends on itself");
  auto done = llvm::make_scope_exit([&] { entry.beingComputed = false; });

  entry.result.reset();
  auto start = std::chrono::steady_clock::now();
  Expected<Result> result = compute();
  state->report(name, graph, start);

  if (!result)
    return result.takeError();
  entry.result = std::move(*result);
  entry.revision = graph.revision();
  return entry.result.get();
}
