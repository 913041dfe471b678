/// \file
/// Replacing a node by the nodes of a graph that it runs.

#ifndef ESPALIER_REWRITE_INLINE_H
#define ESPALIER_REWRITE_INLINE_H

#include "espalier/IR/Graph.h"

#include "llvm/ADT/BitVector.h"

namespace espalier {

class Effects;

/// One call, branch or loop and what is to replace it. Each output passes
/// through a new Identity, and order is kept by new NoOps; `cleanup` removes
/// those that turn out needless.
class Inliner {
public:
  /// `callee` is the one graph that `call` runs, once; or null for a loop that
  /// never runs, whose lanes then pass straight through. `effects` is of the
  /// graph of `call`.
  Inliner(Node call, const CallSite &site, const Graph *callee,
          const Effects &effects);

  bool isPossible() const;

  /// Whether the callee's nodes must wait for all inputs of the call, because
  /// of state, branches or loops. That takes more nodes than the call saves.
  bool needsEntryGate() const { return gated; }

  /// Erases the call. The callee stays as it is, unless it is the call's body.
  void apply();

private:
  Node addGate(StringRef suffix, ArrayRef<Node> predecessors) const;
  /// The inputs that all which follows the call will still come after, since
  /// the one result that is read depends on them.
  llvm::BitVector findImpliedInputs() const;
  OutDataAnchor passLane(unsigned lane) const;
  Node copyNode(Node node) const;
  /// Adds to `awaited` what has to finish with the call.
  SmallVector<OutDataAnchor> copyCallee(SmallVectorImpl<Node> &awaited) const;

  Node call;
  const CallSite &site;
  const Graph *callee;
  const Effects &effects;
  bool gated = false;
  Node entry;
};

} // namespace espalier

#endif // ESPALIER_REWRITE_INLINE_H
