#include "Formats/Onnx/Semantics.h"

#include "Formats/Onnx/Attributes.h"
#include "Formats/Onnx/Binding.h"
#include "Formats/Onnx/Types.h"

#include "espalier/IR/Conditions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

class Semantics final : public OpSemantics {
public:
  Semantics(int64_t version, std::shared_ptr<const llvm::StringSet<>> functions)
      : version(version), functions(std::move(functions)) {}

  OpTraits traits(StringRef op) const override;
  const OpMappings &mappings() const override { return opMappings(); }
  OpTraits refineTraits(Node node) const override;
  /// A constant's attributes only spell its value.
  bool isAnnotation(Node node, StringRef) const override {
    return node.is(Trait::Constant);
  }
  bool hasControlEdges() const override { return false; }
  bool namesValues() const override { return true; }

  TensorType inferType(OutDataAnchor value) const override;
  bool canDeclareInput(const TensorType &type) const override {
    return encodeDataType(type.element) != 0 && type.shape.hasRank();
  }
  bool canDeclareOutput(OutDataAnchor value,
                        const TensorType &type) const override;
  std::optional<Tensor> constantValue(Node constant) const override;

  Node createInput(Graph &graph, const TensorType &type,
                   StringRef name) const override;
  Node createConstant(Graph &graph, const Tensor &value,
                      StringRef name) const override;
  Node createIdentity(OutDataAnchor value, StringRef name) const override;
  void setInputType(Node input, const TensorType &type) const override {
    input.output().setType(type);
  }

  std::optional<CallSite> describeCall(Node node) const override;
  bool canInline(Node call, const Graph &callee) const override;
  void adaptInlined(Node copy, Node call, const Graph &callee) const override {
    if (callee.isFunction())
      bindAttributes(copy, call, callee);
  }

private:
  int64_t version;
  std::shared_ptr<const llvm::StringSet<>> functions;
};

} // namespace

OpTraits Semantics::traits(StringRef op) const {
  if (op == implicit::input)
    return {Trait::Implicit, Trait::Input};
  if (op == implicit::initializer)
    return {Trait::Implicit, Trait::Constant, Trait::Pure};
  if (op == implicit::variable)
    return Trait::Implicit;
  std::optional<OpTraits> standard = standardTraits(op, version);
  if (!functions || !functions->contains(op))
    return standard.value_or(OpTraits());
  // Runtimes differ on whether the function or their own op is meant.
  return standard ? OpTraits() : OpTraits{Trait::Call, Trait::Pure};
}

OpTraits Semantics::refineTraits(Node node) const {
  if (!node.is(Trait::Contextual))
    return node.traits();
  // Dropout, which is idle outside training.
  std::optional<KnownScalar> training = evaluateScalar(node.operand(2));
  bool idle = version < 7
                  ? node.attr("is_test").as<int64_t>().value_or(0) != 0
                  : !node.operand(2) || (training && training->value == 0);
  if (!idle)
    return {};
  bool masks = node.numOutputs() > 1 && node.output(1).hasUses();
  return masks ? Trait::Pure : OpTraits{Trait::Pure, Trait::Forwarding};
}

std::optional<CallSite> Semantics::describeCall(Node node) const {
  CallSite site;
  if (node.op() == "Loop" && node.bodies().size() == 1) {
    site.kind = CallSite::Kind::Loop;
    site.callees = node.bodies();
    site.firstInput = site.firstArgument = 2;
    site.firstResult = 1;
    site.fixedLanes = version < 11 ? 1 : 0;
    site.tripCountInput = 0;
    site.conditionInput = 1;
  } else if (node.is(Trait::If)) {
    site = OpSemantics::describeCall(node).value_or(site);
  } else if (node.is(Trait::Call)) {
    site.callees = {node.graph().findFunction(node.op())};
  }
  site.ignoresRank = true;
  return site;
}

bool Semantics::canInline(Node call, const Graph &callee) const {
  if (!callee.isFunction())
    return true;
  if (callee.opSet().version() != version)
    return false;
  // The caller may import other versions of other domains, or none.
  for (const Graph *graph : callee.allGraphs())
    for (Node node : graph->nodes())
      if (!canBindAttributes(node, call, callee) ||
          (node.op().contains("::") &&
           node.op().split("::").first != call.op().split("::").first))
        return false;
  return true;
}

/// The type of a constant, if that can be told without decoding its value.
static std::optional<TensorType> encodedTypeOf(Node constant) {
  return wire::tryDecode([&]() -> std::optional<TensorType> {
           std::optional<EncodedTensor> encoded = encodedValueOf(constant);
           return encoded ? std::optional(encoded->type()) : std::nullopt;
         })
      .value_or(TensorType());
}

