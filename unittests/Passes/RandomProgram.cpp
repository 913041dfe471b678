#include "Passes/RandomProgram.h"

#include "espalier/IR/Builder.h"

#include <random>

using namespace espalier;

namespace {

/// A place for nodes that are all live or all dead, in one iteration.
struct Scope {
  Graph *graph = nullptr;
  std::vector<OutDataAnchor> numbers;
  std::vector<OutDataAnchor> flags;
  /// What a node here may wait for.
  std::vector<Node> nodes;
  /// In a branch or a loop: what a node without inputs must wait for.
  Node pivot;
  unsigned depth = 0;
  /// A Read that one caller drops could not be told from one that another
  /// keeps, so a function with several callers has none.
  bool isShared = false;
};

class ProgramMaker {
public:
  explicit ProgramMaker(unsigned seed) : random(seed) {}

  std::unique_ptr<Graph> make();

private:
  unsigned below(size_t limit) { return unsigned(random() % limit); }
  bool oneIn(unsigned odds) { return below(odds) == 0; }
  /// Favours the last ones, which makes for long paths.
  template <typename T>
  T pick(const std::vector<T> &items) {
    size_t count = oneIn(3) ? items.size() : std::min<size_t>(items.size(), 3);
    return items[items.size() - 1 - below(count)];
  }

  Node add(Scope &scope, StringRef op, ArrayRef<OutDataAnchor> operands = {});
  Node addConstant(Scope &scope, const Tensor &value);
  Node addNumber(Scope &scope, int32_t value) {
    return addConstant(scope, Tensor::scalar(value));
  }
  OutDataAnchor addFlag(Scope &scope);
  Node addEvent(Scope &scope, StringRef op);
  void addTwin(Scope &scope);
  void addStatement(Scope &scope);
  /// Adds a few statements and returns a number that depends on some.
  OutDataAnchor fill(Scope &scope, unsigned statements);

  Scope addBranch(Scope &outer, Node gate, unsigned side);
  void addConditional(Scope &scope);
  void addGuardedAssert(Scope &scope);
  void addLoop(Scope &scope);

  Scope addFunction(const Scope &caller, unsigned arguments);
  Attribute finishFunction(Scope &function, ArrayRef<OutDataAnchor> results);
  Attribute addPlainFunction(const Scope &caller);
  Node addCaller(Scope &scope, StringRef op, ArrayRef<OutDataAnchor> operands);
  void addCall(Scope &scope);
  void addWhile(Scope &scope);

  std::mt19937 random;
  std::unique_ptr<Graph> top = std::make_unique<Graph>(
      OpSet::builtin().define("Read", Trait::Droppable));
  unsigned numEvents = 0;
};

} // namespace

Node ProgramMaker::add(Scope &scope, StringRef op,
                       ArrayRef<OutDataAnchor> operands) {
  Node node = scope.graph->addNode(op, operands);
  if (operands.empty() && scope.pivot)
    node.inControl().add(scope.pivot);
  while (!scope.nodes.empty() && oneIn(4))
    node.inControl().add(pick(scope.nodes));
  scope.nodes.push_back(node);
  return node;
}

Node ProgramMaker::addConstant(Scope &scope, const Tensor &value) {
  Node constant = add(scope, "Const");
  constant.setAttr("value", value);
  return constant;
}

OutDataAnchor ProgramMaker::addFlag(Scope &scope) {
  if (!scope.flags.empty() && oneIn(2)) {
    OutDataAnchor flag = pick(scope.flags);
    return oneIn(2) ? flag : add(scope, oneIn(2) ? "Not" : "Identity", flag);
  }
  return scope.flags.emplace_back(
      oneIn(2)
          ? addConstant(scope, Tensor::scalar(oneIn(2)))
          : add(scope, "Less", {pick(scope.numbers), pick(scope.numbers)}));
}

