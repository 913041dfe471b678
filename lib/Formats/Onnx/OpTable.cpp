/// \file
/// The ops of ai.onnx and ai.onnx.ml, as of ONNX 1.22.

#include "Formats/Onnx/Semantics.h"

#include <array>

using namespace espalier;

// Each name in these lists is followed by a space.

/// Pure, and nothing more.
static constexpr llvm::StringLiteral plainOps =
    "Abs Acos Acosh AffineGrid ArgMax ArgMin Asin Asinh Atan Atanh Attention "
    "AveragePool BatchNormalization BitCast BitShift BitwiseNot "
    "BlackmanWindow Cast CastLike CausalConvWithState Ceil Celu CenterCropPad "
    "Clip Col2Im Concat ConcatFromSequence ConstantOfShape Conv ConvInteger "
    "ConvTranspose Cos Cosh CumProd CumSum DFT DeformConv DepthToSpace "
    "DequantizeLinear Det Div DynamicQuantizeLinear Einsum Elu Erf Exp Expand "
    "EyeLike Flatten Floor GRU Gather GatherElements GatherND Gelu Gemm "
    "GlobalAveragePool GlobalLpPool GlobalMaxPool Greater GreaterOrEqual "
    "GridSample GroupNormalization HammingWindow HannWindow HardSigmoid "
    "HardSwish Hardmax InstanceNormalization IsInf IsNaN LRN LSTM "
    "LayerNormalization LeakyRelu Less LessOrEqual LinearAttention Log "
    "LogSoftmax LpNormalization LpPool MatMul MatMulInteger Max MaxPool "
    "MaxRoiPool MaxUnpool Mean MeanVarianceNormalization MelWeightMatrix Min "
    "Mish Mod Neg NegativeLogLikelihoodLoss Not OneHot Optional "
    "OptionalGetElement OptionalHasElement PRelu Pad Pow QLinearConv "
    "QLinearMatMul QuantizeLinear RMSNormalization RNN Range Reciprocal "
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean "
    "ReduceMin ReduceProd ReduceSum ReduceSumSquare RegexFullMatch Relu "
    "Reshape Resize ReverseSequence RoiAlign RotaryEmbedding Round STFT "
    "Scatter ScatterElements ScatterND Selu SequenceAt SequenceConstruct "
    "SequenceEmpty SequenceErase SequenceInsert SequenceLength Shape Shrink "
    "Sigmoid Sign Sin Sinh Size Slice Softmax SoftmaxCrossEntropyLoss "
    "Softplus Softsign SpaceToDepth Split SplitToSequence Sqrt Squeeze "
    "StringConcat Sub Sum Swish Tan Tanh TensorScatter TfIdfVectorizer "
    "ThresholdedRelu Tile TopK Transpose Trilu Unsqueeze Upsample Where ";

/// The same, in ai.onnx.ml.
static constexpr llvm::StringLiteral machineLearningOps =
    "ArrayFeatureExtractor Binarizer CastMap CategoryMapper DictVectorizer "
    "FeatureVectorizer Imputer LabelEncoder LinearClassifier LinearRegressor "
    "Normalizer OneHotEncoder SVMClassifier SVMRegressor Scaler TreeEnsemble "
    "TreeEnsembleClassifier TreeEnsembleRegressor ZipMap ";

static constexpr llvm::StringLiteral commutativeOps =
    "Add And BitwiseAnd BitwiseOr BitwiseXor Equal Mul Or Xor ";

static constexpr llvm::StringLiteral dynamicShapeOps =
    "Compress ImageDecoder NonMaxSuppression NonZero StringNormalizer "
    "StringSplit Unique ";

static constexpr llvm::StringLiteral randomOps =
    "Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform "
    "RandomUniformLike ";

static bool listsOp(StringRef list, StringRef op) {
  for (size_t at = list.find(op); at < list.size(); at = list.find(op, at + 1))
    if ((at == 0 || list[at - 1] == ' ') &&
        list.find(' ', at) == at + op.size())
      return true;
  return false;
}

std::optional<OpTraits> onnx::standardTraits(StringRef op, int64_t version) {
  OpTraits pure = Trait::Pure;
  if (op.consume_front("ai.onnx.ml::"))
    return listsOp(machineLearningOps, op) ? std::optional(pure) : std::nullopt;

  const std::array<std::pair<StringRef, OpTraits>, 9> groups = {{
      {"Constant ", pure | Trait::Constant},
      {"Identity ", pure | Trait::Forwarding},
      {"If ", pure | Trait::If},
      {"Loop Scan SequenceMap ", pure | Trait::Loop},
      // Before version 7, only the second operand is broadcast.
      {commutativeOps, version < 7 ? pure : pure | Trait::Commutative},
      {dynamicShapeOps, pure | Trait::DynamicShape},
      {"Dropout ", Trait::Contextual},
      {randomOps, {}},
      {plainOps, pure},
  }};
  for (const auto &[list, traits] : groups)
    if (listsOp(list, op))
      return traits;
  return std::nullopt;
}
