/// \file
/// Removes the results of a body or function that no caller reads, and then the
/// arguments that nothing needs. In a loop these go together, as a lane.

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/IR/Conditions.h"
#include "espalier/Passes/Passes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

/// Callees, and all the nodes that run them, each in the same way.
class Trimmer {
public:
  Trimmer(CallSite site, ArrayRef<Node> callers);

  /// Returns whether anything can go.
  bool plan();
  size_t apply();
  /// Copies a known flag into the callees, where it may decide a branch.
  void sinkFlags();

private:
  struct Part {
    Graph *graph;
    SmallVector<Node> arguments;
    NodeSet needed;
  };

  bool isLoop() const { return site.kind == CallSite::Kind::Loop; }
  bool mustKeepResult(unsigned lane, ArrayRef<Effects> effects) const;
  bool mustKeepOperand(unsigned lane) const;
  void need(Part &part, ArrayRef<Node> nodes);
  void keepResult(unsigned lane);
  void keepArgument(unsigned lane);
  void seed(Part &part);

  CallSite site;
  ArrayRef<Node> callers;
  /// The callees, then the condition if there is one.
  SmallVector<Part, 2> parts;
  llvm::BitVector keptArguments;
  llvm::BitVector keptResults;
  /// Lanes of a loop whose arguments are needed, so that their results are.
  SmallVector<unsigned> pending;
};

class TrimBodiesPass final : public GraphPass {
public:
  Error run(Graph &mainGraph, PassContext &context) override;
  bool runsOnNestedGraphs() const override { return false; }

private:
  Statistic removed{*this, "removed", "Arguments and results removed"};
};

} // namespace

Trimmer::Trimmer(CallSite description, ArrayRef<Node> callers)
    : site(std::move(description)), callers(callers) {
  for (Graph *callee : site.callees) {
    parts.push_back({callee, callee->inputs(), NodeSet(*callee)});
    auto &arguments = parts.back().arguments;
    arguments.erase(arguments.begin(), arguments.begin() + site.firstArgument);
  }
  if (site.condition)
    parts.push_back({site.condition, site.condition->inputs(), {}});
  keptArguments.resize(unsigned(parts.front().arguments.size()));
  keptResults.resize(resultsOf(*parts.front().graph).numInputs() -
                     site.firstResult);
}

void Trimmer::need(Part &part, ArrayRef<Node> nodes) {
  auto enter = [&](Node node) {
    if (!node.is(Trait::Input))
      return true;
    const Node *at = llvm::partition_point(
        part.arguments, [&](Node other) { return other.id() < node.id(); });
    if (at != part.arguments.end() && *at == node)
      keepArgument(unsigned(at - part.arguments.begin()));
    return true;
  };
  walkBackwards(nodes, part.needed, enter, [](OutDataAnchor) { return true; });
}

void Trimmer::keepArgument(unsigned lane) {
  if (isLoop() && !keptArguments.test(lane))
    pending.push_back(lane);
  keptArguments.set(lane);
}

void Trimmer::keepResult(unsigned lane) {
  keptResults.set(lane);
  if (isLoop() && lane < keptArguments.size())
    keepArgument(lane);
  for (Part &part : parts)
    if (part.graph != site.condition)
      need(part,
           resultsOf(*part.graph).operand(site.firstResult + lane).node());
}

/// Marks what runs whichever lanes stay.
void Trimmer::seed(Part &part) {
  Node results = resultsOf(*part.graph);
  SmallVector<Node> roots = part.graph->pinnedNodes();
  for (Node awaited : results.inControl())
    if (!awaited.is(Trait::Input))
      roots.push_back(awaited);
  unsigned fixed =
      part.graph == site.condition ? results.numInputs() : site.firstResult;
  for (unsigned index = 0; index < fixed; ++index)
    roots.push_back(results.operand(index).node());
  need(part, roots);
}

bool Trimmer::mustKeepResult(unsigned lane, ArrayRef<Effects> effects) const {
  for (Node caller : callers) {
    // Its outputs may be known by their numbers.
    if (caller.isKnownByName() && !caller.graph().semantics().namesValues())
      return true;
    if (lane < caller.numOutputs() && caller.output(lane).hasUses())
      return true;
  }
  for (auto [callee, known] : llvm::zip(site.callees, effects))
    if (known.carriesEffect(
            resultsOf(*callee).operand(site.firstResult + lane).node()))
      return true;
  return lane < site.fixedLanes;
}

/// A caller goes on waiting for an operand that it no longer reads.
static bool needsWaiting(OutDataAnchor operand) {
  Node producer = operand.node();
  return producer.graph().semantics().hasControlEdges() &&
         !(producer.is({Trait::Input, Trait::Constant, Trait::Capture}) &&
           producer.inControl().empty() && !producer.operand(0));
}

bool Trimmer::mustKeepOperand(unsigned lane) const {
  return llvm::any_of(callers, [&](Node caller) {
    OutDataAnchor operand = caller.operand(site.firstInput + lane);
    return needsWaiting(operand) && (operand.node().is(deadOutputs) ||
                                     caller.is(Trait::NoControlInputs));
  });
}

bool Trimmer::plan() {
  SmallVector<Effects, 2> effects;
  for (Graph *callee : site.callees)
    effects.emplace_back(*callee);
  for (Part &part : parts)
    seed(part);
  for (unsigned lane = 0; lane < keptResults.size(); ++lane)
    if (mustKeepResult(lane, effects))
      keepResult(lane);
  // Some formats have no way to write a node without outputs.
  if (keptResults.none() && !keptResults.empty())
    keepResult(0);
  for (unsigned lane = 0; lane < keptArguments.size(); ++lane)
    if (mustKeepOperand(lane))
      keepArgument(lane);
  while (!pending.empty())
    keepResult(pending.pop_back_val());
  return !keptArguments.all() || !keptResults.all();
}

