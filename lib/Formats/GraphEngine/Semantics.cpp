#include "Formats/GraphEngine/Semantics.h"

#include "Formats/GraphEngine/Attributes.h"
#include "Formats/GraphEngine/Descriptors.h"
#include "Formats/GraphEngine/Subgraphs.h"

#include "espalier/IR/Graph.h"

#include <array>

using namespace espalier;
using namespace espalier::ge;

namespace {

struct OpFamily {
  OpTraits traits;
  /// With a space on both sides of each.
  llvm::StringLiteral ops;
};

class GraphEngineSemantics final : public OpSemantics {
public:
  OpTraits traits(StringRef op) const override;
  /// None, since a tensor may be laid out otherwise than its shape says.
  const OpMappings &mappings() const override {
    static const OpMappings none;
    return none;
  }
  TensorType inferType(OutDataAnchor value) const override;
  bool canDeclareInput(const TensorType &type) const override {
    return type.element != ElementType::Unknown;
  }

  std::optional<CallSite> describeCall(Node node) const override {
    return describeSubgraphs(node);
  }
  /// A call marks off what is to be compiled on its own.
  bool canInline(Node call, const Graph &) const override {
    return !call.is(Trait::Call);
  }
  bool canRemoveAnchors(Node node) const override {
    return !node.is(Trait::Merge);
  }
  void willRemoveAnchors(Node node, ArrayRef<unsigned> inputs,
                         ArrayRef<unsigned> outputs) const override {
    renumberSubgraphPorts(node, inputs, outputs);
  }

  Node createInput(Graph &graph, const TensorType &type,
                   StringRef name) const override;
  Node createConstant(Graph &graph, const Tensor &value,
                      StringRef name) const override;
  Node createIdentity(OutDataAnchor value, StringRef name) const override;
  void setInputType(Node input, const TensorType &type) const override {
    for (OutDataAnchor value : input.outputs())
      value.setType(type);
  }
};

} // namespace

static constexpr auto families = std::to_array<OpFamily>({
    {Trait::Input, " Data AippData "},
    {{Trait::NetOutput, Trait::NoOutputs}, " NetOutput "},
    {{Trait::Constant, Trait::Pure}, " Const Constant "},
    {{Trait::NoOp, Trait::NoOutputs, Trait::Pure}, " NoOp "},
    {{Trait::Forwarding, Trait::Pure},
     " Identity IdentityN PreventGradient StopGradient "},
    {{Trait::Forwarding, Trait::Copies, Trait::Pure}, " Snapshot "},
    {Trait::Debug, " Assert CheckNumerics Print PrintV2 "},

    {{Trait::Switch, Trait::Pure}, " Switch "},
    {{Trait::Switch, Trait::ReferenceOutput, Trait::MutatesInput},
     " RefSwitch "},
    {{Trait::Merge, Trait::Pure}, " Merge "},
    {{Trait::Merge, Trait::ReferenceOutput, Trait::MutatesInput}, " RefMerge "},
    {Trait::Merge, " StreamMerge "},
    {Trait::Enter, " Enter "},
    {{Trait::Enter, Trait::ReferenceOutput, Trait::MutatesInput}, " RefEnter "},
    {Trait::Exit, " Exit "},
    {{Trait::Exit, Trait::ReferenceOutput, Trait::MutatesInput}, " RefExit "},
    {Trait::NextIteration, " NextIteration "},
    {{Trait::NextIteration, Trait::ReferenceOutput, Trait::MutatesInput},
     " RefNextIteration "},
    {{Trait::ControlTrigger, Trait::NoOutputs}, " ControlTrigger "},
    {Trait::If, " Case If StatelessCase StatelessIf _If "},
    {Trait::Loop, " For StatelessWhile While _While "},
    {Trait::Call, " PartitionedCall StatefulPartitionedCall "},

    {{Trait::ReferenceOutput, Trait::Droppable},
     " TemporaryVariable VarHandleOp Variable VariableV2 "},
    {{Trait::MutatesInput, Trait::ReferenceOutput},
     " ApplyAdam ApplyAdamD ApplyGradientDescent ApplyMomentum ApplyMomentumD "
     "Assign AssignAdd AssignSub ScatterAdd ScatterSub ScatterUpdate "},
    {Trait::MutatesInput,
     " AssignAddVariableOp AssignSubVariableOp AssignVariableOp "},
    {Trait::Table, " HashTable InitializeTable LookupTableExport "
                   "LookupTableFind LookupTableImport LookupTableInsert "
                   "LookupTableSize MutableHashTable "},

    {{Trait::Pure, Trait::DynamicShape},
     " NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 "
     "NonMaxSuppressionV4 Unique Where "},
    {{Trait::Pure, Trait::Commutative},
     " Add AddV2 BitwiseAnd BitwiseOr BitwiseXor Equal LogicalAnd LogicalOr "
     "Mul NotEqual "},
    {Trait::Pure,
     " Abs AddN ArgMaxD ArgMaxV2 ArgMin AvgPool AvgPoolV2 BNInfer BatchMatMul "
     "BatchMatMulV2 BatchToSpaceND BiasAdd BroadcastTo BroadcastToD Cast Ceil "
     "ClipByValue Concat ConcatD ConcatV2 ConcatV2D Conv2D Conv2DBackpropInput "
     "Conv2DTranspose Conv3D Cos Cumsum DepthToSpace DepthwiseConv2D Div Elu "
     "Erf Exp ExpandDims Fill FillD Flatten Floor FloorDiv FloorMod "
     "FullyConnection Gather GatherNd GatherV2 GatherV2D Gelu Greater "
     "GreaterEqual LayerNorm LeakyRelu Less LessEqual Log LogSoftmaxV2 "
     "LogicalNot MatMul MatMulV2 MaxPool MaxPoolV3 Maximum Minimum Neg OneHot "
     "OneHotD OnesLike PRelu Pack Pad PadD PadV2 PadV3 Pooling Pow Range Rank "
     "RealDiv Reciprocal ReduceAll ReduceAllD ReduceAny ReduceAnyD ReduceMax "
     "ReduceMaxD ReduceMean ReduceMeanD ReduceMin ReduceMinD ReduceProd "
     "ReduceProdD ReduceSum ReduceSumD Relu Relu6 Reshape ResizeBilinearV2 "
     "ResizeNearestNeighborV2 ReverseV2 Round Rsqrt Select SelectV2 Shape "
     "ShapeN Sigmoid Sign Sin Size Slice SliceD SoftmaxV2 Softplus "
     "SpaceToBatchND SpaceToDepth Split SplitD SplitV SplitVD Sqrt Square "
     "SquaredDifference Squeeze StridedSlice StridedSliceD Sub Tanh Tile TileD "
     "TopK TransData Transpose TransposeD Unpack Unsqueeze ZerosLike "},
});

