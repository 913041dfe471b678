#include "Backend.h"

#include "espalier/Analysis/Frames.h"

using namespace espalier;
using backend::Schedule;

static size_t blockOf(FrameId frame) { return frame ? frame.index() + 1 : 0; }

/// Orders the nodes by their edges, except those that lead to the next
/// iteration. A loop's Exits come after all of its Enters.
static std::vector<Node> sortNodes(Graph &graph, const FrameAnalysis &frames) {
  std::vector<std::vector<Node>> exits(frames.frames().size() + 1);
  for (Node exit : graph.nodesWith(Trait::Exit))
    exits[blockOf(frames.frameOf(exit))].push_back(exit);

  auto forEachLater = [&](Node node, function_ref<void(Node)> visit) {
    if (!node.is(Trait::NextIteration))
      node.forEachSuccessor(visit);
    if (node.is(Trait::Enter))
      for (Node exit : exits[blockOf(frames.frameOf(node))])
        visit(exit);
  };

  NodeMap<unsigned> waiting(graph);
  for (Node node : graph.nodes())
    forEachLater(node, [&](Node later) { ++waiting[later]; });
  std::vector<Node> order;
  for (Node node : graph.nodes())
    if (waiting[node] == 0)
      order.push_back(node);
  for (size_t next = 0; next < order.size(); ++next)
    forEachLater(order[next], [&](Node later) {
      if (--waiting[later] == 0)
        order.push_back(later);
    });
  return order;
}

Expected<Schedule> backend::makeSchedule(Graph &graph) {
  AnalysisManager analyses;
  Expected<const FrameAnalysis &> frames = analyses.get<FrameAnalysis>(graph);
  if (!frames)
    return frames.takeError();
  std::vector<Node> order = sortNodes(graph, *frames);
  if (order.size() != graph.numNodes())
    return makeError("the graph has a cycle that is not a loop");

  Schedule schedule;
  schedule.blocks.resize(frames->frames().size() + 1);
  std::vector<bool> placed(schedule.blocks.size());
  for (Node node : order) {
    size_t block = blockOf(frames->frameOf(node));
    schedule.blocks[block].push_back({node, 0});
    // At its first Exit, a loop has its inputs and nothing has read from it.
    if (node.is(Trait::Exit) && !placed[block]) {
      placed[block] = true;
      size_t outer = blockOf(frames->frameAfter(node));
      schedule.blocks[outer].push_back({Node(), block});
    }
  }
  return schedule;
}
