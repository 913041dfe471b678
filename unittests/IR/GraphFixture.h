/// \file
/// The fixture for tests that edit one graph.

#ifndef ESPALIER_UNITTESTS_IR_GRAPHFIXTURE_H
#define ESPALIER_UNITTESTS_IR_GRAPHFIXTURE_H

#include "TestGraphs.h"

#include "espalier/IR/Text.h"
#include "espalier/IR/Verifier.h"
#include "espalier/Testing/Testing.h"

namespace espalier {

class GraphFixture : public ::testing::Test {
protected:
  void TearDown() override { EXPECT_TRUE(succeeds(verify(*graph))); }

  void load(StringRef text) { graph = graphFrom(text, findValueOpSet); }
  Node node(StringRef name) const { return graph->findNode(name); }
  ::testing::AssertionResult becomes(StringRef text) const {
    return matches(*graph, text);
  }

  /// Whether `edit` is refused for that reason, and changes nothing.
  ::testing::AssertionResult refuses(Refusal why,
                                     function_ref<EditResult()> edit) const {
    std::string before = toString(*graph);
    uint64_t revision = graph->revision();
    EditResult result = edit();
    if (result.refusal() != why || result.reason().empty())
      return ::testing::AssertionFailure() << result.reason().str();
    if (graph->revision() != revision)
      return ::testing::AssertionFailure() << "a mutation was reported";
    return becomes(before);
  }

  std::unique_ptr<Graph> graph = std::make_unique<Graph>();
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_IR_GRAPHFIXTURE_H
