/// \file
/// Builds a small recurrent network, and runs it before and after optimizing.

#include "Backend.h"

#include "espalier/IR/Builder.h"
#include "espalier/IR/Text.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Passes/Passes.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;

/// h = x; five times h = softsign(h W + b); then y = h W + b.
static void buildNetwork(Graph &graph) {
  Builder build(graph);
  Tensor bias = Tensor::of<float>({2}, {0.5F, -0.25F});
  Node x = build.input("x", {ElementType::Float32, Shape({1, 2})});
  Node weights = build.constant(Tensor::of<float>({2, 2}, {1, -2, 3, 0.5F}));

  auto enter = [&](Node value) {
    return build.op("Enter", {value}).with("frame_name", "steps");
  };
  auto invariant = [&](Node value) {
    return enter(value).with("is_constant", true);
  };
  Node count = build.op("Merge", {enter(build.constant(0.0F))});
  Node state = build.op("Merge", {enter(x)});
  Node more = build.op("Less", {count, invariant(build.constant(5.0F))});
  Node countIf = build.op("Switch", {count, more}).withOutputs(2);
  Node stateIf = build.op("Switch", {state, more}).withOutputs(2);

  // The body's constants are in the loop because they wait for the pivot.
  Node pivot = build.identity(countIf.output(1));
  Node product = build.op("MatMul", {stateIf.output(1), invariant(weights)})
                     .after({pivot});
  Node sum = build.op("Add", {product, build.constant(bias).after({pivot})});
  Node next = build.op("Add", {pivot, build.constant(1.0F).after({pivot})});
  count.addInput(build.op("NextIteration", {next}));
  state.addInput(build.op("NextIteration", {build.op("Softsign", {sum})}));

  Node last = build.op("Exit", {stateIf.output(0)});
  Node head = build.op("MatMul", {last, weights});
  build.op("Softsign", {last}).named("unused");
  build.outputs({build.op("Add", {build.constant(bias), head}).named("y")});
}

static Error optimize(Graph &graph) {
  PassRegistry registry;
  registerPrune(registry);
  backend::registerFuseDense(registry);
  Expected<PassManager> passes =
      PassManager::parse("prune,fuse-dense", registry);
  if (!passes)
    return passes.takeError();
  return passes->run(graph);
}

static Expected<std::vector<Tensor>> runNetwork(Graph &graph, StringRef title) {
  Expected<backend::Schedule> schedule = backend::makeSchedule(graph);
  if (!schedule)
    return schedule.takeError();
  Expected<backend::Execution> run =
      backend::execute(*schedule, Tensor::of<float>({1, 2}, {1, -1}));
  if (!run)
    return run.takeError();
  llvm::outs() << title << ": " << run->kernelsRun << " kernels";
  for (const Tensor &result : run->results)
    llvm::outs() << ", " << toString(Attribute(result));
  llvm::outs() << '\n';
  return run->results;
}

int main() {
  llvm::ExitOnError check("backend: ");
  Graph graph(backend::makeOpSet());
  buildNetwork(graph);
  std::vector<Tensor> before = check(runNetwork(graph, "before"));
  check(optimize(graph));
  std::vector<Tensor> after = check(runNetwork(graph, "after"));
  if (before.empty() || before != after)
    check(makeError("the results differ"));
  llvm::outs() << "the results are the same\n";
}
