/// \file
/// The core passes on random graphs, against naive models of them.

#include "BuiltinPassTest.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/IR/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <random>
#include <set>

using namespace espalier;

namespace {

struct PlainNode {
  std::string name;
  std::string op;
  std::vector<std::string> operands;
  std::vector<std::string> controls;
  std::string frameName;
  bool pinned = false;

  bool isInput() const { return op == "Data"; }
  bool reads(const PlainNode &other) const {
    return llvm::is_contained(operands, other.name);
  }
  bool follows(const PlainNode &other) const {
    return reads(other) || llvm::is_contained(controls, other.name);
  }
};

using PlainGraph = std::vector<PlainNode>;
/// For each node that has a place, the frames around it: "/outer/inner".
using FramePaths = std::map<std::string, std::string>;

class RandomGraphTest : public BuiltinPassTest {
protected:
  static constexpr unsigned numSeeds = 150;

  unsigned below(size_t limit) { return unsigned(random() % limit); }
  PlainGraph anyGraph();
  PlainGraph loopyGraph();

  /// Also checks that the pass is idempotent.
  void expectAgreement(StringRef pipeline,
                       function_ref<void(PlainGraph &)> model);

  std::mt19937 random;
};

} // namespace

static std::string textOf(const PlainGraph &graph) {
  std::string text;
  for (const PlainNode &node : graph) {
    text += node.name + " = " + node.op + "(";
    for (const std::string &operand : node.operands)
      text += operand + ",";
    for (const std::string &control : node.controls)
      text += "^" + control + ",";
    text += ")";
    if (!node.frameName.empty())
      text += " {frame_name = \"" + node.frameName + "\"}";
    text += node.pinned ? " pin root\n" : "\n";
  }
  return text;
}

/// With cycles, in no order, and with any number of outputs.
PlainGraph RandomGraphTest::anyGraph() {
  std::vector<std::string> ops = {"Data", "Const", "Const", "Const",
                                  "Op",   "Op",    "Op",    "NetOutput"};
  PlainGraph graph(1 + below(24));
  for (PlainNode &node : graph) {
    node.name = "n" + std::to_string(&node - graph.data());
    node.op = ops[below(ops.size())];
    node.pinned = below(15) == 0;
  }
  for (size_t edges = 3 * graph.size() / 2; edges > 0; --edges) {
    const PlainNode &from = graph[below(graph.size())];
    PlainNode &to = graph[below(graph.size())];
    if (to.op != "Const" && from.op != "NetOutput" && below(3))
      to.operands.push_back(from.name);
    else if (below(2) && !to.follows(from))
      to.controls.push_back(from.name);
  }
  return graph;
}

/// A shuffled tree with a few more edges, which may break its frames.
PlainGraph RandomGraphTest::loopyGraph() {
  std::vector<std::string> ops = {"Enter", "Enter", "Exit", "Op", "Op", "Op"};
  PlainGraph graph = {{"x", "Data"}};
  for (unsigned count = below(14); count > 0; --count) {
    PlainNode node{"n" + std::to_string(count), ops[below(ops.size())]};
    node.operands = {graph[graph.size() - 1 - below(graph.size()) / 2].name};
    if (node.op == "Enter")
      node.frameName = below(2) ? "f" : "g";
    graph.push_back(node);
  }
  for (unsigned count = below(3); count > 0; --count) {
    std::string from = graph[below(graph.size())].name;
    graph[below(graph.size())].controls = {from};
  }
  for (PlainNode &node : graph)
    std::swap(node, graph[below(graph.size())]);
  return graph;
}

void RandomGraphTest::expectAgreement(StringRef pipeline,
                                      function_ref<void(PlainGraph &)> model) {
  unsigned changed = 0;
  for (unsigned seed = 0; seed < numSeeds; ++seed) {
    random.seed(seed);
    PlainGraph graph = anyGraph();
    std::string before = textOf(graph);
    model(graph);
    std::string after = textOf(graph);
    ASSERT_TRUE(rewrites(pipeline, before, after)) << before;
    ASSERT_TRUE(leavesAlone(pipeline, after)) << after;
    changed += before != after;
  }
  EXPECT_GT(changed, numSeeds / 2);
}

static void addAncestors(const PlainGraph &graph, std::set<std::string> &set) {
  for (size_t round = 0; round < graph.size(); ++round)
    for (const PlainNode &node : graph)
      if (set.contains(node.name)) {
        set.insert(node.operands.begin(), node.operands.end());
        set.insert(node.controls.begin(), node.controls.end());
      }
}

