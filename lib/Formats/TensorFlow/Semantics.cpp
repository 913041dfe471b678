#include "Formats/TensorFlow/Semantics.h"

#include "Formats/TensorFlow/NodeDefs.h"
#include "Formats/TensorFlow/OpTable.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/StringSwitch.h"

using namespace espalier;
using namespace espalier::tensorflow;

static constexpr llvm::StringLiteral outputShapes = "_output_shapes";

/// What an op is for, which the registry does not say.
static OpTraits roleOf(StringRef op) {
  return llvm::StringSwitch<OpTraits>(op)
      .Cases("Placeholder", "PlaceholderV2", "PlaceholderWithDefault", "_Arg",
             Trait::Input)
      .Cases("Const", "HostConst", Trait::Constant)
      .Case("NoOp", {Trait::NoOp, Trait::Pure})
      .Cases("Identity", "IdentityN", "StopGradient", "PreventGradient",
             Trait::Forwarding)
      .Case("AddN", Trait::Contextual)
      .Case("Snapshot", {Trait::Forwarding, Trait::Copies})
      .Cases("Assert", "Print", "PrintV2", "CheckNumerics", "CheckNumericsV2",
             "DebugIdentity", "DebugIdentityV2", "DebugIdentityV3",
             Trait::Debug)
      .Cases("Variable", "VariableV2", "VarHandleOp", "ReadVariableOp",
             "ResourceGather", "ResourceGatherNd", "VariableShape",
             "VarIsInitializedOp", "IsVariableInitialized", Trait::Droppable)
      .Cases("RandomUniform", "RandomUniformInt", "RandomStandardNormal",
             "TruncatedNormal", "RandomShuffle", "Multinomial",
             Trait::Droppable)
      .Cases("Switch", "RefSwitch", "_SwitchN", Trait::Switch)
      .Cases("Merge", "RefMerge", "_XlaMerge", Trait::Merge)
      .Cases("Enter", "RefEnter", Trait::Enter)
      .Cases("Exit", "RefExit", Trait::Exit)
      .Cases("NextIteration", "RefNextIteration", Trait::NextIteration)
      .Case("ControlTrigger", Trait::ControlTrigger)
      .Cases("Recv", "_Recv", "_HostRecv", Trait::Receives)
      .Cases("If", "Case", Trait::If)
      .Cases("StatelessIf", "StatelessCase", {Trait::If, Trait::Droppable})
      .Cases("While", "For", Trait::Loop)
      .Case("StatelessWhile", {Trait::Loop, Trait::Droppable})
      .Case("StatefulPartitionedCall", Trait::Call)
      .Case("PartitionedCall", {Trait::Call, Trait::Droppable})
      .Cases("AddV2", "Mul", "Equal", "NotEqual", "LogicalAnd", "LogicalOr",
             "BitwiseAnd", "BitwiseOr", "BitwiseXor", Trait::Commutative)
      .Cases("Where", "NonMaxSuppression", "NonMaxSuppressionV2",
             "NonMaxSuppressionV3", "NonMaxSuppressionV4",
             "NonMaxSuppressionV5", Trait::DynamicShape)
      .StartsWith("HashTable", Trait::Table)
      .StartsWith("LookupTable", Trait::Table)
      .Default({});
}

/// How TF.js departs from what `role` says about asynchronous execution.
static OpTraits asynchronyOf(StringRef op, OpTraits role) {
  OpTraits unlisted = Trait::UnlistedAsynchronous;
  OpTraits listed;
  return llvm::StringSwitch<OpTraits>(op)
      .Cases("Switch", "Merge", "Enter", "Exit", "NextIteration", listed)
      .Cases("StatelessIf", "StatelessWhile", "While", "Where", listed)
      .Cases("NonMaxSuppressionV2", "NonMaxSuppressionV3",
             "NonMaxSuppressionV5", listed)
      .Cases("HashTable", "LookupTableImport", "LookupTableFind",
             "LookupTableSize", listed)
      .Cases("HashTableV2", "LookupTableImportV2", "LookupTableFindV2",
             "LookupTableSizeV2", listed)
      .Cases("LoopCond", "ListDiff", "EmptyTensorList", unlisted)
      .StartsWith("InitializeTable", unlisted)
      .StartsWith("TensorArray", unlisted)
      .StartsWith("TensorList", unlisted)
      .Default(role.has(asynchronous) ? unlisted : OpTraits());
}