/// The type that an op gives its result whatever its operands are.
static ElementType ownElementType(OutDataAnchor value) {
  StringRef op = value.node().op();

  if (value.index() != 0)
    return llvm::StringSwitch<ElementType>(op)
        .Cases("MaxPool", "TopK", "Unique", ElementType::Int64)
        .Case("Dropout", value.node().graph().opSet().version() < 10
                             ? ElementType::Unknown
                             : ElementType::Bool)
        .Default(ElementType::Unknown);
  if (op == "Cast" || op == "EyeLike")
    return decodeDataType(uint64_t(value.node()
                                       .attr(op == "Cast" ? "to" : "dtype")
                                       .as<int64_t>()
                                       .value_or(0)));
  return llvm::StringSwitch<ElementType>(op)
      .Cases("ArgMax", "ArgMin", "NonMaxSuppression", "NonZero",
             "SequenceLength", "Shape", "Size", ElementType::Int64)
      .Cases("ConvInteger", "MatMulInteger", ElementType::Int32)
      .Case("DynamicQuantizeLinear", ElementType::UInt8)
      .Case("IsInf", ElementType::Bool)
      .Default(ElementType::Unknown);
}

TensorType Semantics::inferType(OutDataAnchor value) const {
  Node node = value.node();
  if (!node.is(Trait::Constant) && !isInitializer(node))
    return {ownElementType(value)};
  if (std::optional<TensorType> type = encodedTypeOf(node))
    return *type;
  std::optional<Tensor> tensor = constantValue(node);
  return tensor ? tensor->type() : TensorType();
}

bool Semantics::canDeclareOutput(OutDataAnchor value,
                                 const TensorType &type) const {
  return canDeclareInput(type) ||
         llvm::any_of(value.uses(),
                      [](InDataAnchor use) {
                        return use.node().is(Trait::NetOutput);
                      }) ||
         wire::tryDecode([&] {
           return isCompleteValueInfo(valueInfoOf(value));
         }).value_or(false);
}

/// The tensor for a `T`, or for a list of them.
template <typename T>
static std::optional<Tensor> tensorOfItems(const Attribute &value) {
  const auto *list = value.getIf<AttributeList>();
  std::vector<std::conditional_t<std::is_arithmetic_v<T>, T, StringRef>> items;
  for (const Attribute &item :
       list ? ArrayRef<Attribute>(*list) : ArrayRef<Attribute>(value)) {
    if (!item.getIf<T>())
      return std::nullopt;
    items.emplace_back(*item.getIf<T>());
  }
  SmallVector<int64_t, 1> dims(list ? 1 : 0, int64_t(items.size()));
  if constexpr (std::is_arithmetic_v<T>)
    return Tensor::of<T>(dims, items);
  else
    return Tensor::ofStrings(dims, items);
}

std::optional<Tensor> Semantics::constantValue(Node constant) const {
  // As an attribute, such a tensor would be opaque, and so copied.
  if (std::optional<TensorType> type = encodedTypeOf(constant);
      type && type->element == ElementType::Unknown)
    return std::nullopt;
  // A sparse initializer is a sparse tensor; a Constant's result is dense.
  if (constant.is(Trait::Implicit))
    return constant.attr(denseValue).as<Tensor>();

  std::vector<NamedAttribute> attributes = constant.attrs();
  if (attributes.size() != 1)
    return std::nullopt;
  StringRef name = attributes.front().name;
  Attribute &value = attributes.front().value;
  if (name == denseValue)
    return std::move(value).as<Tensor>();
  if (name == "value_int" || name == "value_ints")
    return tensorOfItems<int64_t>(value);
  if (name == "value_float" || name == "value_floats")
    return tensorOfItems<float>(value);
  if (name == "value_string" || name == "value_strings")
    return tensorOfItems<std::string>(value);
  const auto *opaque = value.getIf<OpaqueValue>();
  if (name != sparseValue || !opaque)
    return std::nullopt;
  return wire::tryDecode([&] {
           return decodeSparseTensor(
               wire::findBytes(opaque->bytes, AttributeProto::sparseTensor));
         })
      .value_or(std::nullopt);
}

Node Semantics::createInput(Graph &graph, const TensorType &type,
                            StringRef name) const {
  if (graph.isMain() && !canDeclareInput(type))
    return {};
  Node input =
      graph.addNode(graph.isMain() ? implicit::input : structural::argument);
  input.output().setName(name);
  setInputType(input, type);
  return input;
}

Node Semantics::createConstant(Graph &graph, const Tensor &value,
                               StringRef name) const {
  if (!value.hasPayload() || encodeDataType(value.elementType()) == 0)
    return {};
  Node constant = graph.addNode(implicit::initializer);
  constant.output().setName(name);
  constant.setAttr(denseValue, value);
  return constant;
}

Node Semantics::createIdentity(OutDataAnchor value, StringRef name) const {
  if (!canForward(value))
    return {};
  Node identity = OpSemantics::createIdentity(value, name);
  identity.output().setName(name);
  return identity;
}

bool onnx::canForward(OutDataAnchor value) {
  int64_t version = value.node().graph().opSet().version();
  auto isTaken = [&](const Field &kind) {
    return kind.key == TypeProto::tensor || kind.key == TypeProto::denotation ||
           (kind.key == TypeProto::sequence && version >= 14) ||
           (kind.key == TypeProto::optional && version >= 16);
  };
  return wire::tryDecode([&] {
           return llvm::all_of(wire::fields(wire::findBytes(
                                   valueInfoOf(value), ValueInfoProto::type)),
                               isTaken);
         })
      .value_or(false);
}

OpSet onnx::makeOpSet(int64_t version,
                      std::shared_ptr<const llvm::StringSet<>> functions) {
  return {opSetName.str(), version,
          std::make_shared<Semantics>(version, std::move(functions))};
}
