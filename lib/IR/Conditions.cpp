#include "espalier/IR/Conditions.h"

#include "espalier/IR/Graph.h"
#include "espalier/IR/Numbers.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace espalier;

namespace {

class ScalarEvaluator {
public:
  explicit ScalarEvaluator(MergeValues merges) : merges(merges) {}

  std::optional<KnownScalar> evaluate(OutDataAnchor value,
                                      Substitution substitute);

private:
  std::optional<KnownScalar> evaluateLogic(Logic logic, Node node,
                                           Substitution substitute);

  MergeValues merges;
  /// Bounds the time, and the depth of the recursion.
  unsigned stepsLeft = 64;
};

} // namespace

template <typename Float>
static std::optional<long double> readFloat(const Tensor &tensor) {
  auto value = tensor.at<Float>(0);
  // Some runtimes flush these to zero.
  if (std::fpclassify(value) == FP_SUBNORMAL)
    return std::nullopt;
  return value;
}

static std::optional<long double> readOnlyElement(const Tensor &tensor) {
  ElementType type = tensor.elementType();
  if (type == ElementType::Float32)
    return readFloat<float>(tensor);
  if (type == ElementType::Float64)
    return readFloat<double>(tensor);
  if (!isIntegral(type))
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.elementBytes(0).data(), byteWidth(type));
  if (isSignedInteger(type))
    return llvm::SignExtend64(bits, 8 * byteWidth(type));
  return type == ElementType::Bool ? bits != 0 : bits;
}

static std::optional<KnownScalar> readScalar(Node constant) {
  std::optional<Tensor> tensor = constant.constantValue();
  if (!tensor || tensor->numElements() != 1)
    return std::nullopt;
  std::optional<long double> value = readOnlyElement(*tensor);
  if (!value)
    return std::nullopt;
  return KnownScalar{*value, tensor->elementType(),
                     tensor->shape().rank() == 0};
}

static bool combine(Logic logic, long double a, long double b) {
  switch (logic) {
  case Logic::And:
    return a != 0 && b != 0;
  case Logic::Or:
    return a != 0 || b != 0;
  case Logic::Less:
    return a < b;
  case Logic::LessEqual:
    return a <= b;
  case Logic::Greater:
    return a > b;
  case Logic::GreaterEqual:
    return a >= b;
  case Logic::Equal:
    return a == b;
  default:
    return a != b;
  }
}

std::optional<KnownScalar>
ScalarEvaluator::evaluateLogic(Logic logic, Node node,
                               Substitution substitute) {
  std::optional<KnownScalar> a = evaluate(node.operand(0), substitute);
  if (!a || logic == Logic::Same)
    return a;
  if (logic == Logic::Squeeze) {
    auto axes = node.attr("squeeze_dims").asInts();
    a->isRankZero |= node.numInputs() == 1 && !node.attr("axes").exists() &&
                     (!axes || axes->empty());
    return a;
  }
  if (logic == Logic::Not)
    return KnownScalar{static_cast<long double>(a->value == 0),
                       ElementType::Bool, a->isRankZero};
  std::optional<KnownScalar> b = evaluate(node.operand(1), substitute);
  if (!b || a->type != b->type)
    return std::nullopt;
  return KnownScalar{
      static_cast<long double>(combine(logic, a->value, b->value)),
      ElementType::Bool, a->isRankZero && b->isRankZero};
}

std::optional<KnownScalar> ScalarEvaluator::evaluate(OutDataAnchor value,
                                                     Substitution substitute) {
  if (!value || stepsLeft == 0)
    return std::nullopt;
  --stepsLeft;
  Node node = value.node();
  if (OutDataAnchor meaning = substitute ? substitute(node) : OutDataAnchor())
    return value.index() == 0 ? evaluate(meaning, nullptr) : std::nullopt;
  if (node.mayBeFed())
    return std::nullopt;

  OpTraits traits = node.refinedTraits();
  if (traits.has(Trait::Constant))
    return readScalar(node);
  if (traits.has(Trait::Forwarding))
    return evaluate(node.operand(value.index()), substitute);
  if (traits.has(Trait::Switch))
    return evaluate(node.operand(0), substitute);
  if (traits.has(Trait::Merge))
    return merges && value.index() == 0 ? merges(node) : std::nullopt;
  if (traits.has(Trait::Enter))
    return evaluate(node.operand(0), nullptr);
  if (InDataAnchor outer = node.capturedInput())
    return evaluate(outer.source(), nullptr);
  if (std::optional<Logic> logic = node.graph().semantics().logicOf(node))
    return evaluateLogic(*logic, node, substitute);
  return std::nullopt;
}

std::optional<KnownScalar> espalier::evaluateScalar(OutDataAnchor value,
                                                    Substitution substitute,
                                                    MergeValues merges) {
  return ScalarEvaluator(merges).evaluate(value, substitute);
}
