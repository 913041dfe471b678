#include "GraphGenerator.h"

#include "llvm/ADT/STLExtras.h"

#include <random>

using namespace espalier;

namespace {

class Generator {
public:
  Generator(Graph &graph, Topology topology)
      : graph(graph), topology(topology), input(add("Data")),
        gate(add("Const")), last(input) {}

  /// Adds about `count` nodes after the last value, and returns the new one.
  OutDataAnchor extend(size_t count);

private:
  struct Loop {
    Node merge;
    Node branch;
  };

  Node add(StringRef op, ArrayRef<OutDataAnchor> operands = {}) {
    return graph.addNode(op, operands,
                         "model/node_" + std::to_string(graph.nodeIdLimit()));
  }

  void addLink();
  void addLayer();
  void addConditional();
  Loop openLoop();
  void closeLoop(Loop loop);

  Graph &graph;
  Topology topology;
  Node input;
  Node gate;
  OutDataAnchor last;
  std::vector<Node> links;
  std::minstd_rand random;
};

} // namespace

void Generator::addLink() {
  Node link = add("Op", last);
  if (topology == Topology::Scattered && !links.empty())
    link.addInput(links[random() % links.size()]);
  if (topology == Topology::Hub) {
    link.addInput(input);
    link.inControl().add(gate);
  }
  last = links.emplace_back(link);
}

/// Eight nodes.
void Generator::addLayer() {
  for (int count = 0; count < 5; ++count)
    addLink();
  Node bias = add("Const");
  Node sum = add("Add", {last, bias});
  sum.inControl().add(bias);
  last = add("Identity", {sum});
}

/// Eight nodes.
void Generator::addConditional() {
  Node owner = add("If", {input});
  Graph &body = owner.addBody("then");
  Node value = body.capture(last);
  for (int count = 0; count < 4; ++count)
    value = body.addNode("Op", {value});
  body.addNode("Op", {value}, "dead");
  body.addNode(structural::netOutput, {value});
  last = owner;
}

/// Eight nodes, with those of closeLoop.
Generator::Loop Generator::openLoop() {
  Node enter = add("Enter", last);
  enter.setAttr("frame_name", enter.name());
  Node merge = add("Merge", {enter, {}});
  Node limit = add("Const");
  limit.inControl().add(merge);
  Node branch = add("Switch", {merge, add("Less", {merge, limit})});
  branch.setNumOutputs(2);
  last = add("Identity", branch.output(1));
  return {merge, branch};
}

void Generator::closeLoop(Loop loop) {
  loop.merge.input(1).connect(add("NextIteration", last));
  last = add("Exit", loop.branch.output(0));
}

OutDataAnchor Generator::extend(size_t count) {
  std::vector<Loop> open;
  for (size_t block = 0; block < count / 8; ++block) {
    if (topology == Topology::Loops)
      closeLoop(openLoop());
    else if (topology == Topology::NestedLoops)
      open.push_back(openLoop());
    else if (topology == Topology::Bodies)
      addConditional();
    else
      addLayer();
  }
  for (Loop loop : llvm::reverse(open))
    closeLoop(loop);
  return last;
}

std::unique_ptr<Graph> espalier::generateGraph(Topology topology,
                                               size_t numNodes) {
  auto graph = std::make_unique<Graph>();
  Generator generator(*graph, topology);
  graph->addNode(structural::netOutput, generator.extend(numNodes / 2));
  generator.extend(numNodes / 2);
  return graph;
}
