/// \file
/// A constant that waits for nothing is always ready, never dead and in no loop
/// frame, so waiting for it means nothing. A control input is what puts a
/// constant into a branch or a frame, so one that has any is left alone.

#include "espalier/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class UselessControlOutRemovePass final : public NodePass {
public:
  void run(Node constant, PassContext &context) override;
  bool appliesTo(const OpInfo &op) const override {
    return op.traits.has(Trait::Constant);
  }
  bool isLocal() const override { return true; }

private:
  Statistic edges{*this, "edges", "Control edges removed"};
  Statistic constants{*this, "constants", "Unread constants removed"};
};

} // namespace

void UselessControlOutRemovePass::run(Node constant, PassContext &context) {
  if (llvm::any_of(constant.inControl(),
                   [](Node input) { return !input.is(Trait::Source); }) ||
      !context.rewrite(constant, "the constant orders nothing"))
    return;

  for (Node successor : constant.outControl()) {
    bool marksTarget = constant.isPinned() && successor.is(Trait::NetOutput);
    if (!marksTarget && !successor.is(Trait::Sink))
      edges += constant.outControl().remove(successor);
  }
  if (!constant.hasUses() && constant.erase())
    ++constants;
}

void espalier::registerUselessControlOutRemove(PassRegistry &registry) {
  registry.add<UselessControlOutRemovePass>(
      "useless-control-out-remove",
      "Remove the control outputs of constants that wait for nothing",
      {"UselessControlOutRemovePass"});
}
