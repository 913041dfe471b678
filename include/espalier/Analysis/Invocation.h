/// \file
/// An operation together with what is known about its operands: all that a
/// shape rule or a kernel sees.

#ifndef ESPALIER_ANALYSIS_INVOCATION_H
#define ESPALIER_ANALYSIS_INVOCATION_H

#include "espalier/Analysis/Dim.h"
#include "espalier/IR/Operation.h"

namespace espalier {

/// What holds for a value on every run that computes it. Owned by a Shapes.
struct ValueFacts {
  /// The elements of larger tensors are not followed.
  static constexpr int64_t mostElements = 64;

  size_t rank() const { return dims.size(); }
  /// Nothing unless the shape is constant.
  std::optional<Ints> sizes() const {
    return hasRank ? constantsOf(dims) : std::nullopt;
  }
  std::optional<int64_t> numElements() const;
  bool hasShapeOf(const ValueFacts &other) const {
    return hasRank && other.hasRank && dims == other.dims;
  }

  ElementType element = ElementType::Unknown;
  bool hasRank = false;
  /// For a resource, those of the variable that it stands for.
  ArrayRef<Dim> dims;
  /// Of a small int32, int64 or bool tensor that is not constant; else empty.
  ArrayRef<Dim> elements;
  /// Null unless it is constant.
  const Tensor *value = nullptr;
};

class Invocation {
public:
  Node node() const { return subject; }
  OpKind kind() const { return operation.kind; }
  const OpRules *rules() const { return operation.rules; }
  DimAlgebra &algebra() const { return *dimAlgebra; }

  unsigned numOperands() const { return unsigned(operation.operands.size()); }
  ArrayRef<Operand> operands() const { return operation.operands; }
  /// An absent one past the end.
  const Operand &operand(unsigned index) const;
  bool has(unsigned index) const { return operand(index).isPresent(); }
  OutDataAnchor value(unsigned index) const { return operand(index).value(); }

  /// Nothing is known of an operand that is a literal or absent.
  const ValueFacts &operator[](unsigned index) const;

  /// A shape rule is called before these are known.
  /// @{
  ArrayRef<ValueFacts> results() const { return resultFacts; }
  const ValueFacts &result() const { return resultFacts.front(); }
  /// @}

  /// \name The contents of an operand, be it a literal or a value
  /// @{
  std::optional<Tensor> tensor(unsigned index) const;
  std::optional<Dims> elements(unsigned index) const;
  std::optional<Ints> ints(unsigned index) const;
  /// These want exactly one element.
  std::optional<int64_t> integer(unsigned index) const;
  std::optional<double> number(unsigned index) const;
  bool flag(unsigned index) const { return integer(index).value_or(0) != 0; }
  StringRef text(unsigned index) const;

  /// From 0 to `rank - 1`. Nothing if one is out of range, or repeats.
  std::optional<Ints> axes(unsigned index, size_t rank) const;
  std::optional<size_t> axis(unsigned index, size_t rank) const;
  /// @}

private:
  friend class Shapes;

  Invocation(Node node, Operation operation, DimAlgebra &algebra)
      : subject(node), operation(std::move(operation)), dimAlgebra(&algebra) {}

  Node subject;
  Operation operation;
  DimAlgebra *dimAlgebra;
  SmallVector<const ValueFacts *> operandFacts;
  ArrayRef<ValueFacts> resultFacts;
};

/// What a shape rule says about one result.
struct InferredType {
  ElementType element = ElementType::Unknown;
  std::optional<Dims> dims;
};

/// The shape rule and the kernel of a backend's own op: see OpMapping::rules.
/// Must be safe to call from several threads.
class OpRules {
public:
  virtual ~OpRules();

  /// Fills in what it can tell. There is a result for each output.
  virtual void infer(const Invocation &call,
                     llvm::MutableArrayRef<InferredType> results) const = 0;

  /// A tensor for each result, or none to leave the node alone. Called only on
  /// a pure op, when all operands and the results' shapes are constant.
  virtual std::vector<Tensor> evaluate(const Invocation &call) const;
};

/// Whether `call` is pure, has a kernel, and has the constant operands and
/// result shapes that this needs.
bool canEvaluate(const Invocation &call);

/// About how many elements `evaluate` would read and write.
uint64_t evaluationCost(const Invocation &call);

/// The results, in the exact type. None where `canEvaluate` is false, or where
/// runtimes might differ: on signed overflow, a division by zero, an index out
/// of range or a NaN that is compared.
std::vector<Tensor> evaluate(const Invocation &call);

} // namespace espalier

#endif // ESPALIER_ANALYSIS_INVOCATION_H
