#include "espalier/Rewrite/PatternPass.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

using namespace espalier;

namespace {

struct Rule {
  Rule(Pass &owner, StringRef name, StringRef description, OpTraits traits,
       RuleFunction function)
      : name(name), description(description),
        reason((name + ": " + description).str()), rootTraits(traits),
        function(std::move(function)),
        applied(owner, this->name, this->description) {}

  bool appliesTo(OpTraits traits) const {
    return !skipped && (rootTraits.empty() || traits.has(rootTraits));
  }

  std::string name;
  std::string description;
  /// For remarks.
  std::string reason;
  /// Empty if the roots are given by name.
  OpTraits rootTraits;
  RuleFunction function;
  Statistic applied;
  bool skipped = false;
};

} // namespace

/// The rules, indexed by root op, and the option that leaves some out.
class PatternPass::Rules final : public OptionBase {
public:
  explicit Rules(Pass &owner)
      : OptionBase(owner, "skip", "The rules to leave out") {}

  void index(Rule &rule, OpFilter roots) {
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

  std::vector<StringRef> names(bool onlySkipped) const {
    std::vector<StringRef> found;
    for (const Rule &rule : all)
      if (rule.skipped || !onlySkipped)
        found.emplace_back(rule.name);
    return found;
  }

  std::string syntax() const override {
    return llvm::join(names(false), "|") + ",...";
  }
  std::string spelling() const override { return llvm::join(names(true), ","); }

  std::deque<Rule> all;

private:
  bool parse(StringRef text) override {
    SmallVector<StringRef> skipped;
    llvm::SplitString(text, skipped, ",");
    std::vector<StringRef> known = names(false);
    for (StringRef name : skipped)
      if (!llvm::is_contained(known, name))
        return false;
    for (Rule &rule : all)
      rule.skipped = llvm::is_contained(skipped, rule.name);
    return true;
  }

  llvm::StringMap<std::vector<Rule *>> byOp;
  std::vector<Rule *> byTraits;
};

PatternPass::PatternPass() : rules(std::make_unique<Rules>(*this)) {}
PatternPass::~PatternPass() = default;

void PatternPass::addRule(StringRef name, StringRef description, OpFilter roots,
                          RuleFunction rule) {
  rules->index(rules->all.emplace_back(*this, name, description, roots.traits(),
                                       std::move(rule)),
               roots);
}

bool PatternPass::appliesTo(const OpInfo &op) const {
  return llvm::any_of(rules->candidates(op.name), [&](const Rule *rule) {
    return rule->appliesTo(op.traits);
  });
}

void PatternPass::run(Node node, PassContext &context) {
  Graph &graph = node.graph();
  OpId op = node.opId();
  for (Rule *rule : rules->candidates(node.op())) {
    if (!rule->appliesTo(node.traits()) || !context.rewrite(node, rule->reason))
      continue;
    uint64_t revision = graph.revision();
    {
      Rewriter rewriter(node, context);
      rule->function(rewriter);
    }
    if (graph.revision() != revision)
      ++rule->applied;
    if (node.isErased() || node.opId() != op)
      return;
  }
}

std::vector<StringRef> PatternPass::ruleNames() const {
  return rules->names(false);
}

void espalier::addPatternPass(PassRegistry &registry, StringRef name,
                              StringRef description, OpFilter roots,
                              RuleFunction rule) {
  registry.add(name, description,
               [name = name.str(), description = description.str(),
                ops = roots.names().str(), traits = roots.traits(),
                rule = std::move(rule)] {
                 auto pass = std::make_unique<PatternPass>();
                 pass->addRule(name, description,
                               ops.empty() ? OpFilter(traits) : OpFilter(ops),
                               rule);
                 return pass;
               });
}