OpTraits Semantics::traits(StringRef op) const {
  const RegisteredOp *registered = findOp(op);
  if (!registered)
    return {};
  OpTraits traits = roleOf(op);
  traits.add(asynchronyOf(op, traits));
  if (registered->facts & RegisteredOp::pure)
    traits.add(Trait::Pure);
  if (registered->facts & RegisteredOp::mutatesInput)
    traits.add(Trait::MutatesInput);
  if (registered->facts & RegisteredOp::referenceOutput)
    traits.add(Trait::ReferenceOutput);
  if (StringRef(registered->outputs).empty())
    traits.add(Trait::NoOutputs);
  // Two Enters of one value differ in when they run, if not in what they give.
  if (traits.has({Trait::Enter, Trait::Exit, Trait::NextIteration}))
    traits.remove(Trait::Pure);
  return traits;
}

OpTraits Semantics::refineTraits(Node node) const {
  OpTraits traits = OpSemantics::refineTraits(node);
  if (traits.empty() && !findOp(node.op()))
    return {Trait::ReferenceOutput, Trait::MutatesInput};
  if (node.op() == "AddN" && node.numInputs() == 1)
    traits.add(Trait::Forwarding);
  return traits;
}

bool Semantics::isAnnotation(Node, StringRef attribute) const {
  return attribute == colocationAttribute || attribute == outputShapes ||
         attribute == "_has_manual_control_dependencies" ||
         attribute == "_user_specified_name";
}

std::optional<unsigned> Semantics::countOutputs(Node node) const {
  auto arguments = outputArguments(node, lists);
  if (!arguments)
    return std::nullopt;
  unsigned count = 0;
  for (const OutputArgument &argument : *arguments)
    count += argument.size;
  return count;
}

static ElementType registeredElementType(OutDataAnchor value,
                                         const ListCache &lists) {
  unsigned index = value.index();
  if (auto arguments = outputArguments(value.node(), lists))
    for (const OutputArgument &argument : *arguments) {
      if (index < argument.size)
        return argument.typeList.empty()
                   ? argument.type
                   : lists.item(value.node(), argument.typeList, index)
                         .as<ElementType>()
                         .value_or(ElementType::Unknown);
      index -= argument.size;
    }
  return ElementType::Unknown;
}

static bool isReferenceVariable(Node node) { return node.op() == "VariableV2"; }

bool Semantics::enforcesShape(Node node) const {
  if (!isReferenceVariable(node) || node.numOutputs() == 0)
    return OpSemantics::enforcesShape(node);
  // An Assign can be told to change the shape, also through a forwarded
  // reference.
  return llvm::none_of(node.output().uses(), [](InDataAnchor use) {
    Node reader = use.node();
    if (reader.op() == "Assign")
      return reader.attr("validate_shape") == Attribute(false);
    return reader.is(dataflowControl) && reader.is(Trait::ReferenceOutput);
  });
}

static Shape recordedShape(OutDataAnchor value, const ListCache &lists) {
  Node node = value.node();
  if (node.is(Trait::Input) || isReferenceVariable(node)) {
    Shape shape = node.attr("shape").as<Shape>().value_or(Shape());
    // Until version 22, an input's empty shape meant an unknown one.
    int64_t version = node.graph().opSet().version();
    if (shape.hasRank() && (shape.rank() > 0 || version == 0 || version > 21))
      return shape;
  }
  return lists.item(node, outputShapes, value.index())
      .as<Shape>()
      .value_or(Shape());
}

TensorType Semantics::inferType(OutDataAnchor value) const {
  if (value.node().is(Trait::Constant))
    if (std::optional<Tensor> tensor = constantValue(value.node()))
      return tensor->type();
  return {registeredElementType(value, lists), recordedShape(value, lists)};
}

bool Semantics::canDeclareInput(const TensorType &type) const {
  return type.element != ElementType::Unknown;
}

Node Semantics::createInput(Graph &graph, const TensorType &type,
                            StringRef name) const {
  if (!canDeclareInput(type))
    return {};
  Node input = graph.addNode("Placeholder", {}, name);
  setInputType(input, type);
  return input;
}

void Semantics::setInputType(Node input, const TensorType &type) const {
  input.setAttr("dtype", type.element);
  input.setAttr("shape", type.shape);
  input.removeAttr(outputShapes);
}

Node Semantics::createConstant(Graph &graph, const Tensor &value,
                               StringRef name) const {
  if (!value.hasPayload())
    return {};
  Node constant = OpSemantics::createConstant(graph, value, name);
  constant.setAttr("dtype", value.elementType());
  return constant;
}

Node Semantics::createIdentity(OutDataAnchor value, StringRef name) const {
  ElementType type = value.type().element;
  if (type == ElementType::Unknown)
    return {};
  Node identity = OpSemantics::createIdentity(value, name);
  identity.setAttr("T", type);
  return identity;
}

OpSet tensorflow::makeOpSet(int64_t version) {
  return {opSetName.str(), version, std::make_shared<Semantics>()};
}
