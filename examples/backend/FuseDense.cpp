#include "Backend.h"

#include "espalier/Rewrite/PatternPass.h"

using namespace espalier;
using namespace espalier::pattern;

static void fuseDense(Rewriter &rewriter) {
  OutDataAnchor x, weights, bias;
  auto product = op("MatMul", any(x), any(weights)).oneUse();
  if (rewriter.match(op("Add", product, any(bias))))
    rewriter.replace(rewriter.op("Dense", {x, weights, bias}));
}

void backend::registerFuseDense(PassRegistry &registry) {
  addPatternPass(registry, "fuse-dense", "MatMul and Add in one kernel", "Add",
                 fuseDense);
}
