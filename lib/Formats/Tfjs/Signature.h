/// \file
/// A TF.js model's signature, and the interface of the graph that it becomes.

#ifndef ESPALIER_LIB_FORMATS_TFJS_SIGNATURE_H
#define ESPALIER_LIB_FORMATS_TFJS_SIGNATURE_H

#include "Formats/Tfjs/ModelSchema.h"

#include "espalier/IR/Graph.h"

#include <set>

namespace espalier::tfjs {

struct SignatureEntry {
  std::optional<int64_t> resourceId() const;

  StringRef key;
  /// A TensorInfo, and the name in it.
  StringRef info;
  StringRef tensor;
  /// The node that it named when it was loaded. TF.js skips one without.
  NodeId node;
};

/// The inputs or the outputs of a SignatureDef for `graph`.
std::vector<SignatureEntry> entriesOf(StringRef signature, Key side,
                                      const Graph &graph);

/// Finds "node" or "node:1". The node may lack that output, or be null.
OutDataAnchor findTensor(const Graph &graph, StringRef name);

/// What TF.js takes for the outputs if no signature lists any.
std::vector<Node> unreadNodes(const Graph &graph);

/// The signature that is in force.
struct Signature {
  /// Finds it in `model`, and gives `graph` its aliases and its NetOutput.
  Error read(StringRef model, Graph &graph, const WarningHandler &warn);

  StringRef message;
  std::vector<SignatureEntry> inputs;
  std::vector<SignatureEntry> outputs;
};

/// A signature, brought in line with what has become of the graph.
class UpdatedSignature {
public:
  UpdatedSignature(const Signature &loaded, const Graph &graph);

  bool hasChanged() const { return changed; }
  /// The ids of the resources that are still inputs.
  std::set<int64_t> resources() const;

  /// Writes the fields of the SignatureDef.
  void write(wire::Writer &out) const;
  /// Writes the fields of `metadata`, updating those that describe outputs.
  void writeMetadata(wire::Writer &out, StringRef metadata) const;

private:
  struct Entry {
    std::string key;
    /// Null if it is new.
    const SignatureEntry *loaded = nullptr;
    /// Null if the loaded entry is still right.
    OutDataAnchor value;
  };

  void updateInputs();
  void updateOutputs();
  Entry reuse(const SignatureEntry &entry, OutDataAnchor value) const;
  void nameNewEntries(std::vector<Entry> &entries) const;
  void writeEntry(wire::Writer &out, Key side, const Entry &entry) const;

  const Signature &loaded;
  const Graph &graph;
  /// Whether the user has given feeds, fetches or targets.
  bool isChosen;
  bool changed = false;
  std::vector<Entry> inputs;
  std::vector<Entry> outputs;
};

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_SIGNATURE_H