Node ProgramMaker::addEvent(Scope &scope, StringRef op) {
  Node event = add(scope, op, pick(scope.numbers));
  event.setAttr("event", numEvents++);
  scope.numbers.emplace_back(event);
  // As the reader of a TensorFlow function would.
  if (op == "Write" && !scope.graph->isMain() && oneIn(2))
    event.pin(Pin::Effect);
  return event;
}

/// An earlier node once more, perhaps with other control inputs.
void ProgramMaker::addTwin(Scope &scope) {
  Node original = pick(scope.numbers).node();
  if (original.is({Trait::Commutative, Trait::Forwarding}) ||
      original.op() == "Sub") {
    SmallVector<OutDataAnchor> operands(original.operands());
    if (oneIn(2))
      std::reverse(operands.begin(), operands.end());
    Node twin = add(scope, original.op(), operands);
    if (scope.pivot)
      twin.inControl().add(scope.pivot);
    scope.numbers.emplace_back(twin);
  }
}

void ProgramMaker::addStatement(Scope &scope) {
  constexpr unsigned deepest = 3;
  auto number = [&] { return pick(scope.numbers); };
  auto yield = [&](OutDataAnchor value) { scope.numbers.push_back(value); };
  switch (below(scope.depth < deepest ? 18 : 12)) {
  case 0:
    return yield(addNumber(scope, int32_t(below(3))));
  case 1:
  case 2: {
    StringRef op = oneIn(2) ? "Add" : "Sub";
    return yield(add(scope, op, {number(), number()}));
  }
  case 3:
  case 4: {
    StringRef op = oneIn(5) ? "Print" : "Identity";
    return yield(add(scope, op, number()));
  }
  case 5: {
    Node both = add(scope, "IdentityN", {number(), number()});
    both.setNumOutputs(2);
    yield(both.output(0));
    return yield(both.output(1));
  }
  case 6:
    return void(add(scope, "NoOp"));
  case 7:
  case 8:
    return void(addEvent(scope, "Write"));
  case 9:
    return void(addEvent(scope, scope.isShared ? "Write" : "Read"));
  case 10:
  case 11:
    return addTwin(scope);
  case 12:
  case 13:
    return addConditional(scope);
  case 14:
    return addLoop(scope);
  case 15:
  case 16:
    return addCall(scope);
  default:
    return oneIn(2) ? addWhile(scope) : addGuardedAssert(scope);
  }
}

OutDataAnchor ProgramMaker::fill(Scope &scope, unsigned statements) {
  for (; statements > 0; --statements)
    addStatement(scope);
  return oneIn(2) ? pick(scope.numbers)
                  : add(scope, "Identity", pick(scope.numbers));
}

static Node addSwitch(OutDataAnchor value, OutDataAnchor predicate) {
  return Builder(value.node().graph())
      .op("Switch", {value, predicate})
      .withOutputs(2);
}

static Scope scopeWithin(const Scope &outer, OutDataAnchor entry) {
  Scope inner;
  inner.graph = outer.graph;
  inner.pivot = outer.graph->addNode("Identity", entry);
  inner.nodes = {inner.pivot};
  inner.depth = outer.depth + 1;
  inner.isShared = outer.isShared;
  return inner;
}

Scope ProgramMaker::addBranch(Scope &outer, Node gate, unsigned side) {
  Scope branch = scopeWithin(outer, gate.output(side));
  branch.nodes.insert(branch.nodes.begin(), pick(outer.nodes));
  branch.flags = {branch.pivot};
  OutDataAnchor value = pick(outer.numbers);
  branch.numbers = {
      oneIn(3)
          ? Builder(*outer.graph).op("Neg", value).after(branch.pivot).output()
          : addSwitch(value, gate.operand(1)).output(side)};
  return branch;
}

