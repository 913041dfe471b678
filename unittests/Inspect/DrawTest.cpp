#include "Inspect/InspectTest.h"

#include "espalier/Inspect/Draw.h"

using namespace espalier;

namespace {

class DrawTest : public InspectTest {
protected:
  static std::string draw(Graph &graph, const DrawOptions &options = {}) {
    return llvm::cantFail(drawGraph(graph, options));
  }
  static size_t countBoxes(StringRef dot) { return dot.count("<table"); }

  /// The line of `dot` with `fragment`.
  static StringRef lineWith(StringRef dot, StringRef fragment) {
    size_t at = dot.find(fragment);
    return dot.slice(dot.rfind('\n', at) + 1, dot.find('\n', at));
  }

  /// A chain of `count` nodes, which `name` names.
  static std::unique_ptr<Graph> chain(int count,
                                      function_ref<std::string(int)> name) {
    auto graph = std::make_unique<Graph>();
    Node last = graph->addNode("Data", {}, "x");
    for (int index = 0; index < count; ++index)
      last = graph->addNode("Neg", last.output(), name(index));
    return graph;
  }
  static std::string layered(int index) {
    return "net/layer" + std::to_string(index / 100) + "/n" +
           std::to_string(index);
  }
};

} // namespace

TEST_F(DrawTest, ShowsEdgesTypesAndConstants) {
  std::string dot = draw(*parse(R"(
    x = Data() {dtype = float32, shape = shape[batch,4]}
    w = Const() {value = float32[4,4](0)}
    y = MatMul(x, w)
    done = NoOp(^y)
  )"));
  EXPECT_EQ(countBoxes(dot), 3U);
  EXPECT_TRUE(has(lineWith(dot, "n0 -> n1"), {"float32[batch,4"}));
  EXPECT_TRUE(has(lineWith(dot, "MatMul"), {"float32[4,4"}));
  EXPECT_TRUE(has(lineWith(dot, "n1 -> n2"), {"style=dashed"}));
}

TEST_F(DrawTest, FramesBodiesAndFunctionsAreOutlined) {
  std::string dot = draw(*parse(R"(
    x = Data()
    enter = Enter(x) {frame_name = "loop"}
    exit = Exit(enter)
    y = If(exit) body then { c = capture x  call = Call(c) {f = @f} }
    function f { k = NoOp() }
  )"));
  EXPECT_TRUE(has(dot, {"label=<frame loop>", "label=<then of y>",
                        "label=<function f>", "n0 -> n4 ["}));
  EXPECT_TRUE(has(lineWith(dot, "n3 -> n4"), {"dotted", "lhead=cluster1"}));
  EXPECT_TRUE(has(lineWith(dot, "n4 -> n5"), {"dotted", "lhead=cluster2"}));
  EXPECT_TRUE(succeeds(renderPicture(dot, PictureFormat::Svg).takeError()));
}

TEST_F(DrawTest, DrawsMalformedFramesAndEmptyGraphs) {
  EXPECT_EQ(countBoxes(draw(*parse("x = Data() y = Exit(x)"))), 2U);
  EXPECT_EQ(countBoxes(draw(*parse("function f {}"))), 0U);
}

TEST_F(DrawTest, GreysOutWhatWouldGo) {
  auto graph = parse(R"(
    x = Data()
    dead = If(x) body then { inner = NoOp() }
    out = NetOutput(x)
  )");
  PassManager prune = pipeline("prune");
  Forecast forecast = llvm::cantFail(Forecast::compute(*graph, prune));
  std::string dot = draw(*graph, {.forecast = &forecast});
  const char *grey = "#f7f7f7";
  EXPECT_TRUE(has(lineWith(dot, ">dead<"), {grey}));
  EXPECT_TRUE(has(lineWith(dot, ">inner<"), {grey}));
  EXPECT_FALSE(lineWith(dot, ">x<").contains(grey));
}

TEST_F(DrawTest, ScopesCollapseUntilTheGraphFits) {
  auto graph = chain(1000, layered);
  std::string dot = draw(*graph, {.maxBoxes = 50});
  EXPECT_EQ(countBoxes(dot), 11U);
  EXPECT_TRUE(has(lineWith(dot, "net/layer3/"), {"100 nodes"}));
  EXPECT_EQ(countBoxes(draw(*graph, {.maxBoxes = 2000})), 1001U);
}

TEST_F(DrawTest, ExpandsAScopeOnRequest) {
  auto graph = chain(1000, layered);
  EXPECT_TRUE(has(draw(*graph, {.expanded = {"net/layer7/"}}),
                  {">net/layer7/n700<", ">net/layer7/n799<", ">net/layer6/<"}));
  EXPECT_TRUE(failsWith(drawGraph(*graph, {.expanded = {"layer7"}}).takeError(),
                        {"did you mean 'net/layer7'?"}));
}

TEST_F(DrawTest, AGraphWithoutScopesIsDrawnInRuns) {
  std::string dot = draw(
      *chain(20000, [](int index) { return "n" + std::to_string(index); }));
  EXPECT_EQ(countBoxes(dot), 42U);
  EXPECT_TRUE(has(dot, {"<b>n0</b></td></tr><tr><td><b>to n487</b>"}));
}

TEST_F(DrawTest, ATangleLosesItsLongestArrows) {
  Graph graph;
  std::vector<OutDataAnchor> earlier;
  for (int count = 0; count < 40; ++count)
    earlier.emplace_back(graph.addNode("AddN", earlier));
  std::string dot = draw(graph);
  EXPECT_EQ(StringRef(dot).count(" -> "), 120U);
  EXPECT_TRUE(has(dot, {"n38 -> n39", "36 more edges"}));
}

TEST_F(DrawTest, DeepNestingStaysSmall) {
  Graph graph;
  Graph *inner = &graph;
  for (int depth = 0; depth < 2000; ++depth)
    inner = &inner->addNode("If").addBody("then");
  EXPECT_LE(countBoxes(draw(graph)), 120U);
  EXPECT_EQ(StringRef(draw(graph, {.maxBoxes = 5000})).count("subgraph"), 32U);
}

TEST_F(DrawTest, ShowsANeighbourhood) {
  auto graph = chain(1000, layered);
  std::string dot =
      draw(*graph, {.around = graph->findNode(layered(500)), .distance = 3});
  EXPECT_EQ(countBoxes(dot), 7U);
  EXPECT_TRUE(has(lineWith(dot, "n500"), {"penwidth=3"}));
  EXPECT_TRUE(has(lineWith(dot, "n503"), {"1 more edge"}));

  Node hub = graph->findNode("x");
  for (int count = 0; count < 500; ++count)
    graph->addNode("Neg", hub.output());
  dot = draw(*graph, {.maxBoxes = 11, .around = hub});
  EXPECT_EQ(countBoxes(dot), 11U);
  EXPECT_TRUE(has(dot, {"491 more edges"}));
}

TEST_F(DrawTest, NamesStayText) {
  Graph graph;
  for (const char *name : {R"("><b>x</b>)", "&amp;&nope;", R"(a\N\G\n\)",
                           "层/é]]>", "\x01\xff\xef\xbf\xbf"})
    graph.addNode(name, {}, name).addBody(name).addNode("", {}, "inner");
  Expected<std::string> svg = renderPicture(draw(graph), PictureFormat::Svg);
  ASSERT_TRUE(succeeds(svg.takeError()));
  EXPECT_TRUE(
      has(*svg, {">&quot;&gt;&lt;b&gt;x&lt;/b&gt;</text>",
                 ">&amp;amp;&amp;nope;</text>", R"(>a\N\G\n\</text>)",
                 R"(>a\N\G\n\ of a\N\G\n\</text>)", ">层/é]]&gt;</text>",
                 R"(>\x01\xff\xef\xbf\xbf</text>)"}));
}

TEST_F(DrawTest, ReportsWhatGraphvizSays) {
  EXPECT_TRUE(
      failsWith(renderPicture("digraph {", PictureFormat::Png).takeError(),
                {"Graphviz failed", "syntax error"}));
}
