/// \file
/// Makes a graph in a few lines.

#ifndef ESPALIER_IR_BUILDER_H
#define ESPALIER_IR_BUILDER_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// Adds nodes to a graph, in the vocabulary of its op set.
///
/// \code
///   Builder build(graph);
///   Node x = build.input("x", {ElementType::Float32, Shape({2})});
///   Node y = build.op("Add", {x, build.constant(1.0F)}).named("y");
///   build.outputs({y});
/// \endcode
class Builder {
public:
  /// A new node, with setters that chain.
  class NewNode : public Node {
  public:
    explicit NewNode(Node node) : Node(node) {}

    /// The name is made unique.
    NewNode named(StringRef name) const;
    NewNode with(StringRef attribute, Attribute value) const;
    NewNode withOutputs(unsigned count) const;
    /// Adds control inputs.
    NewNode after(ArrayRef<Node> predecessors) const;
    NewNode on(StringRef device) const;
  };

  explicit Builder(Graph &graph) : graph(graph) {}

  NewNode op(StringRef op, ArrayRef<OutDataAnchor> operands = {});
  NewNode input(StringRef name, const TensorType &type = {});
  NewNode identity(OutDataAnchor value);
  NewNode constant(const Tensor &value);

  template <typename T>
    requires std::is_arithmetic_v<T>
  NewNode constant(T value) {
    return constant(Tensor::scalar(value));
  }

  /// Adds a NetOutput.
  NewNode outputs(ArrayRef<OutDataAnchor> results);

private:
  Graph &graph;
};

} // namespace espalier

#endif // ESPALIER_IR_BUILDER_H
