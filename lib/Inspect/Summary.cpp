#include "espalier/Inspect/Summary.h"

#include "Inspect/Liveness.h"
#include "Inspect/Scopes.h"
#include "Inspect/Suggestions.h"
#include "Inspect/Types.h"
#include "Inspect/Walks.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

#include <map>

using namespace espalier;
using namespace espalier::inspect;

namespace {

class Summarizer {
public:
  Summarizer(Graph &graph, Summary &summary) : graph(graph), summary(summary) {}

  void run();

private:
  /// Returns the outputs that had to be guessed.
  std::vector<Node> listInterface(const FrameAnalysis *frames);
  void countDead();
  void countOps();
  void weigh();
  void listScopes();
  void listLoops(const FrameAnalysis &frames);
  void findAsynchronousOps(const Liveness &needed);
  void findSetUp();

  Summary::Tensor typed(OutDataAnchor value) {
    return {value, types.of(value)};
  }

  Graph &graph;
  Summary &summary;
  Types types;
  Liveness liveness;
};

using OpCounts = std::map<StringRef, uint64_t>;

} // namespace

static std::vector<Summary::OpCount> byFrequency(const OpCounts &counts) {
  std::vector<Summary::OpCount> ops;
  for (auto [op, count] : counts)
    if (count > 0)
      ops.push_back({op, count});
  llvm::sort(ops, [](const auto &a, const auto &b) {
    return std::tie(b.count, a.op) < std::tie(a.count, b.op);
  });
  return ops;
}

std::vector<Node> Summarizer::listInterface(const FrameAnalysis *frames) {
  for (Node input : graph.inputs())
    if (input.numOutputs() > 0)
      summary.inputs.push_back(typed(input));

  SmallVector<Node> netOutputs = graph.netOutputs();
  for (Node outputs : netOutputs) {
    for (OutDataAnchor value : outputs.operands())
      if (value)
        summary.outputs.push_back(typed(value));
    for (Node target : outputs.inControl())
      if (!target.is({Trait::Input, Trait::Source}))
        summary.targets.push_back(target);
  }
  if (!netOutputs.empty())
    return {};

  constexpr size_t mostGuesses = 8;
  const Ends &ends = summary.ends.emplace(graph, frames);
  ArrayRef<Node> likely = ends[Purpose::Prediction].take_front(mostGuesses);
  for (Node node : likely)
    summary.outputs.push_back(typed(node));
  return likely;
}

void Summarizer::countDead() {
  if (summary.ends && summary.outputs.empty())
    return;
  summary.numDead = summary.size.nodes;
  for (const auto &[one, live] : liveness) {
    summary.numDead -= live.size();
    for (Node node : one->nodesWith(Trait::Implicit))
      summary.numDead += live.contains(node);
  }
}

void Summarizer::countOps() {
  OpCounts counts;
  for (const Graph *one : graph.allGraphs()) {
    summary.numFunctions += one->isFunction();
    summary.numBodies += bool(one->owner());
    for (const OpInfo &op : one->ops())
      if (!op.traits.has(Trait::Implicit))
        counts[op.name] += op.numNodes;
  }
  summary.ops = byFrequency(counts);
}

static void prefetchRecord(Node node) {
  constexpr size_t cacheLine = 64;
  StringRef start = node.source().take_front(3 * cacheLine);
  for (size_t at = 0; at < start.size(); at += cacheLine)
    __builtin_prefetch(start.data() + at);
}

void Summarizer::weigh() {
  // Of weights of one size, the earlier comes first.
  std::multimap<uint64_t, Summary::Weight, std::greater<>> largest;
  for (const Graph *one : graph.allGraphs()) {
    std::vector<Node> weights =
        OpFilter(*one, [](const OpInfo &op) {
          return op.traits.has(Trait::Constant) || isVariable(op.name);
        }).nodes();
    for (size_t index = 0; index < weights.size(); ++index) {
      // The records lie far apart in the file.
      if (size_t ahead = index + 8; ahead < weights.size())
        prefetchRecord(weights[ahead]);
      Node node = weights[index];
      TensorType type = typeOfWeight(node);
      uint64_t bytes = sizeInBytes(type);
      ++summary.numWeights;
      summary.weightBytes = llvm::SaturatingAdd(summary.weightBytes, bytes);
      if (largest.size() == summary.limit && bytes <= largest.rbegin()->first)
        continue;
      largest.insert({bytes, {node, std::move(type), bytes}});
      if (largest.size() > summary.limit)
        largest.erase(std::prev(largest.end()));
    }
  }
  llvm::append_range(summary.weights, llvm::make_second_range(largest));
}

/// For each scope, the one that the summary lists in its place, if any.
static std::vector<ScopeId> chooseScopes(const ScopeTree &tree) {
  constexpr uint32_t fewestToSplit = 16;
  uint32_t half = std::max(tree[ScopeId(0)].numNodes / 2, fewestToSplit);
  std::vector<bool> isSplit(tree.size());
  for (uint32_t index = 1; index < tree.size(); ++index)
    if (ScopeId parent = tree[ScopeId(index)].parent;
        tree[parent].numNodes > half)
      isSplit[parent.index()] = true;

  std::vector<ScopeId> listed(tree.size());
  for (uint32_t index = 1; index < tree.size(); ++index) {
    ScopeId outer = listed[tree[ScopeId(index)].parent.index()];
    if (!isSplit[index])
      listed[index] = outer ? outer : ScopeId(index);
  }
  return listed;
}

