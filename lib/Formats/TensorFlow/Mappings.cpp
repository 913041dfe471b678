/// \file
/// What TensorFlow's ops compute.

#include "Formats/TensorFlow/Semantics.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static std::vector<OpMapping> tensorFlowElementwise() {
  using enum OpKind;
  std::string unary = "$0 | T:0";
  std::string binary = "$0 $1 | T:0";
  std::string comparison = binary + " incompatible_shape_error=true";
  return {
      {"Abs", Abs, unary},
      {"Acos", Acos, unary},
      {"Acosh", Acosh, unary},
      {"Asin", Asin, unary},
      {"Asinh", Asinh, unary},
      {"Atan", Atan, unary},
      {"Atanh", Atanh, unary},
      {"Ceil", Ceil, unary},
      {"Cos", Cos, unary},
      {"Cosh", Cosh, unary},
      {"Erf", Erf, unary},
      {"Erfc", Erfc, unary},
      {"Exp", Exp, unary},
      {"Floor", Floor, unary},
      {"Log", Log, unary},
      {"Log1p", Log1p, unary},
      {"Neg", Neg, unary},
      {"LogicalNot", Not, "$0"},
      {"Reciprocal Inv", Reciprocal, unary},
      {"Relu", Relu, unary},
      {"Relu6", Relu6, unary},
      {"Round Rint", Round, unary},
      {"Rsqrt", Rsqrt, unary},
      {"Sigmoid", Sigmoid, unary},
      {"Sign", Sign, unary},
      {"Sin", Sin, unary},
      {"Sinh", Sinh, unary},
      {"Softplus", Softplus, unary},
      {"Sqrt", Sqrt, unary},
      {"Square", Square, unary},
      {"Tan", Tan, unary},
      {"Tanh", Tanh, unary},
      {"ClipByValue", Clip, "$0 $1 $2 | T:0"},
      {"LeakyRelu", LeakyRelu, "$0 alpha=0.2 | T:0"},
      {"AddV2 Add", Add, binary},
      {"AddN", Add, "$0... | T:0 N:#"},
      {"Maximum", Max, binary},
      {"Minimum", Min, binary},
      {"LogicalAnd", And, "$0 $1"},
      {"BiasAdd", BiasAdd, binary + R"( data_format="NHWC")"},
      {"FloorDiv", FloorDiv, binary},
      {"FloorMod", FloorMod, binary},
      {"Mul", Mul, binary},
      {"LogicalOr", Or, "$0 $1"},
      {"Pow", Pow, binary},
      // TensorFlow and TF.js round a quotient of integers differently.
      {"RealDiv Div", RealDiv, binary},
      {"SquaredDifference", SquaredDifference, binary},
      {"Sub", Sub, binary},
      {"Equal", Equal, comparison},
      {"Greater", Greater, binary},
      {"GreaterEqual", GreaterEqual, binary},
      {"IsNan", IsNaN, unary},
      {"Less", Less, binary},
      {"LessEqual", LessEqual, binary},
      {"NotEqual", NotEqual, comparison},
      {"SelectV2", Where, "$0 $1 $2 | T:1"},
      {"Cast", Cast, "$0 _ DstT | SrcT:0 Truncate=false"},
  };
}

static std::vector<OpMapping> tensorFlowLayout() {
  using enum OpKind;
  return {
      {"Reshape", Reshape, "$0 $1 =1 | T:0 Tshape:1"},
      {"Squeeze", Squeeze, "$0 squeeze_dims | T:0"},
      {"ExpandDims", Unsqueeze, "$0 $1 | !"},
      {"Transpose", Transpose, "$0 $1 | T:0 Tperm:1"},
      {"BroadcastTo", BroadcastTo, "$0 $1 | T:0 Tidx:1"},
      {"Tile", Tile, "$0 $1 | T:0 Tmultiples:1"},
      {"Fill", Fill, "$0 $1 | T:1 index_type:0"},
      {"Slice", SliceBySize, "$0 $1 $2 | T:0 Index:1"},
      {"StridedSlice", StridedSlice,
       "$0 $1 $2 $3 begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0 "
       "shrink_axis_mask=0 | T:0 Index:1"},
      {"Split", Split, "$1 $0 | T:0 num_split:>"},
      {"SplitV", Split, "$0 $2 $1 | T:0 Tlen:2 num_split:>"},
      {"Unpack", Unstack, "$0 axis=0 | T:0 num:>"},
      {"ConcatV2", Concat, "$-1 $0... | T:1 Tidx:0 N:#"},
      {"Concat", Concat, "$0 $1... | N !"},
      {"Pack", Stack, "axis=0 $0... | T:1 N:#"},
      {"GatherV2", Gather,
       "$0 $1 $2 =0 | Tparams:0 Tindices:1 Taxis:2 batch_dims=0"},
      {"Gather", Gather, "$0 $1 =0 =0 | validate_indices !"},
      {"ResourceGather", Gather, "$0 $1 =0 =0 | batch_dims=0 *"},
      {"GatherNd", GatherND, "$0 $1 =0 =0 | bad_indices_policy !"},
      {"Pad PadV2", Pad, R"($0 $1 $2 _ ="constant" | !)"},
      {"MirrorPad", Pad, "$0 $1 _ _ mode | !"},
      {"Shape", Shape, "$0 | !"},
      {"Size", Size, "$0 | !"},
      {"Rank", Rank, "$0 | !"},
      {"ZerosLike", FillLike, "$0 =0 | T:0"},
      {"OnesLike", FillLike, "$0 =1 | T:0"},
      {"Range", Range, "$0 $1 $2 | Tidx:0"},
  };
}