static void naivePrune(PlainGraph &graph, bool dropInputs) {
  auto isOutput = [](const PlainNode &node) { return node.op == "NetOutput"; };
  auto firstOutput = llvm::find_if(graph, isOutput);
  if (firstOutput == graph.end())
    return;
  std::set<std::string> live;
  for (const PlainNode &node : graph)
    if (isOutput(node) || node.pinned)
      live.insert(node.name);
  addAncestors(graph, live);

  std::set<std::string> kept = live;
  std::vector<std::string> idle;
  for (const PlainNode &node : graph)
    if (node.isInput() && !dropInputs && !live.contains(node.name)) {
      idle.push_back(node.name);
      kept.insert(node.operands.begin(), node.operands.end());
    }
  addAncestors(graph, kept);
  kept.insert(idle.begin(), idle.end());
  llvm::append_range(firstOutput->controls, idle);

  auto isGone = [&](const std::string &name) { return !kept.contains(name); };
  std::erase_if(graph, [&](const PlainNode &one) { return isGone(one.name); });
  for (PlainNode &node : graph)
    std::erase_if(node.controls, isGone);
}

TEST_F(RandomGraphTest, Prune) {
  expectAgreement("prune", [](PlainGraph &graph) { naivePrune(graph, false); });
}

TEST_F(RandomGraphTest, PruneDroppingInputs) {
  expectAgreement("prune{drop-inputs=true}",
                  [](PlainGraph &graph) { naivePrune(graph, true); });
}

TEST_F(RandomGraphTest, UselessControlOutRemove) {
  auto isFree = [](const PlainNode &node) {
    return node.op == "Const" && node.controls.empty();
  };
  expectAgreement("useless-control-out-remove", [&](PlainGraph &graph) {
    for (size_t round = 0; round < graph.size(); ++round)
      for (const PlainNode &constant : graph)
        for (PlainNode &node : graph)
          if (isFree(constant) && !(constant.pinned && node.op == "NetOutput"))
            std::erase(node.controls, constant.name);
    PlainGraph all = graph;
    std::erase_if(graph, [&](const PlainNode &node) {
      return isFree(node) && !node.pinned &&
             llvm::none_of(
                 all, [&](const PlainNode &one) { return one.reads(node); });
    });
  });
}

TEST_F(RandomGraphTest, FixupSourceSink) {
  expectAgreement("fixup-source-sink", [](PlainGraph &graph) {
    PlainNode sink{"_SINK", "_Sink", {}, {"_SOURCE"}};
    for (PlainNode &node : graph) {
      if (node.operands.empty() && node.controls.empty())
        node.controls = {"_SOURCE"};
      if (llvm::none_of(
              graph, [&](const PlainNode &one) { return one.follows(node); }))
        sink.controls.push_back(node.name);
    }
    graph.insert(graph.end(), {{"_SOURCE", "_Source"}, sink});
  });
}

/// Pushes a path along every edge, again and again. Nothing if two paths differ
/// or the graph is otherwise malformed.
static std::optional<FramePaths> naiveFrames(const PlainGraph &graph) {
  FramePaths paths;
  bool sound = true;
  auto arrive = [&](const PlainNode &node, std::string path) {
    sound &= node.op != "Exit" || !path.empty();
    if (node.op == "Enter")
      path += "/" + node.frameName;
    sound &= paths.try_emplace(node.name, path).first->second == path;
  };
  auto pathAfter = [&](const PlainNode &node) {
    const std::string &path = paths[node.name];
    return node.op == "Exit" ? path.substr(0, path.rfind('/')) : path;
  };

  for (const PlainNode &node : graph)
    if (node.operands.empty() && node.controls.empty())
      arrive(node, "");
  for (size_t round = 0; round <= graph.size(); ++round)
    for (const PlainNode &from : graph)
      for (const PlainNode &to : graph)
        if (paths.contains(from.name) && to.follows(from))
          arrive(to, pathAfter(from));
  for (const PlainNode &node : graph)
    if (paths.try_emplace(node.name).second)
      sound &= node.op != "Enter" && node.op != "Exit";
  return sound ? std::optional(paths) : std::nullopt;
}

TEST_F(RandomGraphTest, Frames) {
  unsigned numSound = 0;
  for (unsigned seed = 0; seed < 4 * numSeeds; ++seed) {
    random.seed(seed);
    PlainGraph plain = loopyGraph();
    std::string text = textOf(plain);
    SCOPED_TRACE(text);
    std::optional<FramePaths> expected = naiveFrames(plain);
    if (!expected) {
      ASSERT_TRUE(rejects("frames", text, {"frame"}));
      continue;
    }
    ++numSound;
    ASSERT_TRUE(leavesAlone("frames", text));

    std::unique_ptr<Graph> graph = graphFrom(text);
    AnalysisManager analyses;
    const auto &frames = llvm::cantFail(analyses.get<FrameAnalysis>(*graph));
    FramePaths actual;
    for (Node node : graph->nodes()) {
      std::string &path = actual[node.label()];
      for (FrameId id = frames.frameOf(node); id; id = frames.frame(id).parent)
        path.insert(0, "/" + frames.frame(id).name.str());
    }
    ASSERT_EQ(actual, *expected);
  }
  EXPECT_GT(numSound, numSeeds);
  EXPECT_LT(numSound, 3 * numSeeds);
}
