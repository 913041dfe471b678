/// \file
/// Passes made of rewrite rules, described in docs/patterns.md.

#ifndef ESPALIER_REWRITE_PATTERNPASS_H
#define ESPALIER_REWRITE_PATTERNPASS_H

#include "espalier/Pass/PassRegistry.h"
#include "espalier/Rewrite/Rewriter.h"

namespace espalier {

/// Tries to rewrite Rewriter::root. It has applied if the graph has changed.
using RuleFunction = std::function<void(Rewriter &)>;

/// Tries its rules on each node, in the order in which they were added. Each
/// has a statistic under its name, and the option `skip=a,b` leaves rules out.
class PatternPass : public NodePass {
public:
  PatternPass();
  ~PatternPass() override;

  /// `rule` is tried on the nodes that `roots` accepts. Call this before the
  /// pass is used; the strings are copied.
  void addRule(StringRef name, StringRef description, OpFilter roots,
               RuleFunction rule);

  void run(Node node, PassContext &context) final;
  bool appliesTo(const OpInfo &op) const final;
  std::vector<StringRef> ruleNames() const final;

private:
  class Rules;
  std::unique_ptr<Rules> rules;
};

/// Registers a pass of one rule, which has the name of the pass.
void addPatternPass(PassRegistry &registry, StringRef name,
                    StringRef description, OpFilter roots, RuleFunction rule);

} // namespace espalier

#endif // ESPALIER_REWRITE_PATTERNPASS_H
