/// \file
/// Tries the rules on each node, after the nodes before it have settled. Shapes
/// then never have to be worked out again within a sweep.

#include "Budget.h"
#include "KnownValues.h"
#include "Simplification.h"

#include "espalier/Analysis/Effects.h"
#include "espalier/Analysis/TopologicalOrder.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/RuleList.h"

#include <array>

using namespace espalier;
using namespace espalier::simplify;

namespace {

struct ListedRule {
  const Rule *rule;
  RuleList::Entry *entry;
};
using RulesByKind =
    std::array<std::vector<ListedRule>, size_t(OpKind::Custom) + 1>;

/// One walk over one graph.
class Sweep final : GraphListener {
public:
  Sweep(Graph &graph, const RulesByKind &rules, Shapes &shapes, Budget &budget,
        PassContext &context)
      : graph(graph), rules(rules), shapes(shapes), budget(budget),
        context(context) {
    graph.addListener(*this);
  }
  Sweep(const Sweep &) = delete;
  Sweep &operator=(const Sweep &) = delete;
  ~Sweep() override { graph.removeListener(*this); }

  void run();

private:
  void nodeErasing(Node node) override { budget.noteErased(node); }
  void edgeRemoved(Node from, Node) override { released.push_back(from); }

  void settle(Node node, bool isInert);
  bool tryRules(Node node, bool isInert);
  void eraseUnread();

  Graph &graph;
  const RulesByKind &rules;
  Shapes &shapes;
  Budget &budget;
  PassContext &context;
  KnownValues knownValues;
  bool sharesValues = true;
  /// These have lost a reader.
  SmallVector<Node> released;
};

class SimplifyPass final : public GraphPass {
public:
  SimplifyPass();

  Error run(Graph &top, PassContext &context) override;
  bool runsOnNestedGraphs() const override { return false; }
  std::vector<StringRef> ruleNames() const override { return list.names(); }

private:
  Option<int64_t> maxGrowth{
      *this, "max-growth",
      "The bytes by which one rewrite may make the model grow", 1 << 20};
  Option<int64_t> maxMemory{*this, "max-memory",
                            "The bytes that computed weights may take in all",
                            int64_t(1) << 30};
  Statistic declined{*this, "over-budget", "Rewrites left out for their cost"};
  RuleList list{*this};
  RulesByKind rules;
};

} // namespace

/// What a rewrite leaves unread must not pass for a reader in the next match.
void Sweep::eraseUnread() {
  while (!released.empty()) {
    Node node = released.pop_back_val();
    if (!node.isErased() && !node.hasUses() && node.outControl().empty() &&
        isPure(node))
      node.erase();
  }
}

bool Sweep::tryRules(Node node, bool isInert) {
  if (!node.is(Trait::Pure) || node.is(Trait::Constant))
    return false;
  std::optional<Invocation> call = shapes.describe(node);
  if (!call)
    return false;
  // Such a reader needs a buffer of its own.
  for (OutDataAnchor value : node.outputs())
    for (InDataAnchor use : value.uses())
      if (use.node().is(Trait::MutatesInput) && use.index() == 0)
        return false;

  for (const ListedRule &listed : rules[size_t(call->kind())])
    if (listed.entry->attempt(node, context, [&](Rewriter &rewriter) {
          if (isInert)
            rewriter.assumeInert();
          Simplification attempt(rewriter, *call, shapes, budget,
                                 isInert && sharesValues ? &knownValues
                                                         : nullptr);
          listed.rule->apply(attempt);
        }))
      return true;
  if (isInert && sharesValues)
    knownValues.add(*call);
  return false;
}

/// Goes on with the nodes that replace `node`, in the order they were made.
void Sweep::settle(Node node, bool isInert) {
  uint32_t next = graph.nodeIdLimit();
  uint32_t counted = next;
  // Far more than any one node leads to, unless two rules undo each other.
  unsigned rewritesLeft = 1024;
  for (;;) {
    if (rewritesLeft == 0 && !node.isErased())
      return context.fail("the rules do not settle at " + describe(node));
    if (!node.isErased() && tryRules(node, isInert)) {
      --rewritesLeft;
      for (; counted < graph.nodeIdLimit(); ++counted)
        if (Node added = graph.node(NodeId(counted)); !added.isErased())
          budget.noteAdded(added);
      eraseUnread();
    }
    if (next == graph.nodeIdLimit())
      return;
    node = graph.node(NodeId(next++));
  }
}

void Sweep::run() {
  constexpr uint32_t pollInterval = 4096;
  std::optional<Effects> effects;
  if (graph.semantics().hasControlEdges()) {
    effects.emplace(graph);
    // Such a runtime lets a caller feed only the inputs that its fetches need.
    sharesValues = !graph.isMain() || graph.inputs().size() <= 1;
  }
  uint32_t visits = 0;
  bool stops = false;
  TopologicalOrder(graph).forEach([&](Node node) {
    stops = stops || (++visits % pollInterval == 0 && context.shouldStop());
    if (!stops)
      settle(node, !effects || effects->isInert(node));
  });
}

SimplifyPass::SimplifyPass() {
  for (ArrayRef<Rule> group :
       {foldingRules(), identityRules(), linearRules(), reshapeRules(),
        sliceRules(), broadcastRules(), activationRules(), arithmeticRules(),
        normalizationRules()})
    for (const Rule &rule : group) {
      RuleList::Entry &entry = list.add(rule.name, rule.description);
      for (size_t kind = 0; kind < rules.size(); ++kind)
        if (rule.appliesTo(OpKind(kind)))
          rules[kind].push_back({&rule, &entry});
    }
}

Error SimplifyPass::run(Graph &top, PassContext &context) {
  Shapes shapes;
  Budget budget(top, shapes, {*maxGrowth, *maxMemory}, declined);
  std::vector<Graph *> graphs = {&top};
  for (size_t next = 0; next < graphs.size(); ++next) {
    Sweep(*graphs[next], rules, shapes, budget, context).run();
    llvm::append_range(graphs, graphs[next]->children());
  }
  return Error::success();
}

void espalier::registerSimplify(PassRegistry &registry) {
  registry.add<SimplifyPass>(
      "simplify", "Fold constants, and rewrite by what ops mean and by shapes");
}