OpTraits GraphEngineSemantics::traits(StringRef op) const {
  std::string word = (" " + op + " ").str();
  for (const OpFamily &family : families)
    if (!op.contains(' ') && family.ops.contains(word))
      return family.traits;
  return {};
}

TensorType GraphEngineSemantics::inferType(OutDataAnchor value) const {
  // A node that was not loaded may hold any bytes.
  auto recorded = wire::tryDecode([&] {
    std::optional<std::string> descriptor = recordedDescriptor(value);
    return descriptor ? decodeDescriptor(*descriptor)
                      : OpSemantics::inferType(value);
  });
  return recorded.value_or(TensorType());
}

/// Names the ports as GraphEngine does for an op with one result.
static Node namePorts(Node node) {
  if (node.numInputs() == 1) {
    node.setAttr(inputNames, AttributeList{"x"});
    node.setAttr(inputIndices, AttributeList{0});
  }
  node.setAttr(outputNames, AttributeList{"y"});
  node.setAttr(outputIndices, AttributeList{0});
  return node;
}

/// The writer gives it an index.
Node GraphEngineSemantics::createInput(Graph &graph, const TensorType &type,
                                       StringRef name) const {
  if (!canDeclareInput(type))
    return {};
  Node input = graph.addNode("Data", OutDataAnchor(), name);
  setInputType(input, type);
  return namePorts(input);
}

Node GraphEngineSemantics::createConstant(Graph &graph, const Tensor &value,
                                          StringRef name) const {
  if (!value.hasPayload() || byteWidth(value.elementType()) == 0)
    return {};
  return namePorts(OpSemantics::createConstant(graph, value, name));
}

Node GraphEngineSemantics::createIdentity(OutDataAnchor value,
                                          StringRef name) const {
  std::optional<std::string> descriptor =
      wire::tryDecode([&] { return descriptorOf(value); });
  if (!descriptor)
    return {};
  Node identity = OpSemantics::createIdentity(value, name);
  identity.setAttr(otherFieldsAttribute,
                   OpaqueValue{encodeFields([&](wire::Writer &out) {
                     out.bytes(OpDef::outputDesc, *descriptor);
                   })});
  return namePorts(identity);
}

OpSet ge::makeOpSet(int64_t version) {
  return {opSetName.str(), version, std::make_shared<GraphEngineSemantics>()};
}
