/// \file
/// Synthetic graphs of any size, in the built-in op set.

#ifndef ESPALIER_BENCHMARKS_GRAPHGENERATOR_H
#define ESPALIER_BENCHMARKS_GRAPHGENERATOR_H

#include "espalier/IR/Graph.h"

#include <array>

namespace espalier {

enum class Topology : uint8_t {
  /// Each node reads the one before it.
  Chain,
  /// Each node also reads a random earlier one, which defeats the caches.
  Scattered,
  /// Each node also reads one input, and waits for one constant.
  Hub,
  /// Dataflow loops, one after another.
  Loops,
  /// Dataflow loops, each inside the one before it.
  NestedLoops,
  /// Nodes that own a small body each.
  Bodies,
};

/// In the order of Topology.
inline constexpr std::array<llvm::StringLiteral, 6> topologyNames = {
    "chain", "scattered", "hub", "loops", "nested-loops", "bodies"};

/// A graph of about `numNodes` nodes, the same on every call. Its output needs
/// the first half of them. Some are Identities, and some are constants with
/// control outputs.
std::unique_ptr<Graph> generateGraph(Topology topology, size_t numNodes);

} // namespace espalier

#endif // ESPALIER_BENCHMARKS_GRAPHGENERATOR_H
