/// \file
/// What the ops of ai.onnx compute, from version 7 to that of ONNX 1.22.

#include "Formats/Onnx/Semantics.h"

using namespace espalier;

static std::vector<OpMapping> elementwiseMappings() {
  using enum OpKind;
  return {
      {"Abs", Abs, "$0"},
      {"Acos", Acos, "$0"},
      {"Acosh", Acosh, "$0", 9},
      {"Asin", Asin, "$0"},
      {"Asinh", Asinh, "$0", 9},
      {"Atan", Atan, "$0"},
      {"Atanh", Atanh, "$0", 9},
      {"Ceil", Ceil, "$0"},
      {"Cos", Cos, "$0"},
      {"Cosh", Cosh, "$0", 9},
      {"Erf", Erf, "$0", 9},
      {"Exp", Exp, "$0"},
      {"Floor", Floor, "$0"},
      {"Gelu", Gelu, R"($0 | approximate="none")", 20},
      {"Gelu", GeluTanh, R"($0 | approximate=="tanh")", 20},
      {"HardSwish", HardSwish, "$0", 14},
      {"Log", Log, "$0"},
      {"Mish", Mish, "$0", 18},
      {"Neg", Neg, "$0"},
      {"Not", Not, "$0"},
      {"Reciprocal", Reciprocal, "$0"},
      {"Relu", Relu, "$0"},
      {"Round", Round, "$0", 11},
      {"Sigmoid", Sigmoid, "$0"},
      {"Sign", Sign, "$0", 9},
      {"Sin", Sin, "$0"},
      {"Sinh", Sinh, "$0", 9},
      {"Softplus", Softplus, "$0"},
      {"Sqrt", Sqrt, "$0"},
      {"Swish", Swish, "$0 | alpha=1.0", 24},
      {"Tan", Tan, "$0"},
      {"Tanh", Tanh, "$0"},
      {"Clip", Clip, "$0 min max", 7, 10},
      {"Clip", Clip, "$0 $1 $2", 11},
      {"HardSigmoid", HardSigmoid, "$0 alpha=0.2 beta=0.5"},
      {"LeakyRelu", LeakyRelu, "$0 alpha=0.01"},
      {"Add", Add, "$0 $1"},
      {"Sum", Add, "$0...", 8},
      {"Max", Max, "$0...", 8},
      {"Min", Min, "$0...", 8},
      {"And", And, "$0 $1"},
      {"Div", Div, "$0 $1"},
      {"Mod", FloorMod, "$0 $1 | fmod=0", 10},
      {"Mod", TruncMod, "$0 $1 | fmod==1", 10},
      {"Mul", Mul, "$0 $1"},
      {"Or", Or, "$0 $1"},
      {"Pow", Pow, "$0 $1"},
      {"Sub", Sub, "$0 $1"},
      {"Xor", Xor, "$0 $1"},
      {"Equal", Equal, "$0 $1"},
      {"Greater", Greater, "$0 $1"},
      {"GreaterOrEqual", GreaterEqual, "$0 $1", 12},
      {"IsNaN", IsNaN, "$0", 9},
      {"Less", Less, "$0 $1"},
      {"LessOrEqual", LessEqual, "$0 $1", 12},
      {"Where", Where, "$0 $1 $2", 9},
      // The other attributes concern 8-bit floats, which have no ElementType.
      {"Cast", Cast, "$0 _ to | saturate round_mode"},
      {"CastLike", Cast, "$0 $1 | saturate round_mode !", 15},
      {"Identity", Cast, "$0 $0 | !"},
      {"QuantizeLinear", Quantize,
       "$0 $1 $2 axis=1 | saturate block_size=0 output_dtype=0 precision=0",
       10},
      {"DequantizeLinear", Dequantize,
       "$0 $1 $2 axis=1 | block_size output_dtype=0", 10},
  };
}

static std::vector<OpMapping> layoutMappings() {
  using enum OpKind;
  return {
      {"Reshape", Reshape, "$0 $1 =0", 7, 13},
      {"Reshape", Reshape, "$0 $1 allowzero=0", 14},
      {"Flatten", Flatten, "$0 axis=1"},
      {"Squeeze", Squeeze, "$0 axes", 7, 12},
      {"Squeeze", Squeeze, "$0 $1", 13},
      {"Unsqueeze", Unsqueeze, "$0 axes", 7, 12},
      {"Unsqueeze", Unsqueeze, "$0 $1", 13},
      {"Transpose", Transpose, "$0 perm"},
      {"Expand", Expand, "$0 $1", 8},
      {"Tile", Tile, "$0 $1"},
      {"ConstantOfShape", Fill, "$0 value=float32[1](0)", 9},
      {"Slice", Slice, "$0 starts ends axes", 7, 9},
      {"Slice", Slice, "$0 $1 $2 $3 $4", 10},
      {"Split", Split, "$0 axis=0 split", 7, 12},
      {"Split", Split, "$0 axis=0 $1 | num_outputs", 13},
      {"Concat", Concat, "axis $0..."},
      {"Gather", Gather, "$0 $1 axis=0 =1"},
      {"GatherElements", GatherElements, "$0 $1 axis=0 =1", 11},
      {"GatherND", GatherND, "$0 $1 batch_dims=0 =1", 11},
      {"Pad", Pad, R"($0 pads value _ mode="constant")", 7, 10},
      {"Pad", Pad, R"($0 $1 $2 $3 mode="constant")", 11},
      {"Shape", Shape, "$0", 7, 14},
      {"Shape", Shape, "$0 start=0 end", 15},
      {"Size", Size, "$0"},
      {"Range", Range, "$0 $1 $2 | stash_type", 11},
      {"Trilu", Triangle, "$0 $1 upper=1", 14},
      {"SplitToSequence", SplitToSequence, "$0 $1 axis=0 keepdims=1", 11},
      {"SequenceConstruct", MakeSequence, "$0...", 11},
      {"SequenceAt", SequenceAt, "$0 $1", 11},
      {"ConcatFromSequence", ConcatSequence, "$0 axis new_axis=0", 11},
  };
}

