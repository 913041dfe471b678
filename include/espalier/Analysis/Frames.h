/// \file
/// The loop frames of TensorFlow's dataflow control flow.

#ifndef ESPALIER_ANALYSIS_FRAMES_H
#define ESPALIER_ANALYSIS_FRAMES_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/AnalysisManager.h"

namespace espalier {

struct Frame;

/// Null stands for the top level, outside all frames.
using FrameId = Id<Frame>;

struct Frame {
  /// The attribute `frame_name` of its Enter nodes. Two frames with different
  /// parents may share it.
  StringRef name;
  FrameId parent;
};

/// The tree of frames, and the innermost frame of each node. An Enter is in the
/// frame that it enters, and an Exit in the frame that it leaves. NetOutput and
/// the sink are at the top level, whatever they read.
///
/// Takes time linear in the graph, at any depth of nesting. Fails on an Exit
/// outside all frames, an Enter without a name or an input, a loop that nothing
/// leads into, and a node with inputs from two frames.
class FrameAnalysis {
public:
  static constexpr llvm::StringLiteral name = "frames";
  static Expected<FrameAnalysis> compute(Graph &graph, AnalysisManager &);

  /// Indexed by FrameId. A parent comes before its children.
  ArrayRef<Frame> frames() const { return {tree.begin(), tree.end()}; }
  const Frame &frame(FrameId id) const { return tree[id]; }

  FrameId frameOf(Node node) const { return frameOfNode.lookup(node); }

  /// The frame into which the edges out of `node` lead.
  FrameId frameAfter(Node node) const {
    FrameId id = frameOf(node);
    return id && node.is(Trait::Exit) ? tree[id].parent : id;
  }

  /// "frame 'name'" or "the top level", for messages.
  std::string describe(FrameId id) const;

  /// The tree, with the size of each frame.
  void print(raw_ostream &os) const;
  void printJson(raw_ostream &os) const;

private:
  friend class FrameInference;

  explicit FrameAnalysis(const Graph &graph) : graph(&graph) {}

  const Graph *graph;
  DenseArray<FrameId, Frame> tree;
  NodeMap<FrameId> frameOfNode;
  /// Holds the names.
  std::shared_ptr<const void> names;
};

} // namespace espalier

#endif // ESPALIER_ANALYSIS_FRAMES_H
