/// \file
/// Reading and making nodes by what they compute, in any format.

#ifndef ESPALIER_IR_OPERATION_H
#define ESPALIER_IR_OPERATION_H

#include "espalier/IR/Attribute.h"
#include "espalier/IR/Node.h"
#include "espalier/IR/OpKind.h"

namespace espalier {

class OpRules;

/// A value of the graph, a literal, or nothing. Formats differ in which of an
/// op's operands are inputs and which are attributes.
class Operand {
public:
  Operand() = default;
  /// A null value is not an absent one: no node can be made from it.
  Operand(OutDataAnchor value) : anchor(value), present(true) {}
  Operand(Node node) : Operand(OutDataAnchor(node)) {}
  Operand(Attribute literal)
      : attribute(std::move(literal)), present(attribute.exists()) {}
  Operand(Tensor literal) : Operand(Attribute(std::move(literal))) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Operand(Number literal) : Operand(Attribute(literal)) {}
  static Operand ints(ArrayRef<int64_t> list) { return Attribute::ints(list); }

  bool isPresent() const { return present; }
  OutDataAnchor value() const { return anchor; }
  const Attribute &literal() const { return attribute; }

private:
  OutDataAnchor anchor;
  Attribute attribute;
  bool present = false;
};

struct Operation {
  OpKind kind = OpKind::Custom;
  /// In the order that OpKind gives.
  SmallVector<Operand, 2> operands;
  const OpRules *rules = nullptr;
};

/// Nothing if no mapping of the op set covers `node` with all of its inputs and
/// attributes, or if a caller may supply its value.
std::optional<Operation> describeOperation(Node node);

bool hasKind(Node node, OpKind kind);

/// False if describeOperation could not give a kind that `accepts` does. Does
/// not decode the node.
bool mayHaveKind(Node node, function_ref<bool(OpKind)> accepts);

/// Adds a node, and constants for the literals that its op takes as inputs.
/// Null if the op set cannot express it; use a Draft to be rid of the remains.
Node createOperation(Graph &graph, OpKind kind, ArrayRef<Operand> operands,
                     unsigned numOutputs = 1);

/// False if createOperation would fail whatever the operands.
bool canCreateOperation(const Graph &graph, OpKind kind);

} // namespace espalier

#endif // ESPALIER_IR_OPERATION_H
