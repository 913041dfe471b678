/// \file
/// How a graph answers a request to change, and reports the changes it made.

#ifndef ESPALIER_IR_MUTATION_H
#define ESPALIER_IR_MUTATION_H

#include "espalier/Support/LLVM.h"

namespace espalier {

class Node;

/// Why an edit was refused.
enum class Refusal : uint8_t {
  None,
  Pinned,
  StillRead,
  NameTaken,
  OtherGraph,
  NothingToForward,
  ControlFlow,
  WouldLoseBranch,
  WouldOrderMerge,
  NoControlInputs,
  WouldMakeCycle,
  Inexpressible,
};

/// True if an edit was made. A refused edit has changed nothing.
class EditResult {
public:
  EditResult(Refusal refusal = Refusal::None) : why(refusal) {}

  explicit operator bool() const { return why == Refusal::None; }
  Refusal refusal() const { return why; }

  /// The refusal in words.
  StringRef reason() const;

private:
  Refusal why;
};

struct MutationCounts {
  uint64_t nodesAdded = 0;
  uint64_t nodesErased = 0;
  uint64_t edgesAdded = 0;
  uint64_t edgesRemoved = 0;
  /// Changes to a name, op, attribute, pin, anchor, body or function.
  uint64_t updates = 0;

  uint64_t total() const {
    return nodesAdded + nodesErased + edgesAdded + edgesRemoved + updates;
  }
  bool any() const { return total() != 0; }

  MutationCounts &operator+=(const MutationCounts &other);
  MutationCounts operator-(const MutationCounts &earlier) const;
  bool operator==(const MutationCounts &) const = default;
};

/// Hears of each mutation of one graph. It is called in the middle of an edit:
/// it may read names and ops, and must not change the graph.
class GraphListener {
public:
  virtual ~GraphListener();

  virtual void nodeAdded(Node node);
  virtual void nodeUpdated(Node node);

  /// Comes while the node and its edges are still whole. Of these edges, only
  /// those whose other end survives are then reported as removed.
  virtual void nodeErasing(Node node);

  /// Data and control edges alike.
  virtual void edgeAdded(Node from, Node to);
  virtual void edgeRemoved(Node from, Node to);
};

} // namespace espalier

#endif // ESPALIER_IR_MUTATION_H
