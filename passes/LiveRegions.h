/// \file
/// Under which predicates each node of a graph is live.

#ifndef ESPALIER_PASSES_LIVEREGIONS_H
#define ESPALIER_PASSES_LIVEREGIONS_H

#include "espalier/Analysis/Frames.h"
#include "espalier/Analysis/TopologicalOrder.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier {

/// Two nodes of one frame that are in the same region are live together or dead
/// together. Regions form a tree: a branch lies within the region of its
/// Switches, and the root is always live.
class LiveRegions {
public:
  using Region = uint32_t;
  static constexpr Region always = 0;

  LiveRegions(const Graph &graph, const TopologicalOrder &order,
              const FrameAnalysis &frames);

  Region of(Node node) const { return nodeRegions.lookup(node); }
  Region of(OutDataAnchor value) const;
  /// For a node that has been added since.
  void place(Node node, Region region) { nodeRegions[node] = region; }

  /// Whether `outer` is sure to be live when `inner` is.
  bool encloses(Region outer, Region inner) const;

  /// The region of which `a` and `b` are the two branches, if they are.
  std::optional<Region> join(Region a, Region b) const;

private:
  struct Record {
    Region parent = always;
    uint32_t depth = 0;
    /// For a branch, the other one.
    Region opposite = always;
  };

  Region add(Region parent);
  Region intersect(Region a, Region b);
  Region intersectInputs(Node node);
  void addBranches(Node node);
  Region infer(Node node);
  bool loopsAreRegular() const;

  const Graph &graph;
  const FrameAnalysis &frames;
  /// Whether to take it that the lanes of each loop go round and end together.
  bool trustsLoops = true;
  std::vector<Record> records;
  NodeMap<Region> nodeRegions;
  /// For a node with deadOutputs, the region of output 0. The others follow.
  NodeMap<Region> outputRegions;
  llvm::DenseMap<std::pair<Region, Region>, Region> intersections;
  llvm::DenseMap<std::pair<Region, uint64_t>, Region> branches;
};

} // namespace espalier

#endif // ESPALIER_PASSES_LIVEREGIONS_H