static std::vector<OpMapping> reductionMappings() {
  using enum OpKind;
  std::vector<OpMapping> mappings = {
      {"ArgMax ArgMin", ArgReduce, "$0 axis=0 keepdims=1 | *"},
      {"CumSum", CumSum, "$0 $1 exclusive=0 reverse=0", 11},
      {"Softmax", Softmax, "$0 axis=1 =1", 7, 12},
      {"Softmax", Softmax, "$0 axis=-1 =0", 13},
      {"MatMul", MatMul, "$0 $1 =0 =0"},
      {"Gemm", Gemm, "$0 $1 transA=0 transB=0 $2 alpha=1.0 beta=1.0"},
  };
  auto addReduction = [&](const char *ops, OpKind kind, int64_t axesAreInput) {
    mappings.push_back({ops, kind, "$0 axes keepdims=1", 7, axesAreInput - 1});
    mappings.push_back(
        {ops, kind, "$0 $1 keepdims=1 noop_with_empty_axes=0", axesAreInput});
  };
  addReduction("ReduceSum", ReduceSum, 13);
  addReduction("ReduceL2", ReduceL2, 18);
  addReduction("ReduceMax", ReduceMax, 18);
  addReduction("ReduceMean", ReduceMean, 18);
  addReduction("ReduceMin", ReduceMin, 18);
  addReduction("ReduceProd", ReduceProd, 18);
  addReduction("ReduceL1 ReduceLogSum ReduceLogSumExp ReduceSumSquare", Reduce,
               18);
  return mappings;
}

static std::vector<OpMapping> layerMappings() {
  using enum OpKind;
  std::string window =
      R"( kernel_shape strides dilations pads auto_pad="NOTSET" _ )";
  return {
      {"Conv", Conv, "$0 $1 $2" + window + "group=1"},
      {"ConvTranspose", ConvTranspose,
       "$0 $1 $2" + window + "group=1 _ output_padding"},
      {"ConvInteger", FusedConv, "$0 $1 _" + window + "group=1 | *"},
      {"QLinearConv", FusedConv, "$0 $3 _" + window + "group=1 | *"},
      {"AveragePool LpPool MaxPool", Pool,
       "$0 _ _" + window + "_ ceil_mode=0 | *"},
      {"MatMulInteger", FusedMatMul, "$0 $1 | *"},
      {"QLinearMatMul", FusedMatMul, "$0 $3 | *"},
      {"BatchNormalization", BatchNorm,
       "$0 $1 $2 $3 $4 epsilon=1e-5 | momentum spatial=1 training_mode=0"},
      {"LayerNormalization", LayerNorm,
       "$0 $1 $2 axis=-1 epsilon=1e-5 | stash_type=1", 17},
      {"RMSNormalization", RmsNorm,
       "$0 $1 _ axis=-1 epsilon=1e-5 | stash_type=1", 23},
      {"BatchNormalization BitwiseNot Celu CumProd Dropout Elu "
       "GroupNormalization Hardmax InstanceNormalization LRN "
       "LayerNormalization LogSoftmax LpNormalization "
       "MeanVarianceNormalization ReverseSequence RotaryEmbedding "
       "Scatter ScatterElements ScatterND Selu Shrink Softsign Swish "
       "TensorScatter ThresholdedRelu",
       SameShape, "$0 | *"},
      {"DequantizeLinear DynamicQuantizeLinear EyeLike IsInf QuantizeLinear",
       Convert, "$0 | *"},
      // ONNX Runtime lets the slope of a PRelu widen the result.
      {"BitShift BitwiseAnd BitwiseOr BitwiseXor Max Mean Min PRelu Sum",
       Broadcast, "$0... | *"},
      {"GlobalAveragePool GlobalLpPool GlobalMaxPool", GlobalPool, "$0 | *"},
      {"NonZero", NonZero, "$0 | *"},
      {"Upsample", Resize, "$0 scales | *", 7, 8},
      {"Upsample Resize", Resize, "$0 $1 | *", 9, 10},
      {"Resize", Resize,
       R"($0 $2 $3 axes coordinate_transformation_mode )"
       R"(| keep_aspect_ratio_policy="stretch" *)",
       11},
      {"DepthToSpace", DepthToSpace, "$0 blocksize | *"},
      {"SpaceToDepth", SpaceToDepth, "$0 blocksize | *"},
      {"TopK", TopK, "$0 k axis=-1 | *", 7, 9},
      {"TopK", TopK, "$0 $1 axis=-1 | *", 10},
      {"OneHot", OneHot, "$0 $1 axis=-1 $2 | *"},
      {"Einsum", Einsum, "equation $0... | *"},
      {"GRU LSTM RNN", Recurrent, "$0 hidden_size direction | layout=0 *"},
      {"Attention", Attention, "$0 $1 $2 q_num_heads kv_num_heads | *"},
  };
}

const OpMappings &onnx::opMappings() {
  static const OpMappings table = [] {
    constexpr int64_t oldest = 7;
    constexpr int64_t newest = 27;
    std::vector<OpMapping> all;
    for (auto *part : {elementwiseMappings, layoutMappings, reductionMappings,
                       layerMappings})
      for (OpMapping &mapping : part()) {
        mapping.since = std::max(mapping.since, oldest);
        mapping.until = std::min(mapping.until, newest);
        all.push_back(std::move(mapping));
      }
    return OpMappings(all);
  }();
  return table;
}
