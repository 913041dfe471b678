#include "Formats/GraphEngine/DumpTest.h"

using namespace espalier;

namespace {

class SubgraphsTest : public DumpTest {
protected:
  static std::string tie(int port) {
    return attr("_parent_node_index", "i: " + std::to_string(port));
  }

  /// Applies `type` to each of two arguments. The results are tied to the
  /// outputs `first` and 1 - `first`.
  static std::string branch(const std::string &name, const std::string &type,
                            int first) {
    return graph(
        name,
        op("a", "Data", {""}, tie(1)) + op("b", "Data", {""}, tie(2)) +
            op("ra", type, {"a:0"}) + op("rb", type, {"b:0"}, "id: 1") +
            op("copy", "Identity", {"rb:0"}) +
            op("out", "NetOutput", {},
               "input: 'ra:0' input: 'copy:0' input_desc { " + tie(first) +
                   "} input_desc { " + tie(1 - first) + "}"));
  }

  /// An If on `condition` of which only output 1 is read, after `cleanup`.
  Model cleanIf(const std::string &condition, int first = 0) {
    Model model = loadDump(
        graph("main", condition + data("x") + data("y", 1) +
                          op("if", "If", {"p:0", "x:0", "y:0"},
                             "id: 1 output_desc {} subgraph_name: 'yes' "
                             "subgraph_name: 'no'") +
                          op("out", "NetOutput", {"if:1"})) +
        branch("yes", "Relu", first) + branch("no", "Neg", first));
    EXPECT_TRUE(succeeds(run("cleanup", model.graph())));
    return model;
  }
};

} // namespace

TEST_F(SubgraphsTest, TheFirstSubgraphOfAnIfIsForTrue) {
  Model model = cleanIf(op(
      "p", "Const", {},
      attr("value", "t { desc { dtype: DT_BOOL shape {} } data: '\\001' }")));
  EXPECT_EQ(model.graph().allGraphs().size(), 1U);
  EXPECT_TRUE(prints(model, "name: 'if/rb' type: 'Relu' input: 'y:0' id: 2"));
}

TEST_F(SubgraphsTest, TrimmingRenumbersTheTies) {
  Model model = loadDump(print(cleanIf(data("p", 2))));
  Node owner = model.graph().findNode("if");
  ASSERT_EQ(owner.numInputs(), 2U);
  EXPECT_EQ(owner.operand(1).label(), "y");
  EXPECT_EQ(owner.numOutputs(), 1U);
  for (const Graph *body : owner.bodies()) {
    EXPECT_EQ(body->numNodes(), 3U);
    EXPECT_EQ(body->findNode("b").attr("_parent_node_index"), Attribute(1));
  }
  EXPECT_TRUE(prints(model, "input: 'rb:0' input_desc { attr { key: "
                            "'_parent_node_index' value { i: 0 } } } }"));
}

TEST_F(SubgraphsTest, TiesInAnotherOrderAreLeftAlone) {
  EXPECT_EQ(cleanIf(data("p", 2), 1).graph().findNode("if").numOutputs(), 2U);
}
