#include "Formats/Tfjs/Semantics.h"

#include "Formats/TensorFlow/Semantics.h"
#include "Formats/Tfjs/Weights.h"

#include "llvm/ADT/StringSwitch.h"

using namespace espalier;

/// Only TF.js has these. Each is pure and has one output, of the type T.
static bool isConverterOp(StringRef op) {
  return op == "FusedDepthwiseConv2dNative" || op == "Prelu";
}

/// TF.js takes a control input for one more input, so an op with a list of
/// inputs reads it as data. A constant does not wait for it at all.
static bool misreadsControlInputs(StringRef op) {
  return llvm::StringSwitch<bool>(op)
      .Cases("AddN", "Pack", "Concat", "ConcatV2", "Merge", "IdentityN", true)
      .Cases("ShapeN", "Einsum", "Print", "Const", true)
      .Cases("If", "StatelessIf", "While", "StatelessWhile", true)
      .Cases("_FusedConv2D", "_FusedMatMul", "FusedDepthwiseConv2dNative", true)
      .Cases("RaggedGather", "RaggedTensorToTensor", true)
      .Default(false);
}

namespace {

class TfjsSemantics final : public tensorflow::Semantics {
public:
  OpTraits traits(StringRef op) const override {
    OpTraits traits = isConverterOp(op) ? Trait::Pure : Semantics::traits(op);
    if (misreadsControlInputs(op))
      traits.add(Trait::NoControlInputs);
    return traits;
  }

  const OpMappings &mappings() const override {
    // TF.js has a default of its own for the epsilon.
    static const OpMappings table = Semantics::mappings().with(
        {"FusedBatchNormV3 FusedBatchNormV2 FusedBatchNorm", OpKind::BatchNorm,
         R"($0 $1 $2 $3 $4 epsilon=0.001 data_format="NHWC" )"
         "| is_training==false exponential_avg_factor !"});
    return table;
  }

  bool constantsWait() const override { return false; }

  std::optional<unsigned> countOutputs(Node node) const override {
    return isConverterOp(node.op()) ? 1 : Semantics::countOutputs(node);
  }

  TensorType inferType(OutDataAnchor value) const override {
    TensorType type = Semantics::inferType(value);
    // A converter's op without the attribute works on floats all the same.
    if (isConverterOp(value.node().op()))
      type.element = value.node().attr("T").as<ElementType>().value_or(
          ElementType::Float32);
    return type;
  }

  Node createConstant(Graph &graph, const Tensor &value,
                      StringRef name) const override {
    return tfjs::storageTypeOf(value) == ElementType::Unknown
               ? Node()
               : Semantics::createConstant(graph, value, name);
  }
};

} // namespace

OpSet tfjs::makeOpSet(int64_t version) {
  return {opSetName.str(), version, std::make_shared<TfjsSemantics>()};
}
