#include "Rewrite/RuleTest.h"

using namespace espalier;
using namespace espalier::pattern;

namespace {

/// The built-in ops, with named values and no control edges, as in ONNX.
struct NamedValueSemantics : OpSemantics {
  bool hasControlEdges() const override { return false; }
  bool namesValues() const override { return true; }
};

} // namespace

static std::optional<OpSet> findRuleTestOpSet(StringRef name, int64_t version) {
  if (name == "values")
    return OpSet("values", 1, std::make_shared<NamedValueSemantics>());
  if (name != "touchy")
    return findOpSet(name, version);
  return OpSet("touchy", 1, std::make_shared<OpSemantics>())
      .define("Strict", Trait::NoControlInputs)
      .define("Variable", Trait::ReferenceOutput)
      .define("InPlace", Trait::MutatesInput);
}

RuleTest::RuleTest() {
  opSets = findRuleTestOpSet;
  addPatternPass(registry, "fuse", "Fuse", "Add", fuse);
  addPatternPass(registry, "times-one", "Drop", "Mul", timesOne);
  addPatternPass(registry, "expand-neg", "Expand", "Neg", expandNeg);
  addPatternPass(registry, "cancel", "Cancel", "Sub", cancel);
}

void RuleTest::fuse(Rewriter &rewriter) {
  OutDataAnchor x, w, b;
  if (rewriter.match(op("Add", op("MatMul", any(x), any(w)), any(b))))
    rewriter.replace(rewriter.op("Dense", {x, w, b}));
}

void RuleTest::timesOne(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Mul", any(x), scalar(1))))
    rewriter.replace(x);
}

void RuleTest::expandNeg(Rewriter &rewriter) {
  rewriter.replace(rewriter.op("Mul", {rewriter.root().operand(0),
                                       rewriter.constant(Tensor::scalar(-1))}));
}

void RuleTest::cancel(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Sub", any(x), any(x))))
    rewriter.replace(rewriter.constant(Tensor::scalar(0)));
}
