#include "espalier/IR/GraphLoader.h"

#include "IR/GraphFixture.h"

using namespace espalier;

using GraphLoaderTest = GraphFixture;

namespace {

/// A node's source is the value of its one attribute, "source".
struct EchoDecoder final : SourceDecoder {
  Attribute attribute(Node node, StringRef name) const override {
    return name == "source" ? node.source() : Attribute();
  }
  std::vector<NamedAttribute> attributes(Node node) const override {
    return {{"source", node.source()}};
  }
};

} // namespace

TEST_F(GraphLoaderTest, ResolvesLaterNamesAndKeepsTheOrderOfInputs) {
  GraphLoader loader(*graph);
  loader.addNode("a", "Data");
  loader.addNode("n", "Op");
  loader.addInput("z", 2);
  loader.addInput(OutDataAnchor());
  for (StringRef name : {"z", "a", "z"})
    loader.addControlInput(name);
  // Enough of them that "n" is resolved before "z" is known.
  for (int index = 0; index < 200; ++index)
    loader.addNode(loader.save(std::to_string(index)), "Op");
  loader.addNode("z", "Split");
  ASSERT_TRUE(succeeds(loader.finish()));

  EXPECT_EQ(node("n").operand(0), node("z").output(2));
  EXPECT_EQ(node("z").numOutputs(), 3U);
  EXPECT_FALSE(node("n").operand(1));
  EXPECT_EQ(labelsOf(node("n").inControl()), "z a");
}

TEST_F(GraphLoaderTest, ListsEveryKindOfProblem) {
  Graph broken;
  GraphLoader loader(broken);
  loader.fixNumOutputs(loader.addNode("a", "Data"), 1);
  loader.addNode("a", "Data");
  loader.addNode("", "Data");
  loader.addNode("n", "Op");
  loader.addInput("a", 1);
  loader.addInput("n", UINT32_MAX);
  loader.addControlInput("lost");
  EXPECT_TRUE(failsWith(
      loader.finish(),
      {"two nodes are named 'a'", "node 3 ('Data') has no name",
       "'n' (Op) reads output 1 of 'a' (Data), which has 1 output",
       "past the limit on outputs", "the input 'lost', but no node has"}));
}

TEST_F(GraphLoaderTest, CountsTheProblemsThatItDoesNotList) {
  Graph broken;
  GraphLoader loader(broken);
  loader.addNode("n", "Op");
  for (int index = 0; index < 25; ++index)
    loader.addInput("lost", 0);
  EXPECT_TRUE(failsWith(loader.finish(), {"and 15 more problems"}));
}

TEST_F(GraphLoaderTest, LimitsUnmentionedOutputsOverTheWholeModel) {
  Graph broken;
  auto loadFunction = [&](int number) {
    GraphLoader loader(*broken.addFunction(std::to_string(number)));
    loader.addNode("n", "Op");
    loader.addInput("n", GraphLoader::maxOutputs - 1);
    return loader.finish();
  };
  for (int number = 0; number < 8; ++number)
    ASSERT_TRUE(succeeds(loadFunction(number)));
  EXPECT_TRUE(failsWith(loadFunction(8), {"past the limit on outputs"}));
}

TEST_F(GraphLoaderTest, ARepeatedNameIsDroppedWhereValuesHaveNames) {
  load("opset values 1");
  GraphLoader loader(*graph);
  Node first = loader.addNode("n", "Op");
  Node second = loader.addNode("n", "Op");
  loader.describeValue(second, "v", "bytes");
  ASSERT_TRUE(succeeds(loader.finish()));
  EXPECT_EQ(node("n"), first);
  EXPECT_EQ(second.label(), "v");
  EXPECT_EQ(second.output().source(), "bytes");
}

TEST_F(GraphLoaderTest, EditsHideTheSourceAndCopiesKeepIt) {
  GraphLoader loader(*graph, "whole", std::make_shared<EchoDecoder>());
  Node a = loader.addNode("a", "Op", "bytes", 3);
  ASSERT_TRUE(succeeds(loader.finish()));
  EXPECT_EQ(graph->source(), "whole");
  EXPECT_EQ(a.attr("source"), Attribute("bytes"));
  EXPECT_TRUE(a.editedAttrs().empty());

  a.setAttr("added", 1);
  Node b = graph->addCopyOf(a, "b");
  EXPECT_EQ(b.sourceKind(), 3);
  a.removeAttr("source");
  graph = graph->clone();
  EXPECT_TRUE(becomes(R"(a = Op() {added = 1}
                         b = Op() {added = 1, source = "bytes"})"));
}

TEST_F(GraphLoaderTest, PristineForgetsEditsButNotMarks) {
  GraphLoader loader(*graph);
  Node a = loader.addNode("a", "Op");
  loader.markStale(a, Stale::Inputs);
  ASSERT_TRUE(succeeds(loader.finish()));
  a.setAttr("k", 1);
  GraphLoader::markPristine(*graph);
  EXPECT_EQ(a.staleParts(), StaleParts(Stale::Inputs));
  EXPECT_FALSE(graph->allMutations().any());
}
