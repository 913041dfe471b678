/// \file
/// Most files list a node after its inputs, so one sweep in node order places
/// nearly all nodes, with sequential reads. Only the nodes that it meets before
/// one of their inputs are looked at again.

#include "espalier/Analysis/Frames.h"

#include "Analysis/NodeLists.h"
#include "Support/Format.h"

#include "espalier/Support/HashIndex.h"

#include "llvm/Support/Allocator.h"

using namespace espalier;

namespace espalier {

class FrameInference {
public:
  explicit FrameInference(FrameAnalysis &result)
      : result(result), graph(*result.graph), placed(graph),
        names(std::make_shared<llvm::BumpPtrAllocator>()) {
    result.frameOfNode = NodeMap<FrameId>(graph);
    result.names = names;
  }

  Error run();

private:
  /// What the inputs of a node that are placed so far say about it.
  struct Evidence {
    Node witness;
    Node dissenter;
    FrameId frame;
    bool complete = true;
  };

  Evidence examine(Node node) const;
  Error disagreement(Node node, const Evidence &evidence) const;
  Error place(Node node, FrameId incoming);
  Error placeDescendants(Node start);
  Error placeStragglers();
  FrameId findOrAddFrame(FrameId parent, StringRef name);

  FrameAnalysis &result;
  const Graph &graph;
  NodeSet placed;
  std::vector<NodeId> stragglers;
  HashIndex<FrameId> frameIndex;
  std::shared_ptr<llvm::BumpPtrAllocator> names;
};

} // namespace espalier

static constexpr OpTraits alwaysOnTop = {Trait::NetOutput, Trait::Sink};

inline FrameInference::Evidence FrameInference::examine(Node node) const {
  Evidence evidence;
  if (node.is(alwaysOnTop))
    return evidence;
  node.forEachPredecessor([&](Node input) {
    if (!placed.contains(input)) {
      evidence.complete = false;
    } else if (!evidence.witness) {
      evidence.witness = input;
      evidence.frame = result.frameAfter(input);
    } else if (result.frameAfter(input) != evidence.frame) {
      evidence.dissenter = input;
    }
  });
  return evidence;
}

Error FrameInference::disagreement(Node node, const Evidence &evidence) const {
  return formatError(
      "{} has inputs from different frames: {} from {}, and {} from {}",
      describe(node), quote(evidence.witness.label()),
      result.describe(evidence.frame), quote(evidence.dissenter.label()),
      result.describe(result.frameAfter(evidence.dissenter)));
}

FrameId FrameInference::findOrAddFrame(FrameId parent, StringRef name) {
  auto hash = uint32_t(hashBytes(name)) + parent.index() * 0x9e3779b1U;
  FrameId known =
      frameIndex.insert(hash, result.tree.nextId(), [&](FrameId id) {
        return result.tree[id].parent == parent && result.tree[id].name == name;
      });
  return known ? known : result.tree.push({name.copy(*names), parent});
}

inline Error FrameInference::place(Node node, FrameId incoming) {
  if (node.is(Trait::Enter)) {
    Attribute attribute = node.attr("frame_name");
    const auto *name = attribute.getIf<std::string>();
    if (!name || name->empty())
      return formatError("{} has no 'frame_name'", describe(node));
    if (!node.operand(0))
      return formatError("{} enters frame {} without an input", describe(node),
                         quote(*name));
    incoming = findOrAddFrame(incoming, *name);
  } else if (!incoming && node.is(Trait::Exit)) {
    return formatError("{} leaves a frame, but is at the top level",
                       describe(node));
  }
  result.frameOfNode[node] = incoming;
  placed.insert(node);
  return Error::success();
}

Error FrameInference::placeDescendants(Node start) {
  SmallVector<Node> stack = {start};
  SmallVector<Node> successors;
  while (!stack.empty()) {
    Node node = stack.pop_back_val();
    successors.clear();
    node.forEachSuccessor([&](Node next) { successors.push_back(next); });
    for (Node next : successors) {
      if (placed.contains(next))
        continue;
      if (Error error = place(next, result.frameAfter(node)))
        return error;
      stack.push_back(next);
    }
  }
  return Error::success();
}

