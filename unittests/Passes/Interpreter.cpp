#include "Passes/Interpreter.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/Analysis/Reachability.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace espalier;

namespace {

/// What a node gives in one iteration.
struct Firing {
  /// An absent node never gets its inputs, and so does not even pass on death.
  enum State : uint8_t { Live, Dead, Absent };

  State state = Live;
  /// Those of a live node. A dead one has no value.
  SmallVector<std::optional<int32_t>, 2> outputs;
  llvm::BitVector history;

  std::optional<int32_t> output(unsigned index) const {
    return state == Live && index < outputs.size() ? outputs[index]
                                                   : std::nullopt;
  }
};

/// What the graphs of one run share.
struct Machine {
  std::map<std::string, unsigned> &eventNumbers;
  AnalysisManager analyses;
  Behaviour behaviour;
};

struct Iteration {
  FrameId frame;
  Iteration *outer = nullptr;
  const Iteration *previous = nullptr;
  /// Tells it from the other iterations. The first of a loop adds nothing, so
  /// that this survives the removal of a frame.
  std::string tag;
  std::map<NodeId, Firing> firings;
  std::map<NodeId, Firing> exits;
  SmallVector<FrameId> framesRun;
};

/// One run of one graph.
class Activation {
public:
  Activation(Machine &machine, Graph &graph, Firing arguments);

  /// The results, after all that has happened in the graph.
  Firing run(const std::string &tag);

private:
  void runIteration(Iteration &iteration);
  void runFrame(FrameId frame, Iteration &outer);
  const Firing &fire(Node node, Iteration &iteration);
  /// What an edge from `producer` brings to `iteration`.
  const Firing &receive(Node producer, Iteration &iteration);
  Firing gatherInputs(Node node, Iteration &iteration);
  Firing merge(Node node, Iteration &iteration);
  /// Turns the inputs in `firing` into outputs.
  void execute(Node node, Firing &firing, const std::string &tag);
  void runFunctions(Node node, Firing &firing, const std::string &tag);
  void record(Node node, Firing &firing, const std::string &tag);

  Machine &machine;
  Graph &graph;
  const FrameAnalysis &frames;
  Firing arguments;
  std::map<FrameId, std::vector<Node>> members;
  llvm::BitVector everything;
};

} // namespace

static const Firing absentFiring = {Firing::Absent, {}, {}};

Activation::Activation(Machine &machine, Graph &graph, Firing arguments)
    : machine(machine), graph(graph),
      frames(llvm::cantFail(machine.analyses.get<FrameAnalysis>(graph))),
      arguments(std::move(arguments)), everything(this->arguments.history) {
  llvm::cantFail(machine.analyses.get<Reachability>(graph))
      .liveNodes()
      .forEach(graph, [&](Node node) {
        if (!node.is(Trait::NetOutput))
          members[frames.frameOf(node)].push_back(node);
      });
}

Firing Activation::run(const std::string &tag) {
  Iteration top;
  top.tag = tag;
  runIteration(top);
  Firing results;
  for (OutDataAnchor value : graph.netOutputs().front().operands())
    results.outputs.push_back(receive(value.node(), top).output(value.index()));
  results.history = everything;
  return results;
}

void Activation::runIteration(Iteration &iteration) {
  for (Node node : members[iteration.frame])
    fire(node, iteration);
  for (const auto &[frame, nodes] : members)
    if (frame && frames.frame(frame).parent == iteration.frame)
      runFrame(frame, iteration);
}

void Activation::runFrame(FrameId frame, Iteration &outer) {
  if (llvm::is_contained(outer.framesRun, frame))
    return;
  outer.framesRun.push_back(frame);

  constexpr unsigned mostTrips = 8;
  std::array<Iteration, mostTrips> trips;
  for (unsigned trip = 0; trip < mostTrips; ++trip) {
    Iteration &iteration = trips[trip];
    iteration.frame = frame;
    iteration.outer = &outer;
    iteration.previous = trip ? &trips[trip - 1] : nullptr;
    iteration.tag = outer.tag;
    if (trip)
      iteration.tag += frames.frame(frame).name.str() + std::string(trip, '+');
    runIteration(iteration);

    bool goesOn = false;
    for (Node node : members[frame]) {
      const Firing &firing = iteration.firings[node.id()];
      goesOn |= node.is(Trait::NextIteration) && firing.state == Firing::Live;
      // An Exit is dead only if it has been in every iteration.
      if (node.is(Trait::Exit))
        if (Firing &exit =
                outer.exits.try_emplace(node.id(), firing).first->second;
            firing.state <= exit.state)
          exit = firing;
    }
    if (!goesOn)
      return;
  }
  ADD_FAILURE() << "a loop does not end";
}

