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
      .Cases("If", "Case", Trait::If)
      .Case("While", Trait::Loop)
      .Case("Call", Trait::Call)
      .Case("Assert", {Trait::Debug, Trait::NoOutputs})
      .Case("Print", Trait::Debug)
      .Cases("Add", "Mul", "Equal", {Trait::Pure, Trait::Commutative})
      .Cases("Sub", "Div", "Neg", "Less", "Greater", "Not", Trait::Pure)
      .Cases("MatMul", "Relu", "Tanh", "Split", "LoopCond", Trait::Pure)
      .Default({});
}

const OpMappings &OpSemantics::mappings() const {
  using enum OpKind;
  static const OpMappings builtin({
      {"Add", Add, "$0 $1"},
      {"Div", Div, "$0 $1"},
      {"Equal", Equal, "$0 $1"},
      {"Greater", Greater, "$0 $1"},
      {"Less", Less, "$0 $1"},
      {"MatMul", MatMul, "$0 $1 =0 =0"},
      {"Mul", Mul, "$0 $1"},
      {"Neg", Neg, "$0"},
      {"Not", Not, "$0"},
      {"Relu", Relu, "$0"},
      {"Sub", Sub, "$0 $1"},
      {"Tanh", Tanh, "$0"},
  });
  return builtin;
}

bool OpSemantics::enforcesShape(Node node) const {
  return node.is(Trait::Input) ? node.graph().isMain()
                               : node.is(Trait::Constant);
}

OpTraits OpSemantics::refineTraits(Node node) const {
  return node.graph().findFunction(node.op()) ? Trait::Call : node.traits();
}

bool OpSemantics::isAnnotation(Node, StringRef) const { return false; }

std::optional<Logic> OpSemantics::logicOf(Node node) const {
  if (!node.is(Trait::Pure))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Logic>>(node.op())
      .Case("Squeeze", Logic::Squeeze)
      .Case("LoopCond", Logic::Same)
      .Cases("Not", "LogicalNot", Logic::Not)
      .Cases("And", "LogicalAnd", Logic::And)
      .Cases("Or", "LogicalOr", Logic::Or)
      .Case("Less", Logic::Less)
      .Cases("LessEqual", "LessOrEqual", Logic::LessEqual)
      .Case("Greater", Logic::Greater)
      .Cases("GreaterEqual", "GreaterOrEqual", Logic::GreaterEqual)
      .Case("Equal", Logic::Equal)
      .Case("NotEqual", Logic::NotEqual)
      .Default(std::nullopt);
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
  // Patterns ask for this all the time, and `attr` would make a second copy.
  for (const NamedAttribute &edited : constant.editedAttrs())
    if (StringRef(edited.name) == "value")
      return edited.value.as<Tensor>();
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

/// Null if `attribute` names no function of the model.
static Graph *functionIn(Node node, const Attribute &attribute) {
  const auto *function = attribute.getIf<FunctionRef>();
  return function ? node.graph().findFunction(function->name) : nullptr;
}

static Graph *calleeIn(Node node, StringRef role) {
  for (Graph *body : node.bodies())
    if (body->role() == role)
      return body;
  return functionIn(node, node.attr(role));
}

std::optional<CallSite> OpSemantics::describeCall(Node node) const {
  CallSite site;
  if (node.is(Trait::If)) {
    site.kind = CallSite::Kind::Branch;
    site.firstInput = 1;
    Attribute branches = node.attr("branches");
    if (const auto *list = branches.getIf<AttributeList>())
      for (const Attribute &branch : *list)
        site.callees.push_back(functionIn(node, branch));
    else
      site.callees = {calleeIn(node, "else_branch"),
                      calleeIn(node, "then_branch")};
  } else if (node.is(Trait::Loop)) {
    site.kind = CallSite::Kind::Loop;
    site.callees = {calleeIn(node, "body")};
    site.condition = calleeIn(node, "cond");
    if (!site.condition)
      return std::nullopt;
  } else {
    site.callees = {node.is(Trait::Call)
                        ? calleeIn(node, "f")
                        : node.graph().findFunction(node.op())};
  }
  return site;
}

bool OpSemantics::canInline(Node call, const Graph &callee) const {
  return callee.opSet().version() == call.graph().opSet().version();
}

void OpSemantics::adaptInlined(Node, Node, const Graph &) const {}

bool OpSemantics::canRemoveAnchors(Node) const { return true; }

void OpSemantics::willRemoveAnchors(Node, ArrayRef<unsigned>,
                                    ArrayRef<unsigned>) const {}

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

OpSet &OpSet::define(const OpMapping &mapping) {
  ownMappings = mappings().with(mapping);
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
