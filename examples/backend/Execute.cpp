/// \file
/// Runs a schedule with TensorFlow's rules: a Switch makes one output dead, and
/// deadness spreads along data and control edges until it meets a Merge.

#include "Backend.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace backend;

namespace {

/// What a node gave when it last ran. Only one of its outputs is ever live.
struct Outcome {
  bool live = false;
  unsigned port = 0;
  std::optional<Tensor> value;
};

class Executor {
public:
  Executor(const Schedule &schedule, const Tensor &input)
      : schedule(schedule), input(input) {}

  /// Runs the top level, or a loop to its end. Recurses once per nested loop.
  Error runBlock(size_t block);

  Execution execution;

private:
  Expected<Outcome> runNode(Node node, bool firstIteration);

  const Schedule &schedule;
  const Tensor &input;
  std::map<NodeId, Outcome> outcomes;
};

} // namespace

Expected<Outcome> Executor::runNode(Node node, bool firstIteration) {
  std::vector<Tensor> operands;
  for (OutDataAnchor operand : node.operands()) {
    const Outcome &source = outcomes[operand.node().id()];
    if (source.value && source.port == operand.index())
      operands.push_back(*source.value);
  }
  if (node.is(Trait::Merge))
    return operands.empty() ? Outcome() : Outcome{true, 0, operands[0]};

  bool isInvariant = node.attr("is_constant") == true;
  auto isLive = [&](Node other) { return outcomes[other.id()].live; };
  if (operands.size() != node.numInputs() ||
      !llvm::all_of(node.inControl(), isLive) ||
      (node.is(Trait::Enter) && !firstIteration && !isInvariant))
    return Outcome();

  if (node.is(Trait::Input))
    return Outcome{true, 0, input};
  if (node.is(Trait::Constant))
    return Outcome{true, 0, node.constantValue()};
  if (node.is(Trait::Switch))
    return Outcome{true, operands[1].at<float>(0) != 0, operands[0]};
  if (node.is(Trait::NetOutput))
    execution.results = operands;
  if (node.is(Trait::NoOutputs))
    return Outcome{true, 0, std::nullopt};
  if (node.is(dataflowControl | Trait::Forwarding))
    return Outcome{true, 0, operands[0]};

  ++execution.kernelsRun;
  Expected<Tensor> result = runKernel(node, operands);
  if (!result)
    return result.takeError();
  return Outcome{true, 0, std::move(*result)};
}

Error Executor::runBlock(size_t block) {
  for (bool first = true, again = true; again; first = false) {
    std::vector<std::pair<NodeId, Outcome>> carried;
    for (auto [node, loop] : schedule.blocks[block]) {
      if (!node) {
        if (Error error = runBlock(loop))
          return error;
        continue;
      }
      Expected<Outcome> outcome = runNode(node, first);
      if (!outcome)
        return outcome.takeError();
      if (node.is(Trait::NextIteration))
        carried.emplace_back(node.id(), std::move(*outcome));
      else
        outcomes[node.id()] = std::move(*outcome);
    }

    again = false;
    for (auto &[id, outcome] : carried) {
      again |= outcome.live;
      outcomes[id] = std::move(outcome);
    }
  }
  return Error::success();
}

Expected<Execution> backend::execute(const Schedule &schedule,
                                     const Tensor &input) {
  Executor executor(schedule, input);
  if (Error error = executor.runBlock(0))
    return error;
  return std::move(executor.execution);
}
