/// \file
/// What ops compute, whatever a format calls them.

#ifndef ESPALIER_IR_OPKIND_H
#define ESPALIER_IR_OPKIND_H

#include <cstdint>

namespace espalier {

/// Each kind has a fixed list of operands. Those after the data may be absent,
/// and a negative axis counts from the end.
enum class OpKind : uint8_t {
  /// \name Elementwise, with broadcasting
  /// @{

  /// (x)
  Abs,
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atanh,
  Ceil,
  Cos,
  Cosh,
  Erf,
  Erfc,
  Exp,
  Floor,
  Gelu,
  GeluTanh,
  HardSwish,
  Log,
  Log1p,
  Mish,
  Neg,
  Not,
  Reciprocal,
  Relu,
  Relu6,
  Round,
  Rsqrt,
  Sigmoid,
  Sign,
  Sin,
  Sinh,
  Softplus,
  Sqrt,
  Square,
  Swish,
  Tan,
  Tanh,
  /// (x, low, high)
  Clip,
  /// (x, slope, offset)
  HardSigmoid,
  /// (x, slope)
  LeakyRelu,
  /// (a, b, ...), from left to right
  Add,
  Max,
  Min,
  /// (a, b)
  And,
  /// Adds a vector along the last axis.
  BiasAdd,
  /// Rounds integers toward zero.
  Div,
  FloorDiv,
  FloorMod,
  Mul,
  Or,
  Pow,
  /// Means something only for floats.
  RealDiv,
  SquaredDifference,
  Sub,
  TruncMod,
  Xor,
  /// These give bools.
  Equal,
  Greater,
  GreaterEqual,
  IsNaN,
  Less,
  LessEqual,
  NotEqual,
  /// (condition, ifTrue, ifFalse)
  Where,

  /// @}
  /// \name Moving elements
  /// @{

  /// (x, shape, zeroIsSize). Otherwise a 0 copies the size of that axis.
  Reshape,
  /// (x, axis)
  Flatten,
  /// (x, axes)
  Squeeze,
  Unsqueeze,
  /// (x, permutation)
  Transpose,
  /// (x, shape). The shape is broadcast too.
  Expand,
  /// (x, shape)
  BroadcastTo,
  /// (x, repeats)
  Tile,
  /// (shape, value)
  Fill,
  /// (x, starts, ends, axes, steps)
  Slice,
  /// (x, starts, sizes)
  SliceBySize,
  /// (x, starts, ends, steps, and TensorFlow's masks: begin, end, ellipsis, new
  /// axis, shrink)
  StridedSlice,
  /// (x, axis, sizes). Without sizes, only the last part may be smaller.
  Split,
  /// (x, axis)
  Unstack,
  /// (axis, x, ...)
  Concat,
  Stack,
  /// (x, indices, axis, negativeIndicesWrap)
  Gather,
  GatherElements,
  /// (x, indices, batchAxes, negativeIndicesWrap)
  GatherND,
  /// (x, amounts, value, axes, mode). The amounts are a pair per axis, or a
  /// vector of all those before and then all those after.
  Pad,

  /// @}

  /// (x, like, type). Without `like`, the op set gives the result's type, and
  /// `type` is how the format spells it.
  Cast,
  /// (x, firstAxis, endAxis)
  Shape,
  /// (x)
  Size,
  Rank,
  /// (like, value)
  FillLike,
  /// (start, limit, step)
  Range,
  /// (x, diagonal, keepsUpper)
  Triangle,
  /// (x, scale, zeroPoint, axis)
  Quantize,
  Dequantize,

  /// (x, axes, keepsAxes, noAxesMeansNone)
  ReduceL2,
  ReduceMax,
  ReduceMean,
  ReduceMin,
  ReduceProd,
  ReduceSum,
  /// (x, axis, isExclusive, isReversed)
  CumSum,
  /// (x, axis, spansLaterAxes)
  Softmax,
  /// (a, b, transposesA, transposesB)
  MatMul,
  /// (a, b, transposesA, transposesB, addend, productScale, addendScale)
  Gemm,

  /// See WindowOperand.
  Conv,
  ConvTranspose,
  DepthwiseConv,
  /// (x, scale, bias, mean, variance, epsilon, layout), outside training
  BatchNorm,
  /// (x, scale, bias, axis, epsilon)
  LayerNorm,
  RmsNorm,

  /// (x, sizes, axis, keepsAxis)
  SplitToSequence,
  /// (x, ...)
  MakeSequence,
  /// (sequence, index)
  SequenceAt,
  /// (sequence, axis, isNewAxis)
  ConcatSequence,

  /// \name Families of which only the shapes are known
  /// @{

  /// (x). Keeps its type and shape.
  SameShape,
  /// (x). Keeps its shape, and the op set gives the type.
  Convert,
  /// (a, b, ...)
  Broadcast,
  /// (shape)
  OfShape,
  /// As ReduceSum; the op set gives the type of ArgReduce.
  Reduce,
  ArgReduce,
  /// See WindowOperand. A fused op has more to do after its convolution.
  Pool,
  FusedConv,
  FusedDepthwiseConv,
  /// As MatMul.
  FusedMatMul,
  /// (x)
  GlobalPool,
  NonZero,
  /// (x, scales, sizes, axes, coordinateMode)
  Resize,
  /// (x, heightAndWidth), with the channels last
  ResizeImage,
  /// (x, blockSize, layout)
  DepthToSpace,
  SpaceToDepth,
  /// (x, k, axis)
  TopK,
  /// (indices, depth, axis, value)
  OneHot,
  /// (equation, x, ...)
  Einsum,
  /// (x, hiddenSize, direction), with time first
  Recurrent,
  /// (query, key, value, queryHeads, keyHeads)
  Attention,

  /// @}

  /// Whatever OpMapping::rules says.
  Custom,
};

/// The operands of convolutions and pooling. Without a layout, the channels
/// come before the spatial axes, in the weights too, and the lists cover only
/// the spatial axes. With one, such as "NHWC", all is as in TensorFlow.
struct WindowOperand {
  enum : unsigned {
    Input,
    Weights,
    Bias,
    Kernel,
    Strides,
    Dilations,
    Pads,
    AutoPad,
    Layout,
    Groups,
    CeilMode,
    OutputPadding,
  };
};

inline bool isElementwise(OpKind kind) { return kind <= OpKind::Where; }
inline bool isPredicate(OpKind kind) {
  return kind >= OpKind::Equal && kind <= OpKind::NotEqual;
}
/// Whether the results hold only copies of the operands' elements.
inline bool movesElements(OpKind kind) {
  return kind >= OpKind::Where && kind <= OpKind::Pad;
}
/// Whether the elements stay as they are, in order.
inline bool isReshape(OpKind kind) {
  return kind >= OpKind::Reshape && kind <= OpKind::Unsqueeze;
}
inline bool isSlice(OpKind kind) {
  return kind >= OpKind::Slice && kind <= OpKind::StridedSlice;
}

} // namespace espalier

#endif // ESPALIER_IR_OPKIND_H
