#include "espalier/Rewrite/PatternPass.h"

#include "espalier/Rewrite/RuleList.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace espalier;

namespace {

struct Rule {
  bool appliesTo(OpTraits traits) const {
    return !entry->isSkipped() &&
           (rootTraits.empty() || traits.has(rootTraits));
  }

  RuleList::Entry *entry;
  /// Empty if the roots are given by name.
  OpTraits rootTraits;
  RuleFunction function;
};

} // namespace

/// The rules, indexed by root op.
class PatternPass::Rules {
public:
  explicit Rules(Pass &owner) : list(owner) {}

  void add(Rule added, OpFilter roots) {
    Rule &rule = all.emplace_back(std::move(added));
    SmallVector<StringRef> ops;
    llvm::SplitString(roots.names(), ops, "|");
    for (StringRef op : ops)
      byOp.try_emplace(op, byTraits).first->second.push_back(&rule);
    if (roots.traits().empty())
      return;
    byTraits.push_back(&rule);
    for (auto &entry : byOp)
      entry.second.push_back(&rule);
  }

  /// Those that name `op`, and all that go by traits.
  ArrayRef<Rule *> candidates(StringRef op) const {
    auto found = byOp.find(op);
    return found == byOp.end() ? byTraits : found->second;
  }

  RuleList list;

private:
  std::deque<Rule> all;
  llvm::StringMap<std::vector<Rule *>> byOp;
  std::vector<Rule *> byTraits;
};

PatternPass::PatternPass() : rules(std::make_unique<Rules>(*this)) {}
PatternPass::~PatternPass() = default;

void PatternPass::addRule(StringRef name, StringRef description, OpFilter roots,
                          RuleFunction rule) {
  if (std::optional<OpKind> kind = roots.kind())
    rule = [kind, inner = std::move(rule)](Rewriter &rewriter) {
      if (hasKind(rewriter.root(), *kind))
        inner(rewriter);
    };
  rules->add(
      {&rules->list.add(name, description), roots.traits(), std::move(rule)},
      roots);
}

bool PatternPass::appliesTo(const OpInfo &op) const {
  return llvm::any_of(rules->candidates(op.name), [&](const Rule *rule) {
    return rule->appliesTo(op.traits);
  });
}

void PatternPass::run(Node node, PassContext &context) {
  OpId op = node.opId();
  for (Rule *rule : rules->candidates(node.op())) {
    if (rule->appliesTo(node.traits()))
      rule->entry->attempt(node, context, rule->function);
    if (node.isErased() || node.opId() != op)
      return;
  }
}

std::vector<StringRef> PatternPass::ruleNames() const {
  return rules->list.names();
}

void espalier::addPatternPass(PassRegistry &registry, StringRef name,
                              StringRef description, OpFilter roots,
                              RuleFunction rule) {
  registry.add(name, description,
               [name = name.str(), description = description.str(),
                ops = roots.names().str(), roots, rule = std::move(rule)] {
                 auto pass = std::make_unique<PatternPass>();
                 pass->addRule(name, description,
                               ops.empty() ? roots : OpFilter(ops), rule);
                 return pass;
               });
}