void ProgramMaker::addConditional(Scope &scope) {
  OutDataAnchor predicate = addFlag(scope);
  Node early = oneIn(3) ? addEvent(scope, "Write") : Node();
  Node gate = addSwitch(predicate, predicate);
  std::array<Scope, 2> sides = {addBranch(scope, gate, 0),
                                addBranch(scope, gate, 1)};
  Node merge =
      Builder(*scope.graph)
          .op("Merge", {fill(sides[0], below(3)), fill(sides[1], below(3))})
          .withOutputs(2);
  if (early) {
    // What only one branch waits for, the Merge does not.
    sides[0].numbers.front().node().inControl().add(early);
    Node late = addEvent(scope, "Write");
    late.input(0).connect(merge);
    late.inControl().add(early);
  }
  scope.nodes.push_back(merge);
  if (oneIn(5))
    scope.numbers.push_back(merge.output(1));
  scope.numbers.emplace_back(merge);

  // A flag that is known if the predicate is.
  if (oneIn(3))
    scope.flags.emplace_back(
        Builder(*scope.graph)
            .op("Merge", {addFlag(sides[0]), addFlag(sides[1])}));
  // As TensorFlow lowers an If.
  if (oneIn(2))
    scope.nodes.push_back(
        Builder(*scope.graph)
            .op("Merge", {sides[0].pivot, sides[1].pivot})
            .after({pick(sides[0].nodes), pick(sides[1].nodes)}));
  // These two wait for a node of a branch, whether it is live or dead.
  if (oneIn(6))
    merge.inControl().add(pick(sides[below(2)].nodes));
  if (oneIn(6)) {
    Node trigger = add(scope, "ControlTrigger");
    trigger.inControl().add(pick(sides[below(2)].nodes));
  }
}

void ProgramMaker::addGuardedAssert(Scope &scope) {
  Builder build(*scope.graph);
  OutDataAnchor predicate = addFlag(scope);
  Node gate = addSwitch(predicate, predicate);
  Node failed = build.identity(gate.output(0));
  Node check = build.op(
      "Assert", {failed, addSwitch(pick(scope.numbers), predicate).output(0)});
  scope.nodes.push_back(build.op("Merge", {build.identity(failed).after(check),
                                           build.identity(gate.output(1))}));
  scope.numbers.emplace_back(
      build.identity(pick(scope.numbers)).after(scope.nodes.back()));
}

void ProgramMaker::addLoop(Scope &scope) {
  Builder build(*scope.graph);
  std::string frame = "frame" + std::to_string(numEvents++);
  auto enter = [&](OutDataAnchor value, bool isConstant) -> Node {
    return build.op("Enter", value)
        .with("frame_name", frame)
        .with("is_constant", isConstant);
  };
  Node counter = build.op("Merge", {enter(addNumber(scope, 0), false), {}});
  Node carried = build.op("Merge", {enter(pick(scope.numbers), false), {}});
  Node limit = enter(addNumber(scope, int32_t(below(3))), true);
  Node goesOn = build.op("LoopCond", {build.op("Less", {counter, limit})});
  Node count = addSwitch(counter, goesOn);
  Node value = addSwitch(carried, goesOn);

  Scope body = scopeWithin(scope, count.output(1));
  body.numbers = {body.pivot, value.output(1)};
  // A flag that goes round, and may flip on the way.
  Node flag = build.op("Merge", {enter(addFlag(scope), false), {}});
  body.flags = {addSwitch(flag, goesOn).output(1)};
  flag.input(1).connect(
      build.op("NextIteration",
               {build.op(oneIn(3) ? "Not" : "Identity", body.flags.front())}));
  OutDataAnchor invariant = pick(scope.numbers);
  for (unsigned twins = below(3); twins > 0; --twins)
    body.numbers.emplace_back(
        add(body, "Add", {pick(body.numbers), enter(invariant, true)}));
  carried.input(1).connect(build.op("NextIteration", fill(body, below(4))));
  counter.input(1).connect(build.op(
      "NextIteration", {add(body, "Add", {body.pivot, addNumber(body, 1)})}));
  for (Node lane : {count, value}) {
    scope.nodes.push_back(build.op("Exit", lane.output(0)));
    scope.numbers.emplace_back(scope.nodes.back());
  }
}

