/// \file
/// Building, copying, checking, printing and editing a graph.

#include "Harness.h"

#include "espalier/IR/Text.h"
#include "espalier/IR/Verifier.h"

using namespace espalier;
using benchmark::DoNotOptimize;
using benchmark::State;

static void buildGraph(State &state) {
  while (state.KeepRunning())
    DoNotOptimize(graphFor(state));
}
BENCHMARK(buildGraph)->Apply(onAllGraphs);

static void cloneGraph(State &state) {
  timeReading(state, [](Graph &graph) { DoNotOptimize(graph.clone()); });
}
BENCHMARK(cloneGraph)->Apply(onAllGraphs);

static void verifyGraph(State &state) {
  timeReading(state, [](Graph &graph) { llvm::cantFail(verify(graph)); });
}
BENCHMARK(verifyGraph)->Apply(onAllGraphs);

static void printText(State &state) {
  timeReading(state, [](Graph &graph) { DoNotOptimize(toString(graph)); });
}
BENCHMARK(printText)->Apply(onAllGraphs);

static void parseText(State &state) {
  std::string text = toString(*graphFor(state));
  while (state.KeepRunning())
    DoNotOptimize(llvm::cantFail(parseGraph(text)));
}
BENCHMARK(parseText)->Apply(onAllGraphs);

static void eraseUnread(State &state) {
  timeEditing(state, [](Graph &graph) {
    for (uint32_t index = graph.nodeIdLimit(); index-- > 0;)
      graph.node(NodeId(index)).erase();
  });
}
BENCHMARK(eraseUnread)->Apply(onAllGraphs);

static void insertIdentities(State &state) {
  timeEditing(state, [](Graph &graph) {
    for (Node node : graph.nodes())
      if (node.numOutputs() > 0)
        node.output().replaceUses(graph.addNode("Identity", {node}));
  });
}
BENCHMARK(insertIdentities)->Apply(onAllGraphs);

static void bypassIdentities(State &state) {
  timeEditing(state, [](Graph &graph) {
    for (Node node : graph.nodes())
      if (node.is(Trait::Forwarding))
        node.bypass();
  });
}
BENCHMARK(bypassIdentities)->Apply(onAllGraphs);

static void toggleControlEdges(State &state) {
  timeReading(state, [](Graph &graph) {
    Node hub = graph.inputs().front();
    for (Node node : graph.nodes())
      hub.inControl().add(node);
    for (Node node : graph.nodes())
      hub.inControl().remove(node);
  });
}
BENCHMARK(toggleControlEdges)->Apply(onAllGraphs);
