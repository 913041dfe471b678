/// \file
/// A small backend: its ops, its fusion, its scheduler and its executor.

#ifndef ESPALIER_EXAMPLES_BACKEND_BACKEND_H
#define ESPALIER_EXAMPLES_BACKEND_BACKEND_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier {
class PassRegistry;
} // namespace espalier

namespace backend {

using espalier::ArrayRef;
using espalier::Expected;
using espalier::Node;
using espalier::Tensor;

/// The built-in ops, and the backend's own.
espalier::OpSet makeOpSet();

/// Runs an op that computes one float32 tensor from others.
Expected<Tensor> runKernel(Node node, ArrayRef<Tensor> operands);

void registerFuseDense(espalier::PassRegistry &registry);

/// A static order of execution.
struct Schedule {
  /// Runs `node`; or, if that is null, the block `loop` until it ends.
  struct Step {
    Node node;
    size_t loop = 0;
  };

  /// The top level, and then the body of each loop.
  std::vector<std::vector<Step>> blocks;
};

Expected<Schedule> makeSchedule(espalier::Graph &graph);

struct Execution {
  std::vector<Tensor> results;
  size_t kernelsRun = 0;
};

/// Runs a graph that has one input.
Expected<Execution> execute(const Schedule &schedule, const Tensor &input);

} // namespace backend

#endif // ESPALIER_EXAMPLES_BACKEND_BACKEND_H