Scope ProgramMaker::addFunction(const Scope &caller, unsigned arguments) {
  Scope function;
  function.graph = top->addFunction("f" + std::to_string(numEvents++));
  function.depth = caller.depth + 1;
  function.isShared = caller.isShared;
  for (; arguments > 0; --arguments) {
    function.nodes.push_back(function.graph->addNode(structural::argument));
    function.numbers.emplace_back(function.nodes.back());
  }
  return function;
}

Attribute ProgramMaker::finishFunction(Scope &function,
                                       ArrayRef<OutDataAnchor> results) {
  Node outputs = Builder(*function.graph).outputs(results);
  if (oneIn(3))
    outputs.inControl().add(pick(function.nodes));
  return FunctionRef{function.graph->name().str(), {}};
}

/// From two numbers to two numbers.
Attribute ProgramMaker::addPlainFunction(const Scope &caller) {
  Scope function = addFunction(caller, 2);
  return finishFunction(function,
                        {fill(function, below(3)), fill(function, below(2))});
}

Node ProgramMaker::addCaller(Scope &scope, StringRef op,
                             ArrayRef<OutDataAnchor> operands) {
  Node caller = add(scope, op, operands);
  caller.setNumOutputs(2);
  for (OutDataAnchor output : caller.outputs())
    if (!oneIn(3))
      scope.numbers.push_back(output);
  if (!scope.graph->isMain() && oneIn(3))
    caller.pin(Pin::Effect);
  return caller;
}

void ProgramMaker::addCall(Scope &scope) {
  auto number = [&] { return pick(scope.numbers); };
  if (oneIn(2)) {
    Node branch = addCaller(scope, "If", {addFlag(scope), number(), number()});
    for (StringRef role : {"then_branch", "else_branch"})
      branch.setAttr(role, addPlainFunction(scope));
    return;
  }
  Scope context = scope;
  unsigned calls = oneIn(3) ? 2 : 1;
  context.isShared |= calls > 1;
  Attribute function = addPlainFunction(context);
  for (; calls > 0; --calls)
    addCaller(scope, "Call", {number(), number()}).setAttr("f", function);
}

void ProgramMaker::addWhile(Scope &scope) {
  // The first lane counts. No event could tell one trip from the next.
  Scope context = scope;
  context.isShared = true;
  Scope test = addFunction(context, 2);
  OutDataAnchor goesOn =
      add(test, "Less", {test.numbers[0], addNumber(test, int32_t(below(3)))});
  Scope body = addFunction(context, 2);
  OutDataAnchor next = add(body, "Add", {body.numbers[0], addNumber(body, 1)});

  Node loop =
      addCaller(scope, "While", {addNumber(scope, 0), pick(scope.numbers)});
  loop.setAttr("cond", finishFunction(test, goesOn));
  loop.setAttr("body", finishFunction(body, {next, fill(body, below(3))}));
}

std::unique_ptr<Graph> ProgramMaker::make() {
  Scope scope;
  scope.graph = top.get();
  for (StringRef name : {"x", "y"}) {
    scope.nodes.push_back(
        Builder(*top).input(name, {ElementType::Int32, Shape::scalar()}));
    scope.numbers.emplace_back(scope.nodes.back());
  }
  OutDataAnchor first = fill(scope, 2 + below(5));
  OutDataAnchor second = fill(scope, 2 + below(5));
  Node outputs = Builder(*top).outputs({first, second});
  Node target = pick(scope.nodes);
  outputs.inControl().add(target);
  for (Node fetched : {first.node(), second.node(), target})
    fetched.pin(Pin::Fetch);
  return std::move(top);
}

std::unique_ptr<Graph> espalier::makeRandomProgram(unsigned seed) {
  return ProgramMaker(seed).make();
}
