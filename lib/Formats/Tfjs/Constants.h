/// \file
/// Turning the constants of a model back into weights.

#ifndef ESPALIER_LIB_FORMATS_TFJS_CONSTANTS_H
#define ESPALIER_LIB_FORMATS_TFJS_CONSTANTS_H

#include "Formats/Tfjs/Weights.h"

namespace espalier {
class ModelOutput;
} // namespace espalier

namespace espalier::tfjs {

class ShardWriter;

/// The weights to write, and what their nodes must look like in the file.
class WeightPlan {
public:
  explicit WeightPlan(const WeightTable &stored) : stored(stored) {}

  /// `graphs` are those that will be written, the main graph first.
  Error collect(ArrayRef<const Graph *> graphs);

  /// Whether some nodes cannot be written as they are.
  bool needsEdits() const { return !newNames.empty() || !computed.empty(); }
  /// Renames those nodes and takes their values out, in a clone of the model.
  void applyEdits(Graph &clone) const;

  /// Writes the manifest as fields of the model, and the shards to `output`.
  void write(wire::Writer &out, ModelOutput &output) const;

private:
  struct Kept {
    const Weight *weight;
    StringRef name;
  };
  struct Computed {
    Node node;
    const Tensor *value;
    StringRef name;
  };
  using NodeKey = std::pair<const Graph *, NodeId>;

  Error separateNames(ArrayRef<const Graph *> graphs);
  bool agree(Node a, Node b) const;
  Error addConstant(Node constant);
  void writeKept(wire::Writer &out, const Kept &one, ShardWriter &shards) const;

  const WeightTable &stored;
  std::map<NodeKey, std::string> newNames;
  /// In the order in which they were stored.
  std::vector<Kept> kept;
  std::vector<Computed> computed;
};

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_CONSTANTS_H
