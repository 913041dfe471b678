/// \file
/// The rules for convolutions and matrix products.

#include "Layers.h"

#include <array>
#include <cmath>

using namespace espalier;
using namespace espalier::simplify;

static void foldBatchNorm(Simplification &s) {
  // In some formats, asking for the statistics is what means training.
  if (s.root.node().numOutputs() != 1)
    return;
  std::optional<Layer> layer = Layer::find(s, s.root.value(0));
  std::optional<double> epsilon = s.root.number(5);
  size_t axis = s.root.text(6).take_back() == "C" ? s.root[0].rank() - 1 : 1;
  if (!layer || !epsilon || layer->channelAxis() != axis)
    return;
  auto scale = layer->readVector(s.root[1]);
  auto shift = layer->readVector(s.root[2]);
  auto mean = layer->readVector(s.root[3]);
  auto variance = layer->readVector(s.root[4]);
  if (!scale || !shift || !mean || !variance)
    return;
  for (size_t channel = 0; channel < scale->size(); ++channel) {
    (*scale)[channel] /= std::sqrt((*variance)[channel] + *epsilon);
    (*shift)[channel] -= (*mean)[channel] * (*scale)[channel];
  }
  layer->absorb(s, *scale, *shift);
}

static void foldChannelwise(Simplification &s) {
  OpKind kind = s.root.kind();
  bool commutes = kind == OpKind::Add || kind == OpKind::Mul;
  unsigned constant = commutes && s.root[0].value ? 0 : 1;
  if (s.root.numOperands() != 2 || !s.root[constant].value)
    return;
  std::optional<Layer> layer = Layer::find(s, s.root.value(1 - constant));
  auto numbers = layer ? layer->readBroadcast(s.root[constant]) : std::nullopt;
  if (!numbers)
    return;
  bool divides = kind == OpKind::Div || kind == OpKind::RealDiv;
  for (double &number : *numbers)
    number = divides ? 1 / number : kind == OpKind::Sub ? -number : number;
  if (divides || kind == OpKind::Mul)
    layer->absorb(s, *numbers, {});
  else
    layer->absorb(s, {}, *numbers);
}

static void foldPadding(Simplification &s) {
  auto pad = s.producer<OpKind::Pad>(s.root.value(WindowOperand::Input));
  if (!pad || s.root.has(WindowOperand::Layout) ||
      s.root.text(WindowOperand::AutoPad) != "NOTSET" ||
      pad->text(4) != "constant" || (pad->has(2) && pad->number(2) != 0))
    return;
  auto amounts = padAmounts(*pad);
  if (!amounts || amounts->size() < 3)
    return;
  size_t numSpatial = amounts->size() - 2;
  Ints pads = s.root.ints(WindowOperand::Pads).value_or(Ints(2 * numSpatial));
  for (size_t axis = 0; axis < amounts->size(); ++axis) {
    int64_t before = (*amounts)[axis].first.constant().value_or(-1);
    int64_t after = (*amounts)[axis].second.constant().value_or(-1);
    int64_t most = axis < 2 ? 0 : INT32_MAX;
    if (pads.size() != 2 * numSpatial || std::min(before, after) < 0 ||
        std::max(before, after) > most)
      return;
    if (axis >= 2 &&
        (__builtin_add_overflow(pads[axis - 2], before, &pads[axis - 2]) ||
         __builtin_add_overflow(pads[axis - 2 + numSpatial], after,
                                &pads[axis - 2 + numSpatial])))
      return;
  }
  SmallVector<Operand> operands(s.root.operands().begin(),
                                s.root.operands().end());
  operands[WindowOperand::Input] = pad->value(0);
  operands[WindowOperand::Pads] = Operand::ints(pads);
  s.replace(s.make(OpKind::Conv, operands));
}

static void makeGemm(Simplification &s) {
  for (unsigned index : {0U, 1U}) {
    auto product = s.soleProducer<OpKind::MatMul>(s.root.value(index));
    if (product && s.root.numOperands() == 2 && (*product)[0].rank() == 2 &&
        (*product)[1].rank() == 2 && isFloat(product->result().element) &&
        s.root[1 - index].hasRank &&
        product->result().hasShapeOf(s.root.result()))
      return s.replace(
          s.make(OpKind::Gemm,
                 {product->value(0), product->value(1), product->operand(2),
                  product->operand(3), s.root.value(1 - index)}));
  }
}

static void transposeInGemm(Simplification &s) {
  for (unsigned index : {0U, 1U}) {
    auto transpose = s.producer<OpKind::Transpose>(s.root.value(index));
    if (!transpose || permutationOf(*transpose) != Ints{1, 0})
      continue;
    SmallVector<Operand> operands(s.root.operands().begin(),
                                  s.root.operands().end());
    operands[index] = transpose->value(0);
    operands[index + 2] = int(!s.root.flag(index + 2));
    return s.replace(s.make(OpKind::Gemm, operands));
  }
}

/// Undoes the flattening of a batch that a Gemm needed, and a MatMul does not.
static void multiplyUnflattened(Simplification &s) {
  auto product = s.soleProducer<OpKind::Gemm, OpKind::MatMul>(s.root.value(0));
  auto flatten =
      product ? s.producer(product->value(0), isReshape) : std::nullopt;
  if (!flatten || product->flag(2) || product->flag(3) ||
      (*product)[0].rank() != 2 || (*product)[1].rank() != 2)
    return;
  ArrayRef<Dim> input = (*flatten)[0].dims;
  ArrayRef<Dim> output = s.root.result().dims;
  if (input.size() < 3 || input.size() != output.size() ||
      input.drop_back() != output.drop_back() ||
      input.back() != (*product)[1].dims[0] ||
      output.back() != (*product)[1].dims[1])
    return;
  const ValueFacts &addend = (*product)[4];
  if (product->number(5).value_or(1) != 1 ||
      product->number(6).value_or(1) != 1 ||
      (product->has(4) && (!addend.hasRank || addend.rank() > 1)))
    return;
  OutDataAnchor result =
      s.make(OpKind::MatMul, {flatten->value(0), product->value(1)});
  s.replace(product->has(4) ? s.make(OpKind::Add, {result, product->value(4)})
                            : result);
}

ArrayRef<Rule> simplify::linearRules() {
  using enum OpKind;
  static constexpr auto rules = std::to_array<Rule>({
      {"fold-batch-norm", "the layer before it can normalize",
       isOneOf<BatchNorm>, foldBatchNorm},
      {"fold-scale", "the layer before it can scale",
       isOneOf<Mul, Div, RealDiv>, foldChannelwise},
      {"fold-bias", "the layer before it can add", isOneOf<Add, BiasAdd, Sub>,
       foldChannelwise},
      {"fold-padding", "the convolution can pad", isOneOf<Conv>, foldPadding},
      {"gemm", "a product and a sum are one op", isOneOf<Add>, makeGemm},
      {"gemm-transpose", "the product can transpose", isOneOf<Gemm>,
       transposeInGemm},
      {"unflatten-product", "a product needs no flattened batch", isReshape,
       multiplyUnflattened},
  });
  return rules;
}
