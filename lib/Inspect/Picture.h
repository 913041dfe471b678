/// \file
/// What a picture of a graph shows, apart from how it looks.

#ifndef ESPALIER_LIB_INSPECT_PICTURE_H
#define ESPALIER_LIB_INSPECT_PICTURE_H

#include "espalier/Inspect/Draw.h"

namespace espalier::inspect {

using BoxId = Id<struct Box>;
using ClusterId = Id<struct Cluster>;

/// An outline around the boxes of a frame, a body or a function.
struct Cluster {
  ClusterId parent;
  std::string title;
  bool isFrame = false;
};

/// One node, or several.
struct Box {
  /// Its first node.
  Node node;
  ClusterId cluster;
  /// Empty for a single node.
  std::string title;
  /// For consecutive members of a scope: the name of the last.
  std::string lastTitle;
  uint32_t numNodes = 0;
  uint32_t numRemoved = 0;
  /// Its edges that are not drawn.
  uint32_t numHiddenEdges = 0;
  /// For a single node: the constants that it reads, which have no box.
  std::vector<Node> constants;

  bool isSingle() const { return title.empty(); }
  bool isRemoved() const { return numRemoved == numNodes; }
};

/// All edges of one kind from one box to another.
struct Arrow {
  enum class Kind : uint8_t { Data, Control, Runs };

  BoxId from;
  BoxId to;
  Kind kind = Kind::Data;
  /// What it carries, unless that is several tensors.
  OutDataAnchor value;
  /// For Runs: the cluster at which it points, if there is one.
  ClusterId cluster;
};

struct Picture {
  /// A parent comes before its children.
  std::vector<Cluster> clusters;
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

Expected<Picture> composePicture(Graph &graph, const DrawOptions &options);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_PICTURE_H