const Firing &Activation::receive(Node producer, Iteration &iteration) {
  if (producer.is(Trait::NextIteration)) {
    if (!iteration.previous)
      return absentFiring;
    const Firing &firing = iteration.previous->firings.at(producer.id());
    return firing.state == Firing::Live ? firing : absentFiring;
  }
  if (!producer.is(Trait::Exit))
    return fire(producer, iteration);
  runFrame(frames.frameOf(producer), iteration);
  return iteration.exits.at(producer.id());
}

Firing Activation::gatherInputs(Node node, Iteration &iteration) {
  Firing firing;
  firing.history = arguments.history;
  auto await = [&](Node producer) -> const Firing & {
    const Firing &input = receive(producer, iteration);
    firing.state = std::max(firing.state, input.state);
    firing.history |= input.history;
    return input;
  };
  for (Node predecessor : node.inControl())
    await(predecessor);
  if (firing.state == Firing::Dead &&
      node.is({Trait::Merge, Trait::ControlTrigger}))
    firing.state = Firing::Live;
  if (node.is(Trait::Merge))
    return firing;

  for (OutDataAnchor operand : node.operands()) {
    firing.outputs.push_back(await(operand.node()).output(operand.index()));
    if (!firing.outputs.back())
      firing.state = std::max(firing.state, Firing::Dead);
  }
  return firing;
}

Firing Activation::merge(Node node, Iteration &iteration) {
  Firing firing = gatherInputs(node, iteration);
  if (firing.state == Firing::Absent)
    return firing;
  unsigned numDead = 0;
  std::optional<llvm::BitVector> common;
  for (InDataAnchor input : node.inputs()) {
    OutDataAnchor value = input.source();
    const Firing &source = receive(value.node(), iteration);
    if (std::optional<int32_t> number = source.output(value.index())) {
      firing.outputs = {number, int32_t(input.index())};
      firing.history |= source.history;
      return firing;
    }
    if (source.state == Firing::Absent)
      continue;
    numDead += value.node().is(Trait::Enter) ? node.numInputs() : 1;
    if (!common)
      common = source.history;
    *common &= source.history;
  }
  if (numDead < node.numInputs())
    return absentFiring;
  firing.state = Firing::Dead;
  firing.history |= *common;
  return firing;
}

const Firing &Activation::fire(Node node, Iteration &iteration) {
  if (auto known = iteration.firings.find(node.id());
      known != iteration.firings.end())
    return known->second;

  Firing firing = absentFiring;
  if (node.is(Trait::Merge)) {
    firing = merge(node, iteration);
  } else if (!node.is(Trait::Enter)) {
    firing = gatherInputs(node, iteration);
    if (firing.state == Firing::Live)
      execute(node, firing, iteration.tag);
  } else if (!iteration.previous ||
             node.attr("is_constant") == Attribute(true)) {
    firing = gatherInputs(node, *iteration.outer);
  }
  return iteration.firings[node.id()] = std::move(firing);
}

static std::optional<int32_t> compute(StringRef op, int32_t a, int32_t b) {
  return llvm::StringSwitch<std::optional<int32_t>>(op)
      .Case("Add", int32_t(uint32_t(a) + uint32_t(b)))
      .Case("Sub", int32_t(uint32_t(a) - uint32_t(b)))
      .Case("Neg", int32_t(0U - uint32_t(a)))
      .Case("Less", a < b)
      .Case("Not", a == 0)
      .Cases("LoopCond", "Print", a)
      .Default(std::nullopt);
}

