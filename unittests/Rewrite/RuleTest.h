/// \file
/// A fixture with a few rules, each a pass of its own.

#ifndef ESPALIER_UNITTESTS_REWRITE_RULETEST_H
#define ESPALIER_UNITTESTS_REWRITE_RULETEST_H

#include "BuiltinPassTest.h"

#include "espalier/Rewrite/PatternPass.h"

namespace espalier {

class RuleTest : public BuiltinPassTest {
protected:
  RuleTest();

  /// Registers `rule` as the pass "rule".
  void define(OpFilter roots, RuleFunction rule) {
    addPatternPass(registry, "rule", "A rule under test", roots,
                   std::move(rule));
  }

  /// Add(MatMul(x, w), b) to Dense(x, w, b).
  static void fuse(Rewriter &rewriter);
  /// Mul(x, 1) to x.
  static void timesOne(Rewriter &rewriter);
  /// Neg(x) to Mul(x, -1).
  static void expandNeg(Rewriter &rewriter);
  /// Sub(x, x) to 0.
  static void cancel(Rewriter &rewriter);
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_REWRITE_RULETEST_H
