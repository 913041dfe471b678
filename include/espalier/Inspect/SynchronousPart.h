/// \file
/// Where to cut a model so that its layers run synchronously.

#ifndef ESPALIER_INSPECT_SYNCHRONOUSPART_H
#define ESPALIER_INSPECT_SYNCHRONOUSPART_H

#include "espalier/Analysis/Frames.h"

namespace espalier {

struct SynchronousPart {
  /// The results of the asynchronous nodes that come before it.
  std::vector<OutDataAnchor> feeds;
  /// The model's outputs, or else the fewest tensors that part the layers from
  /// the asynchronous nodes after them.
  std::vector<OutDataAnchor> fetches;
  /// How many of the model's convolutions and matrix products it has.
  uint64_t numLayers = 0;
  uint64_t numAllLayers = 0;
};

/// The part around the layer with the largest weight. Nothing if no layer lies
/// outside the loops, or no cut frees it. `live` is what the outputs need.
std::optional<SynchronousPart> findSynchronousPart(const Graph &graph,
                                                   const NodeSet &live,
                                                   const FrameAnalysis &frames);

} // namespace espalier

#endif // ESPALIER_INSPECT_SYNCHRONOUSPART_H
