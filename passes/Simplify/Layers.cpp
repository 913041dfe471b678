#include "Layers.h"

#include "Budget.h"

#include "espalier/IR/Numbers.h"

#include <cmath>

using namespace espalier;
using namespace espalier::simplify;

Layer::Layer(Invocation layer) : call(std::move(layer)) {
  ArrayRef<Dim> dims = call.result().dims;
  bool isLast =
      isProduct() || call.text(WindowOperand::Layout).take_back() == "C";
  axis = isLast ? dims.size() - 1 : 1;
  if (axis < dims.size())
    numChannels = size_t(dims[axis].constant().value_or(0));
}

bool Layer::isProduct() const {
  return call.kind() == OpKind::MatMul || call.kind() == OpKind::Gemm;
}

std::optional<unsigned> Layer::biasOperand() const {
  if (call.kind() == OpKind::Gemm)
    return 4;
  if (isProduct() || call.has(WindowOperand::Layout))
    return std::nullopt;
  return WindowOperand::Bias;
}

bool Layer::isUsable() const {
  const ValueFacts &weights = call[1];
  // A payload that stops early may stand for a vast tensor.
  constexpr size_t mostChannels = 1 << 20;
  return numChannels != 0 && numChannels <= mostChannels && weights.value &&
         isFloat(weights.element) && weights.numElements() != 0 &&
         *weights.numElements() % int64_t(numChannels) == 0 &&
         weights.rank() == (isProduct() ? 2 : call.result().rank()) &&
         (call.kind() != OpKind::Gemm || call.number(6) == 1);
}

std::optional<PerChannel> Layer::readVector(const ValueFacts &facts) const {
  if (!facts.value || facts.numElements() != int64_t(numChannels))
    return std::nullopt;
  return readFloats(*facts.value);
}

std::optional<PerChannel> Layer::readBroadcast(const ValueFacts &facts) const {
  size_t rank = call.result().rank();
  if (!facts.value || facts.rank() > rank)
    return std::nullopt;
  if (facts.numElements() == 1)
    if (auto numbers = readFloats(*facts.value))
      return PerChannel(numChannels, numbers->front());
  size_t later = rank - 1 - axis;
  if (later >= facts.rank() ||
      facts.dims[facts.rank() - 1 - later] != int64_t(numChannels))
    return std::nullopt;
  return readVector(facts);
}

std::optional<Layer> Layer::find(Simplification &s, OutDataAnchor value) {
  const ValueFacts *added = nullptr;
  if (auto sum = s.soleProducer<OpKind::Add, OpKind::BiasAdd>(value);
      sum && sum->numOperands() == 2) {
    unsigned constant = (*sum)[0].value ? 0 : 1;
    added = &(*sum)[constant];
    value = sum->value(1 - constant);
  }
  std::optional<Invocation> call = s.soleProducer(value, isLayer);
  if (!call)
    return std::nullopt;
  Layer layer(std::move(*call));
  if (!layer.isUsable())
    return std::nullopt;

  std::optional<PerChannel> bias =
      added ? layer.readBroadcast(*added) : PerChannel();
  if (std::optional<unsigned> own = layer.biasOperand();
      own && layer.call.has(*own))
    bias = added               ? std::nullopt
           : layer.isProduct() ? layer.readBroadcast(layer.call[*own])
                               : layer.readVector(layer.call[*own]);
  if (!bias)
    return std::nullopt;
  layer.bias = std::move(*bias);
  return layer;
}

/// Nothing if the largest number is beyond the range of `type`, at either end.
static std::optional<Tensor> makeInRange(const TensorType &type,
                                         ArrayRef<double> numbers) {
  double largest = 0;
  bool hasNaN = false;
  for (double number : numbers) {
    largest = std::max(largest, std::abs(number));
    hasNaN |= std::isnan(number);
  }
  double smallestNormal =
      type.element == ElementType::Float16 ? 0x1p-14 : 0x1p-126;
  if (hasNaN || !std::isfinite(roundTo(type.element, largest)) ||
      (largest > 0 && largest < smallestNormal))
    return std::nullopt;
  return makeFloats(type, numbers);
}

std::optional<Tensor> Layer::scaleWeights(const PerChannel &scale) const {
  const Tensor &weights = *call[1].value;
  std::vector<double> numbers = *readFloats(weights);
  // Within a group, the weights of a channel come in runs, channel by channel.
  size_t groups = 1;
  size_t run = 1;
  if (call.kind() == OpKind::ConvTranspose) {
    groups = size_t(call.integer(WindowOperand::Groups).value_or(1));
    run = numbers.size() / size_t(weights.shape().dims()[0]) /
          size_t(weights.shape().dims()[1]);
  } else if (isProduct() ? call.flag(3) : !call.has(WindowOperand::Layout)) {
    run = numbers.size() / numChannels;
  }
  size_t perGroup = numChannels / groups;
  if (perGroup * groups != numChannels ||
      numbers.size() % (numChannels * run) != 0)
    return std::nullopt;
  double *next = numbers.data();
  for (size_t group = 0; group < groups; ++group)
    for (size_t turns = numbers.size() / numChannels / run; turns-- > 0;)
      for (double factor :
           ArrayRef<double>(scale).slice(group * perGroup, perGroup))
        for (double *end = next + run; next != end; ++next)
          *next *= factor;
  return makeInRange(weights.type(), numbers);
}

OutDataAnchor Layer::addBias(Simplification &s, OutDataAnchor value,
                             const Tensor &vector) const {
  Ints sizes(call.result().rank() - axis, 1);
  sizes[0] = int64_t(numChannels);
  // Runtimes fuse this one with the layer.
  if (sizes.size() == 1 && axis > 0)
    if (OutDataAnchor sum = s.make(OpKind::BiasAdd, {value, vector}))
      return sum;
  return s.make(OpKind::Add, {value, vector.reshaped(Shape(sizes))});
}

void Layer::absorb(Simplification &s, const PerChannel &scale,
                   const PerChannel &shift) const {
  if (scale.empty() && bias.empty() && !biasOperand())
    return;
  ElementType type = call[1].element;
  SmallVector<OutDataAnchor, 3> operands = {call.value(0), call.value(1)};
  if (!scale.empty()) {
    if (!s.budget.allows(denseBytes(call[1]), uint64_t(*call[1].numElements()),
                         s.root.node(), call.value(1)))
      return;
    std::optional<Tensor> weights = scaleWeights(scale);
    if (!weights)
      return;
    operands[1] = s.rewriter.constant(*weights);
  }
  if (bias.empty() && shift.empty())
    return s.replace(s.rewriter.copy(call.node(), operands));

  PerChannel sums = shift;
  sums.resize(numChannels);
  for (size_t channel = 0; channel < bias.size(); ++channel)
    sums[channel] += bias[channel] * (scale.empty() ? 1 : scale[channel]);
  auto vector = makeInRange({type, Shape({int64_t(numChannels)})}, sums);
  if (!vector)
    return;
  if (biasOperand())
    operands.push_back(s.rewriter.constant(*vector));
  OutDataAnchor result = s.rewriter.copy(call.node(), operands);
  s.replace(biasOperand() ? result : addBias(s, result, *vector));
}