void Activation::execute(Node node, Firing &firing, const std::string &tag) {
  auto &values = firing.outputs;
  if (node.is(Trait::Input)) {
    SmallVector<Node> inputs = graph.inputs();
    values = {arguments.outputs[llvm::find(inputs, node) - inputs.begin()]};
  } else if (node.is(Trait::Constant)) {
    Tensor value = node.attr("value").as<Tensor>().value_or(Tensor({}));
    values = {value.elementType() == ElementType::Bool ? value.at<bool>(0)
                                                       : value.at<int32_t>(0)};
  } else if (node.is(Trait::Switch)) {
    bool holds = values[1] != 0;
    values[1] = values[0];
    values[!holds] = std::nullopt;
  } else if (node.is(structuredControl)) {
    runFunctions(node, firing, tag);
  } else if (node.attr("event").exists()) {
    record(node, firing, tag);
  } else if (!node.is(dataflowControl |
                      OpTraits{Trait::Forwarding, Trait::NoOutputs})) {
    values = {compute(node.op(), values.front().value_or(0),
                      values.back().value_or(0))};
    EXPECT_TRUE(values.front()) << "cannot run " << describe(node);
  }
}

void Activation::runFunctions(Node node, Firing &firing,
                              const std::string &tag) {
  auto call = [&](StringRef role) {
    Attribute name = node.attr(role);
    Graph &function = *graph.findFunction(name.getIf<FunctionRef>()->name);
    EXPECT_EQ(function.inputs().size(), firing.outputs.size());
    Firing results = Activation(machine, function, firing).run(tag);
    firing.history = results.history;
    everything |= results.history;
    return results.outputs;
  };
  auto &values = firing.outputs;
  if (node.is(Trait::Call)) {
    values = call("f");
  } else if (node.is(Trait::If)) {
    bool holds = values.front() != 0;
    values.erase(values.begin());
    values = call(holds ? "then_branch" : "else_branch");
  } else {
    for (unsigned trips = 0; trips < 8 && call("cond").front() != 0; ++trips)
      values = call("body");
  }
}

void Activation::record(Node node, Firing &firing, const std::string &tag) {
  int64_t site = node.attr("event").as<int64_t>().value_or(0);
  int32_t input = firing.outputs.front().value_or(0);
  std::string name = node.op().str() + " " + std::to_string(site) + " of " +
                     std::to_string(input) + " " + tag;
  unsigned number =
      machine.eventNumbers.try_emplace(name, machine.eventNumbers.size())
          .first->second;
  Behaviour::Event &event = machine.behaviour.events[number];
  ++event.count;
  event.isDroppable = node.is(Trait::Droppable);
  event.history |= firing.history;

  firing.history.resize(std::max(firing.history.size(), number + 1));
  firing.history.set(number);
  everything |= firing.history;
  firing.outputs = {int32_t((input * int64_t(31) + site * 7) % 101)};
}

Behaviour Interpreter::run(Graph &program, ArrayRef<int32_t> inputs) {
  Machine machine{eventNumbers, {}, {}};
  Firing arguments;
  arguments.outputs.assign(inputs.begin(), inputs.end());
  Firing results = Activation(machine, program, arguments).run("");
  machine.behaviour.outputs.assign(results.outputs.begin(),
                                   results.outputs.end());
  return machine.behaviour;
}

::testing::AssertionResult Interpreter::refines(const Behaviour &after,
                                                const Behaviour &before) const {
  auto nameOf = [&](unsigned number) {
    return llvm::find_if(
               eventNumbers,
               [&](const auto &entry) { return entry.second == number; })
        ->first;
  };
  using ::testing::AssertionFailure;
  if (after.outputs != before.outputs)
    return AssertionFailure() << "the outputs differ";
  for (const auto &[number, event] : after.events)
    if (!before.events.contains(number))
      return AssertionFailure() << nameOf(number) << " is new";

  for (const auto &[number, old] : before.events) {
    auto found = after.events.find(number);
    if (found == after.events.end() && old.isDroppable)
      continue;
    if (found == after.events.end() || found->second.count != old.count)
      return AssertionFailure() << nameOf(number) << " is lost or repeated";
    llvm::BitVector missing = old.history;
    missing.reset(found->second.history);
    for (unsigned earlier : missing.set_bits())
      if (after.events.contains(earlier))
        return AssertionFailure()
               << nameOf(number) << " no longer waits for " << nameOf(earlier);
  }
  return ::testing::AssertionSuccess();
}
