/// \file
/// Replacing a node, with all that depends on where it stands.

#ifndef ESPALIER_REWRITE_REWRITER_H
#define ESPALIER_REWRITE_REWRITER_H

#include "espalier/IR/Builder.h"
#include "espalier/IR/Draft.h"
#include "espalier/Rewrite/Match.h"

namespace espalier {

class PassContext;

/// One attempt to rewrite one node, the root: match, build, replace.
///
/// The nodes added meanwhile are a Draft, so an attempt may stop at any point
/// and has then changed nothing. They count as readers of their operands, so
/// ask about uses, and for analyses, before building.
class Rewriter {
public:
  using NewNode = Builder::NewNode;

  /// A PatternPass makes one for each rule that it tries. Any other pass may
  /// too, after PassContext::rewrite.
  Rewriter(Node root, PassContext &context)
      : rootNode(root), passContext(context), draft(root.graph()) {}

  Node root() const { return rootNode; }
  PassContext &context() const { return passContext; }

  /// Matches the root, or `value`, and remembers the nodes that were matched.
  template <typename P>
  [[nodiscard]] bool match(const P &pattern) {
    return match(rootNode, pattern);
  }
  template <typename P>
  [[nodiscard]] bool match(OutDataAnchor value, const P &pattern) {
    return pattern::Matcher(value, matched).run(pattern);
  }

  /// A null operand is left out.
  NewNode op(StringRef op, ArrayRef<OutDataAnchor> operands = {});

  /// The op set's way to compute this, as createOperation makes it. Null if it
  /// has none, and then so is any node that is made from it.
  Node op(OpKind kind, ArrayRef<Operand> operands, unsigned numOutputs = 1) {
    return createOperation(rootNode.graph(), kind, operands, numOutputs);
  }

  /// `original`, with its attributes and bodies, on other operands.
  NewNode copy(Node original, ArrayRef<OutDataAnchor> operands);

  /// Null if the op set cannot express them; any replacement is then refused.
  OutDataAnchor constant(const Tensor &value);
  OutDataAnchor identity(OutDataAnchor value);

  /// Erases the root, and hands its readers to `value`, which must not depend
  /// on it. A new node stands in for as many of the root's outputs as it has.
  ///
  /// The value waits for all that the root and the matched nodes waited for,
  /// and so stays in their branch and frame, and what waited for them waits for
  /// it. New nodes get the root's device, and the last its name, value names
  /// and pins. Matched pure nodes and constants that are left unread are
  /// erased. Where this cannot be done safely it is refused.
  EditResult replace(OutDataAnchor value);

  /// The same, with a value for each output. One that is not read may be null.
  EditResult replaceOutputs(ArrayRef<OutDataAnchor> values);

  /// Replaces the root with a copy that reads `value` as its operand `index`.
  EditResult replaceOperand(unsigned index, OutDataAnchor value);

  /// Says that Effects::isInert holds for the root, so that a replacement need
  /// not wait for the operands that it no longer reads.
  void assumeInert() { isInert = true; }

private:
  OutDataAnchor checkCreated(Node node);

  Node rootNode;
  PassContext &passContext;
  Draft draft;
  SmallVector<NodeId, 8> matched;
  bool lacksNode = false;
  bool isInert = false;
};

} // namespace espalier

#endif // ESPALIER_REWRITE_REWRITER_H
