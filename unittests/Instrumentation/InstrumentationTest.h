/// \file
/// The fixture for tests of instrumentations.

#ifndef ESPALIER_UNITTESTS_INSTRUMENTATION_INSTRUMENTATIONTEST_H
#define ESPALIER_UNITTESTS_INSTRUMENTATION_INSTRUMENTATIONTEST_H

#include "BuiltinPassTest.h"

#include "espalier/Pass/PassManager.h"

namespace espalier {

/// Has a small graph, and the passes "forward", which bypasses each Identity,
/// and "refuse", which fails at a Neg.
class InstrumentationTest : public BuiltinPassTest {
protected:
  InstrumentationTest() {
    registry.addNodePass("forward", "", [](Node node, PassContext &context) {
      if (node.op() == "Identity" && context.rewrite(node, "it only forwards"))
        node.bypass();
    });
    registry.addNodePass("refuse", "", [](Node node, PassContext &context) {
      if (node.op() == "Neg")
        context.fail("no \"Neg\"\nhere");
    });
  }

  /// Registers `edit` as the pass "edit", of the main graph.
  void addEdit(std::function<void(Graph &)> edit) {
    registry.addGraphPass("edit", "",
                          [edit = std::move(edit)](Graph &on, PassContext &) {
                            if (on.isMain())
                              edit(on);
                            return Error::success();
                          });
  }

  void use(StringRef text) {
    pipeline = llvm::cantFail(PassManager::parse(text, registry));
  }

  Error runWith(Instrumentation &instrumentation) {
    return pipeline.run(*graph, {.instrumentations = {&instrumentation}});
  }
  Error runWith(Instrumentation &instrumentation, StringRef text) {
    use(text);
    return runWith(instrumentation);
  }

  static constexpr llvm::StringLiteral sample = R"(
    x = Data()
    a = Identity(x)
    b = Identity(a)
    y = Neg(b) pin fetch
    dead = Tanh(x)
    deader = Tanh(dead)
    out = NetOutput(y)
  )";

  std::unique_ptr<Graph> graph = graphFrom(sample);
  PassManager pipeline;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_INSTRUMENTATION_INSTRUMENTATIONTEST_H