void Summarizer::listScopes() {
  // Constants and what is computed from them are no places to cut.
  NodeSet computed = descendants(
      graph, graph.inputs(), Along::Data,
      [&, &live = liveness[&graph]](Node node) { return live.contains(node); });
  ScopeTree tree;
  ScopeId root = tree.add({});
  NodeMap<ScopeId> scopeOf(graph);
  computed.forEach(graph, [&](Node node) {
    if (!node.is({Trait::Implicit, Trait::Input}))
      scopeOf[node] = tree.place(node, root);
  });
  tree.sum();

  std::vector<ScopeId> listed = chooseScopes(tree);
  llvm::DenseMap<uint32_t, size_t> rows;
  for (uint32_t index = 1; index < tree.size(); ++index) {
    const Scope &scope = tree[ScopeId(index)];
    if (listed[index] == ScopeId(index) && scope.numNodes > 1 &&
        summary.numScopes++ <
            2 * std::min<uint64_t>(summary.limit, UINT32_MAX)) {
      rows[index] = summary.scopes.size();
      summary.scopes.push_back({scope.name, scope.numNodes, {}, 0});
    }
  }
  if (rows.empty())
    return;

  auto listedOf = [&](Node node) {
    ScopeId id = scopeOf.lookup(node);
    return id ? listed[id.index()] : id;
  };
  computed.forEach(graph, [&](Node node) {
    ScopeId id = listedOf(node);
    auto row = id ? rows.find(id.index()) : rows.end();
    if (row == rows.end())
      return;
    Summary::Scope &scope = summary.scopes[row->second];
    for (OutDataAnchor value : node.outputs())
      if (llvm::any_of(value.uses(),
                       [&](InDataAnchor use) {
                         return computed.contains(use.node()) &&
                                listedOf(use.node()) != id;
                       }) &&
          scope.numResults++ < summary.limit)
        scope.results.push_back(typed(value));
  });
}

void Summarizer::listLoops(const FrameAnalysis &frames) {
  ArrayRef<Frame> all = frames.frames();
  summary.numFrames = all.size();
  if (all.empty())
    return;
  std::vector<uint64_t> sizes(all.size());
  for (Node node : graph.nodes())
    if (FrameId id = frames.frameOf(node))
      ++sizes[id.index()];
  for (size_t index = all.size(); index-- > 0;)
    if (FrameId parent = all[index].parent)
      sizes[parent.index()] += sizes[index];
  for (auto [frame, size] : llvm::zip(all, sizes))
    if (!frame.parent && summary.numLoops++ < summary.limit)
      summary.loops.push_back({frame.name.str(), size});
}

void Summarizer::findAsynchronousOps(const Liveness &needed) {
  OpCounts counts;
  for (const auto &[one, live] : needed) {
    if (!one->contains(asynchronous))
      continue;
    std::vector<uint64_t> byOp(one->ops().size());
    live.forEach(*one, [&](Node node) {
      byOp[node.opId().index()] += node.is(asynchronous);
    });
    for (auto [op, count] : llvm::zip(one->ops(), byOp))
      counts[op.name] += count;
  }
  summary.asynchronousOps = byFrequency(counts);
}

void Summarizer::findSetUp() {
  const NodeSet &live = liveness[&graph];
  if (llvm::none_of(findVariables(graph),
                    [&](Node variable) { return live.contains(variable); }))
    return;
  for (Purpose purpose : {Purpose::Saving, Purpose::State})
    for (Node end : (*summary.ends)[purpose])
      if (end.is(Trait::NoOp) && !summary.setUp)
        summary.setUp = end;
}

void Summarizer::run() {
  AnalysisManager analyses;
  std::optional<FrameAnalysis> frames;
  summary.frameError =
      llvm::toString(FrameAnalysis::compute(graph, analyses).moveInto(frames));
  std::vector<Node> guesses = listInterface(frames ? &*frames : nullptr);
  StringRef opSet = graph.opSet().name();
  if ((opSet == "tensorflow" || opSet == "tfjs") && !summary.outputs.empty()) {
    liveness = findLiveNodes(graph, guesses, LiveFor::Outputs);
    findAsynchronousOps(liveness);
  }
  liveness =
      findLiveNodes(graph, guesses, LiveFor::WholeModel, std::move(liveness));
  countDead();
  countOps();
  weigh();
  listScopes();
  if (summary.ends)
    findSetUp();

  if (!frames)
    return;
  listLoops(*frames);
  if (opSet == "tfjs" && summary.asynchronousOps &&
      !summary.asynchronousOps->empty())
    summary.synchronousPart =
        findSynchronousPart(graph, liveness[&graph], *frames);
}

Summary Summary::compute(const Model &model, const SummaryOptions &options) {
  Summary summary;
  summary.limit = std::max<uint64_t>(options.limit, 1);
  summary.format = model.format();
  summary.metadata = metadataOf(model);
  summary.bytes = model.sizeOnDisk();
  summary.size = measure(model.graph());
  Summarizer(model.graph(), summary).run();
  summary.suggestions = suggestCommands(summary, options);
  return summary;
}