Error FrameInference::placeStragglers() {
  for (NodeId id : stragglers) {
    Node node = graph.node(id);
    if (placed.contains(node))
      continue;
    Evidence evidence = examine(node);
    if (!evidence.witness)
      continue;
    if (Error error = place(node, evidence.frame))
      return error;
    if (Error error = placeDescendants(node))
      return error;
  }

  // What is left lies on or after a cycle that nothing leads into. That is
  // legal in GraphEngine, at the top level.
  for (NodeId id : stragglers)
    if (Node node = graph.node(id);
        placed.insert(node) && node.is({Trait::Enter, Trait::Exit}))
      return formatError("the frame of {} is unknown: it depends only on a "
                         "cycle that nothing leads into",
                         describe(node));

  for (NodeId id : stragglers)
    if (Evidence evidence = examine(graph.node(id)); evidence.dissenter)
      return disagreement(graph.node(id), evidence);
  return Error::success();
}

Error FrameInference::run() {
  for (Node node : graph.nodes()) {
    Evidence evidence = examine(node);
    if (evidence.dissenter)
      return disagreement(node, evidence);
    if (!evidence.complete)
      stragglers.push_back(node.id());
    if (evidence.witness || evidence.complete)
      if (Error error = place(node, evidence.frame))
        return error;
  }
  return placeStragglers();
}

Expected<FrameAnalysis> FrameAnalysis::compute(Graph &graph,
                                               AnalysisManager &) {
  FrameAnalysis result(graph);
  if (graph.contains({Trait::Enter, Trait::Exit}))
    if (Error error = FrameInference(result).run())
      return error;
  return result;
}

std::string FrameAnalysis::describe(FrameId id) const {
  return id ? "frame " + quote(tree[id].name) : "the top level";
}

void FrameAnalysis::print(raw_ostream &os) const {
  struct Branch {
    uint32_t size = 0;
    uint32_t depth = 0;
    FrameId firstChild;
    FrameId nextSibling;
  };
  DenseArray<FrameId, Branch> branches(tree.size());
  Branch top;
  auto branchOf = [&](FrameId id) -> Branch & {
    return id ? branches[id] : top;
  };
  for (Node node : graph->nodes())
    branchOf(frameOf(node)).size += !node.is(Trait::Implicit);
  for (uint32_t index = tree.size(); index-- > 0;)
    branches[FrameId(index)].nextSibling = std::exchange(
        branchOf(tree[FrameId(index)].parent).firstChild, FrameId(index));

  // Deeper frames are numbered, so that the output stays linear in size.
  constexpr uint32_t deepestIndent = 32;
  os << "top level: " << counted(top.size, "node") << '\n';
  for (SmallVector<FrameId> stack = {top.firstChild}; !stack.empty();) {
    FrameId id = stack.pop_back_val();
    if (!id)
      continue;
    Branch &branch = branches[id];
    branch.depth = branchOf(tree[id].parent).depth + 1;
    os.indent(2 * std::min(branch.depth, deepestIndent));
    if (branch.depth > deepestIndent)
      os << "(depth " << branch.depth << ") ";
    os << quote(tree[id].name) << ": " << counted(branch.size, "node") << '\n';
    stack.append({branch.nextSibling, branch.firstChild});
  }
}

void FrameAnalysis::printJson(raw_ostream &os) const {
  std::vector<std::vector<Node>> members(tree.size());
  for (Node node : graph->nodes())
    if (FrameId id = frameOf(node))
      members[id.index()].push_back(node);

  os << "{\"frames\": [";
  for (uint32_t index = 0; index < tree.size(); ++index) {
    const Frame &one = tree[FrameId(index)];
    os << (index ? ",\n" : "\n") << "  {\"name\": " << jsonString(one.name)
       << ", \"parent\": "
       << (one.parent ? std::to_string(one.parent.index()) : "null")
       << ", \"nodes\": ";
    printJsonLabels(os, members[index]);
    os << '}';
  }
  os << (tree.empty() ? "]}\n" : "\n]}\n");
}
