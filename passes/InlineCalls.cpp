/// \file
/// Replaces a node by the graph that it runs: a call where that shrinks the
/// model, a conditional whose branch is known, and a loop that never runs.

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Effects.h"
#include "espalier/IR/Conditions.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Inline.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

/// Visits each call site of the model, callees first.
class InliningPass : public GraphPass {
public:
  Error run(Graph &mainGraph, PassContext &context) final;
  bool runsOnNestedGraphs() const final { return false; }

protected:
  struct Choice {
    /// Null for a loop that never runs.
    const Graph *callee;
    StringRef reason;
    bool allowsGates;
  };

  virtual std::optional<Choice> choose(Node node, const CallSite &site,
                                       const CallGraph &calls) const = 0;

private:
  Statistic inlined{*this, "inlined", "Nodes replaced by what they run"};
};

class InlineCallsPass final : public InliningPass {
  std::optional<Choice> choose(Node node, const CallSite &site,
                               const CallGraph &calls) const override;
};

class InlineBranchesPass final : public InliningPass {
  std::optional<Choice> choose(Node node, const CallSite &site,
                               const CallGraph &calls) const override;
};

} // namespace

Error InliningPass::run(Graph &mainGraph, PassContext &context) {
  if (mainGraph.children().empty())
    return Error::success();
  CallGraph calls(mainGraph);
  for (Graph *graph : calls.liveGraphs()) {
    std::optional<Effects> effects;
    for (Node node : graph->nodes()) {
      std::optional<CallSite> site = findCallSite(node);
      std::optional<Choice> choice =
          site ? choose(node, *site, calls) : std::nullopt;
      if (!choice || (choice->callee && choice->callee->isFunction() &&
                      calls.mayRecurse(*choice->callee)))
        continue;
      if (!effects)
        effects.emplace(*graph);
      Inliner inliner(node, *site, choice->callee, *effects);
      if ((choice->allowsGates || !inliner.needsEntryGate()) &&
          inliner.isPossible() && context.rewrite(node, choice->reason)) {
        inliner.apply();
        ++inlined;
      }
    }
  }
  return Error::success();
}

/// Whether a second copy of `callee` would be at most `limit` light nodes.
static bool isSmall(const Graph &callee, size_t limit) {
  constexpr int64_t fewElements = 64;
  size_t size = 0;
  for (Node node : callee.nodes()) {
    size += !node.is({Trait::Input, Trait::NetOutput});
    if (size > limit || node.hasBodies())
      return false;
    if (node.is(Trait::Constant))
      if (std::optional<Tensor> value = node.constantValue();
          !value || value->numElements() > fewElements)
        return false;
  }
  return true;
}

std::optional<InliningPass::Choice>
InlineCallsPass::choose(Node node, const CallSite &site,
                        const CallGraph &calls) const {
  if (site.kind != CallSite::Kind::Call)
    return std::nullopt;
  const Graph &callee = *site.callees.front();
  if (calls.isPrivateTo(callee, node))
    return Choice{&callee, "it is the only call of its function", false};
  if (!callee.isExported() && isSmall(callee, 1))
    return Choice{&callee, "its function is no larger than a call", false};
  return std::nullopt;
}

static std::optional<long double> evaluateCondition(const CallSite &site,
                                                    OutDataAnchor value,
                                                    Substitution substitute) {
  std::optional<KnownScalar> known = evaluateScalar(value, substitute);
  if (!known || isFloat(known->type) ||
      !(known->isRankZero || site.ignoresRank))
    return std::nullopt;
  return known->value;
}

static bool neverRuns(Node loop, const CallSite &site) {
  for (std::optional<unsigned> input :
       {site.tripCountInput, site.conditionInput})
    if (input &&
        evaluateCondition(site, loop.operand(*input), nullptr).value_or(1) <= 0)
      return true;
  if (!site.condition || llvm::any_of(site.condition->nodes(), hasEffect))
    return false;
  SmallVector<Node> arguments = site.condition->inputs();
  auto initialLane = [&](Node node) {
    auto lane = unsigned(llvm::find(arguments, node) - arguments.begin());
    return lane < arguments.size() ? loop.operand(site.firstInput + lane)
                                   : OutDataAnchor();
  };
  return evaluateCondition(site, resultsOf(*site.condition).operand(0),
                           initialLane) == 0;
}

std::optional<InliningPass::Choice>
InlineBranchesPass::choose(Node node, const CallSite &site,
                           const CallGraph &calls) const {
  if (site.kind == CallSite::Kind::Loop && neverRuns(node, site))
    return Choice{nullptr, "the loop never runs", true};
  if (site.kind != CallSite::Kind::Branch)
    return std::nullopt;
  std::optional<long double> selector =
      evaluateCondition(site, node.operand(0), nullptr);
  if (!selector)
    return std::nullopt;

  bool inRange = *selector >= 0 && *selector < site.callees.size();
  const Graph &taken =
      inRange ? *site.callees[size_t(*selector)] : *site.callees.back();
  constexpr size_t mostCopied = 32;
  if (!calls.isPrivateTo(taken, node) && !isSmall(taken, mostCopied))
    return std::nullopt;
  return Choice{&taken, "its condition is known", true};
}

void espalier::registerInlining(PassRegistry &registry) {
  registry.add<InlineBranchesPass>(
      "inline-branches",
      "Replace an If on a known condition by its branch, and remove loops that "
      "never run");
  registry.add<InlineCallsPass>(
      "inline-calls", "Inline the calls where that makes the model smaller");
}
