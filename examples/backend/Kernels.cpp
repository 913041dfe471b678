#include "Backend.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace espalier;

OpSet backend::makeOpSet() {
  return OpSet::builtin()
      .define("Dense", Trait::Pure)
      .define("Softsign", Trait::Pure);
}

static Error badOperands(Node node) {
  return makeError(describe(node) + " cannot take these operands");
}

/// The smaller operand repeats, as a bias does over the rows of a matrix.
static Expected<Tensor> combine(Node node, const Tensor &left,
                                const Tensor &right,
                                function_ref<float(float, float)> function) {
  int64_t leftSize = left.numElements();
  int64_t rightSize = right.numElements();
  const Tensor &larger = std::pair(leftSize, left.shape().rank()) <
                                 std::pair(rightSize, right.shape().rank())
                             ? right
                             : left;
  if (leftSize == 0 || rightSize == 0 ||
      larger.numElements() % std::min(leftSize, rightSize) != 0)
    return badOperands(node);
  std::vector<float> result;
  result.reserve(size_t(larger.numElements()));
  for (int64_t index = 0; index < larger.numElements(); ++index)
    result.push_back(function(left.at<float>(index % leftSize),
                              right.at<float>(index % rightSize)));
  return Tensor::of<float>(larger.shape().dims(), result);
}

/// `bias` may be null.
static Expected<Tensor> multiply(Node node, const Tensor &left,
                                 const Tensor &right, const Tensor *bias) {
  if (left.shape().rank() != 2 || right.shape().rank() != 2)
    return badOperands(node);
  int64_t rows = left.shape().dims()[0];
  int64_t depth = left.shape().dims()[1];
  int64_t columns = right.shape().dims()[1];
  if (right.shape().dims()[0] != depth ||
      (bias && bias->numElements() != columns))
    return badOperands(node);

  std::vector<float> result;
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t column = 0; column < columns; ++column) {
      float sum = 0;
      for (int64_t k = 0; k < depth; ++k)
        sum += left.at<float>(row * depth + k) *
               right.at<float>(k * columns + column);
      result.push_back(bias ? sum + bias->at<float>(column) : sum);
    }
  return Tensor::of<float>({rows, columns}, result);
}

Expected<Tensor> backend::runKernel(Node node, ArrayRef<Tensor> operands) {
  if (llvm::any_of(operands, [](const Tensor &operand) {
        return operand.elementType() != ElementType::Float32;
      }))
    return badOperands(node);
  auto is = [&](StringRef op, size_t count) {
    return node.op() == op && operands.size() == count;
  };

  if (is("Add", 2))
    return combine(node, operands[0], operands[1], std::plus<>());
  if (is("Less", 2))
    return combine(node, operands[0], operands[1], std::less<>());
  if (is("Softsign", 1))
    return combine(node, operands[0], operands[0],
                   [](float x, float) { return x / (1 + std::abs(x)); });
  if (is("MatMul", 2))
    return multiply(node, operands[0], operands[1], nullptr);
  if (is("Dense", 3))
    return multiply(node, operands[0], operands[1], &operands[2]);
  return makeError("no kernel for " + describe(node));
}