static std::vector<OpMapping> tensorFlowLayers() {
  using enum OpKind;
  std::string reduction = "$0 $1 keep_dims=false =1 | !";
  std::string product = "$0 $1 transpose_a=false transpose_b=false | ";
  std::string window =
      R"( strides dilations explicit_paddings padding data_format="NHWC" | )";
  std::string convolution = "$0 $1 _ _" + window;
  return {
      {"Max Any", ReduceMax, reduction},
      {"Mean", ReduceMean, reduction},
      {"Min All", ReduceMin, reduction},
      {"Prod", ReduceProd, reduction},
      {"Sum", ReduceSum, reduction},
      {"ArgMax ArgMin", ArgReduce, "$0 $1 =0 =1 | *"},
      {"Cumsum", CumSum, "$0 $1 exclusive=false reverse=false | !"},
      {"Softmax", Softmax, "$0 =-1 =0 | T:0"},
      {"MatMul", MatMul, product + "grad_a grad_b !"},
      // Only real numbers are computed, whose adjoint is their transpose.
      {"BatchMatMulV2 BatchMatMul", MatMul,
       "$0 $1 adj_x=false adj_y=false | grad_x grad_y !"},
      {"_FusedMatMul", FusedMatMul, product + "*"},
      {"Conv2D", Conv, convolution + "use_cudnn_on_gpu !"},
      {"DepthwiseConv2dNative", DepthwiseConv, convolution + "!"},
      {"_FusedConv2D", FusedConv, convolution + "*"},
      {"FusedDepthwiseConv2dNative", FusedDepthwiseConv, convolution + "*"},
      {"AvgPool MaxPool", Pool, "$0 _ _ ksize" + window + "*"},
      {"FusedBatchNormV3 FusedBatchNormV2 FusedBatchNorm", BatchNorm,
       R"($0 $1 $2 $3 $4 epsilon=0.0001 data_format="NHWC" )"
       "| is_training==false exponential_avg_factor !"},
      {"BiasAdd Cumprod Elu Expm1 FusedBatchNorm FusedBatchNormV2 "
       "FusedBatchNormV3 LRN LogSoftmax LoopCond MatrixBandPart "
       "ReadVariableOp ReluGrad Relu6Grad ReverseSequence ReverseV2 Selu "
       "SigmoidGrad Softsign TanhGrad TensorScatterAdd TensorScatterUpdate",
       SameShape, "$0 | *"},
      {"Select", SameShape, "$1 | *"},
      {"SoftmaxCrossEntropyWithLogits", Reduce, "$0 =-1 =0 | *"},
      // A handle carries the shape of its variable to what reads it.
      {"VarHandleOp", OfShape, "shape | *"},
      {"SparseSoftmaxCrossEntropyWithLogits", Convert, "$1 | *"},
      {"Cast ComplexAbs IsFinite IsInf", Convert, "$0 | *"},
      {"Atan2 BitwiseAnd BitwiseOr BitwiseXor DivNoNan Mod MulNoNan Prelu "
       "TruncateDiv TruncateMod Xdivy Xlogy",
       Broadcast, "$0 $1 | *"},
      {"Conv2DBackpropInput RandomStandardNormal RandomUniform "
       "RandomUniformInt TruncatedNormal",
       OfShape, "$0 | *"},
      {"ResizeBicubic ResizeBilinear ResizeNearestNeighbor", ResizeImage,
       "$0 $1 | *"},
      {"DepthToSpace", DepthToSpace, R"($0 block_size data_format="NHWC" | *)"},
      {"SpaceToDepth", SpaceToDepth, R"($0 block_size data_format="NHWC" | *)"},
      {"TopKV2", TopK, "$0 $1 =-1 | *"},
      {"OneHot", OneHot, "$0 $1 axis=-1 $2 | *"},
      {"Einsum", Einsum, "equation $0... | *"},
  };
}

const OpMappings &tensorflow::Semantics::mappings() const {
  static const OpMappings table = [] {
    std::vector<OpMapping> all;
    for (auto *part :
         {tensorFlowElementwise, tensorFlowLayout, tensorFlowLayers})
      llvm::append_range(all, part());
    return OpMappings(all);
  }();
  return table;
}
