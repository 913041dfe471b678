#include "espalier/IR/OpSet.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/StringSwitch.h"

using namespace espalier;

OpSemantics::~OpSemantics() = default;

OpTraits OpSemantics::traits(StringRef op) const {
  return llvm::StringSwitch<OpTraits>(op)
      .Cases("Data", "AippData", Trait::Input)
      .Cases("Const", "Constant", {Trait::Constant, Trait::Pure})
      .Case(structural::netOutput, {Trait::NetOutput, Trait::NoOutputs})
      .Cases("Identity", "IdentityN", {Trait::Forwarding, Trait::Pure})
      .Case("NoOp", {Trait::NoOp, Trait::NoOutputs, Trait::Pure})
      .Case("Switch", {Trait::Switch, Trait::Pure})
      .Case("Merge", {Trait::Merge, Trait::Pure})
      .Case("Enter", Trait::Enter)
      .Case("Exit", Trait::Exit)
      .Case("NextIteration", Trait::NextIteration)
      .Case("ControlTrigger", {Trait::ControlTrigger, Trait::NoOutputs})
      .Case("If", {Trait::If, Trait::Pure})
      .Case("While", {Trait::Loop, Trait::Pure})
      .Case("Call", {Trait::Call, Trait::Pure})
      .Cases("Add", "Mul", "Equal", {Trait::Pure, Trait::Commutative})
      .Cases("Sub", "Div", "Neg", "Less", "Greater", "Not", Trait::Pure)
      .Cases("MatMul", "Relu", "Tanh", "Split", Trait::Pure)
      .Default({});
}

std::optional<unsigned> OpSemantics::countOutputs(Node node) const {
  return node.numOutputs();
}

TensorType OpSemantics::inferType(OutDataAnchor value) const {
  Node node = value.node();
  if (node.is(Trait::Constant))
    if (std::optional<Tensor> tensor = constantValue(node))
      return tensor->type();
  if (!node.is(Trait::Input))
    return {};
  return {node.attr("dtype").as<ElementType>().value_or(ElementType::Unknown),
          node.attr("shape").as<Shape>().value_or(Shape())};
}

bool OpSemantics::canDeclareOutput(OutDataAnchor, const TensorType &) const {
  return true;
}

std::optional<Tensor> OpSemantics::constantValue(Node constant) const {
  return constant.attr("value").as<Tensor>();
}

Node OpSemantics::createInput(Graph &graph, const TensorType &type,
                              StringRef name) const {
  Node input = graph.addNode("Data", {}, name);
  setInputType(input, type);
  return input;
}

Node OpSemantics::createConstant(Graph &graph, const Tensor &value,
                                 StringRef name) const {
  Node constant = graph.addNode("Const", {}, name);
  constant.setAttr("value", value);
  return constant;
}

Node OpSemantics::createIdentity(OutDataAnchor value, StringRef name) const {
  return value.node().graph().addNode("Identity", value, name);
}

Node OpSemantics::createNoOp(Graph &graph, StringRef name) const {
  return hasControlEdges() ? graph.addNode("NoOp", {}, name) : Node();
}

void OpSemantics::setInputType(Node input, const TensorType &type) const {
  bool typed = type.element != ElementType::Unknown;
  input.setAttr("dtype", typed ? type.element : Attribute());
  input.setAttr("shape", type.shape.hasRank() ? type.shape : Attribute());
}

OpSet::OpSet(std::string name, int64_t version,
             std::shared_ptr<const OpSemantics> semantics)
    : setName(std::move(name)), setVersion(version),
      behaviour(std::move(semantics)) {}

OpSet OpSet::builtin() {
  return {"builtin", 1, std::make_shared<OpSemantics>()};
}

OpSet &OpSet::define(StringRef op, OpTraits traits) {
  definitions[op.str()] = traits;
  return *this;
}

static OpTraits structuralTraits(StringRef op) {
  OpTraits roleOnly = {Trait::Implicit, Trait::NoOutputs};
  return llvm::StringSwitch<OpTraits>(op)
      .Case(structural::netOutput, roleOnly | Trait::NetOutput)
      .Case(structural::source, roleOnly | Trait::Source)
      .Case(structural::sink, roleOnly | Trait::Sink)
      .Case(structural::argument, {Trait::Implicit, Trait::Input})
      .Case(structural::capture, {Trait::Implicit, Trait::Capture})
      .Default({});
}

OpTraits OpSet::traits(StringRef op) const {
  if (auto found = definitions.find(std::string_view(op));
      found != definitions.end())
    return found->second;
  OpTraits known = behaviour->traits(op);
  return known.empty() ? structuralTraits(op) : known;
}