static SmallVector<unsigned> unsetBits(const llvm::BitVector &bits,
                                       unsigned offset) {
  SmallVector<unsigned> indices;
  for (unsigned index = 0; index < bits.size(); ++index)
    if (!bits.test(index))
      indices.push_back(offset + index);
  return indices;
}

static void removeAnchors(Node node, ArrayRef<unsigned> inputs,
                          ArrayRef<unsigned> outputs) {
  for (unsigned index : llvm::reverse(inputs))
    node.removeInput(index);
  for (unsigned index : llvm::reverse(outputs))
    if (index < node.numOutputs())
      node.removeOutput(index);
}

size_t Trimmer::apply() {
  SmallVector<unsigned> inputs = unsetBits(keptArguments, site.firstInput);
  SmallVector<unsigned> outputs = unsetBits(keptResults, 0);
  for (Node caller : callers) {
    for (unsigned index : inputs)
      if (needsWaiting(caller.operand(index)))
        caller.inControl().add(caller.operand(index).node());
    caller.graph().semantics().willRemoveAnchors(caller, inputs, outputs);
    removeAnchors(caller, inputs, outputs);
  }

  SmallVector<unsigned> results = unsetBits(keptResults, site.firstResult);
  for (Part &part : parts) {
    if (part.graph != site.condition)
      removeAnchors(resultsOf(*part.graph), results, results);
    for (Node node : part.graph->nodesWith(
             {Trait::Input, Trait::NetOutput, Trait::Source, Trait::Sink}))
      part.needed.insert(node);
    for (unsigned lane : unsetBits(keptArguments, 0))
      part.needed.erase(part.arguments[lane]);
    part.graph->erase(part.needed.complement(*part.graph));
  }
  for (Node caller : callers)
    caller.trimCaptures();
  return inputs.size() + outputs.size();
}

void Trimmer::sinkFlags() {
  if (callers.size() != 1)
    return;
  for (unsigned lane = 0; lane < keptArguments.size(); ++lane) {
    // In a loop, only a lane that goes round unchanged keeps its first value.
    const Part &body = parts.front();
    if (isLoop() && resultsOf(*body.graph).operand(site.firstResult + lane) !=
                        OutDataAnchor(body.arguments[lane]))
      continue;
    std::optional<KnownScalar> flag =
        evaluateScalar(callers.front().operand(site.firstInput + lane));
    if (!flag || flag->type != ElementType::Bool || !flag->isRankZero)
      continue;
    for (Part &part : parts)
      if (Node argument = part.arguments[lane]; argument.hasUses())
        argument.output().replaceUses(part.graph->semantics().createConstant(
            *part.graph, Tensor::scalar(flag->value != 0), {}));
  }
}

/// The one way in which `callers` run graphs that nothing else runs.
static std::optional<CallSite> findSharedSite(ArrayRef<Node> callers,
                                              const CallGraph &calls) {
  std::optional<CallSite> shared;
  Node previous;
  for (Node caller : callers) {
    std::optional<CallSite> site = findCallSite(caller);
    if (!site || std::exchange(previous, caller) == caller ||
        !caller.graph().semantics().canRemoveAnchors(caller) ||
        (shared &&
         (site->kind != shared->kind || site->callees != shared->callees ||
          site->condition != shared->condition)))
      return std::nullopt;
    shared = std::move(site);
  }
  auto isOurs = [&](const Graph *callee) {
    return !callee ||
           (calls.isPrivateTo(*callee, callers) && !calls.mayRecurse(*callee));
  };
  if (!shared || !llvm::all_of(shared->callees, isOurs) ||
      !isOurs(shared->condition))
    return std::nullopt;
  return shared;
}

Error TrimBodiesPass::run(Graph &mainGraph, PassContext &context) {
  if (mainGraph.children().empty())
    return Error::success();
  CallGraph calls(mainGraph);
  // Trimming erases nodes of the callees, so it waits until the last of them
  // comes up: by then, nothing more is to be done to what those nodes run.
  llvm::DenseSet<const Graph *> visited = {nullptr};
  for (Graph *graph : calls.liveGraphs()) {
    visited.insert(graph);
    // In a recursion that order fails, and a caller may be gone by now.
    if (calls.mayRecurse(*graph))
      continue;
    Node owner = graph->owner();
    ArrayRef<Node> callers =
        owner ? ArrayRef<Node>(owner) : calls.referencesTo(*graph);
    std::optional<CallSite> site = findSharedSite(callers, calls);
    auto isVisited = [&](const Graph *one) { return visited.contains(one); };
    if (!site || !llvm::all_of(site->callees, isVisited) ||
        !isVisited(site->condition) ||
        !context.rewrite(callers.front(), "no caller needs the value"))
      continue;
    Trimmer trimmer(std::move(*site), callers);
    trimmer.sinkFlags();
    if (trimmer.plan())
      removed += trimmer.apply();
  }
  return Error::success();
}

void espalier::registerTrimBodies(PassRegistry &registry) {
  registry.add<TrimBodiesPass>(
      "trim-bodies",
      "Remove unused results, arguments and loop-carried values of bodies and "
      "functions");
}
