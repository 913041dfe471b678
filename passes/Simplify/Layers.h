/// \file
/// Folding what is done to each channel into the layer that made it.

#ifndef ESPALIER_PASSES_SIMPLIFY_LAYERS_H
#define ESPALIER_PASSES_SIMPLIFY_LAYERS_H

#include "Simplification.h"

namespace espalier::simplify {

/// A number for each channel; or none, for what would change nothing.
using PerChannel = std::vector<double>;

/// A convolution or a matrix product with constant weights, and its bias, be
/// that an operand or a node of its own.
class Layer {
public:
  /// The one that computes `value`, if only the root reads that.
  static std::optional<Layer> find(Simplification &s, OutDataAnchor value);

  size_t channelAxis() const { return axis; }

  /// A constant that has a number for each channel.
  std::optional<PerChannel> readVector(const ValueFacts &facts) const;
  /// A constant that, broadcast with the result, varies only by channel.
  std::optional<PerChannel> readBroadcast(const ValueFacts &facts) const;

  /// Replaces the root with a layer that gives `result * scale + shift`.
  void absorb(Simplification &s, const PerChannel &scale,
              const PerChannel &shift) const;

private:
  explicit Layer(Invocation layer);

  bool isUsable() const;
  bool isProduct() const;
  std::optional<unsigned> biasOperand() const;
  std::optional<Tensor> scaleWeights(const PerChannel &scale) const;
  OutDataAnchor addBias(Simplification &s, OutDataAnchor value,
                        const Tensor &vector) const;

  Invocation call;
  size_t axis;
  size_t numChannels = 0;
  PerChannel bias;
};

} // namespace espalier::simplify

#endif // ESPALIER_PASSES_SIMPLIFY_LAYERS_H
