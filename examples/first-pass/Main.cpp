/// \file
/// Runs a pipeline on a small graph, and prints the result.
///
///   first-pass [PIPELINE]

#include "Passes.h"

#include "espalier/IR/Text.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Passes/Passes.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;

static Error optimize(Graph &graph, StringRef pipeline) {
  PassRegistry registry;
  registerBuiltinPasses(registry);
  registerStripPrints(registry);
  registerMorePasses(registry);

  Expected<PassManager> passes = PassManager::parse(pipeline, registry);
  if (!passes)
    return passes.takeError();
  return passes->run(graph);
}

int main(int argc, char **argv) {
  llvm::ExitOnError check("first-pass: ");
  std::unique_ptr<Graph> graph = check(parseGraph(R"(espalier 1
    x = Data()
    shown = Print(x)
    y = Relu(shown)
    unused = Neg(x)
    out = NetOutput(y)
  )"));
  check(optimize(*graph, argc > 1 ? argv[1] : "strip-prints,prune"));
  printGraph(*graph, llvm::outs());
}
