/// \file
/// Espalier's side of compare.py: four of the rewrites that MLIR's
/// canonicalizer makes on integers. Reads the text form, prints the result, and
/// reports the pipeline's time on standard error.

#include "espalier/IR/Text.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Rewrite/PatternPass.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>

using namespace espalier;
using namespace espalier::pattern;

static void dropPlusZero(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Add", any(x), scalar(0))))
    rewriter.replace(x);
}

static void dropTimesOne(Rewriter &rewriter) {
  OutDataAnchor x;
  if (rewriter.match(op("Mul", any(x), scalar(1))))
    rewriter.replace(x);
}

static void cancelAddSub(Rewriter &rewriter) {
  OutDataAnchor x, y;
  if (rewriter.match(op("Sub", op("Add", any(x), any(y)), any(y))))
    rewriter.replace(x);
}

static void joinConstants(Rewriter &rewriter) {
  OutDataAnchor x;
  std::optional<Tensor> a, b;
  if (!rewriter.match(op("Add", op("Add", any(x), constant(a)), constant(b))))
    return;
  auto sum = int32_t(a->at<uint32_t>(0) + b->at<uint32_t>(0));
  rewriter.replace(
      rewriter.op("Add", {x, rewriter.constant(Tensor::scalar(sum))}));
}

int main(int argc, char **argv) {
  llvm::ExitOnError check("espalier-canonicalize: ");
  if (argc != 2)
    check(makeError("give one graph in the text form"));
  auto file =
      check(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  std::unique_ptr<Graph> graph = check(parseGraph(file->getBuffer()));

  PassManager pipeline;
  auto &rules = pipeline.add<PatternPass>("canonicalize");
  rules.addRule("plus-zero", "x + 0", "Add", dropPlusZero);
  rules.addRule("times-one", "x * 1", "Mul", dropTimesOne);
  rules.addRule("add-sub", "(x + y) - y", "Sub", cancelAddSub);
  rules.addRule("join-constants", "(x + a) + b", "Add", joinConstants);

  auto start = std::chrono::steady_clock::now();
  check(pipeline.run(*graph));
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  llvm::errs() << time.count() << '\n';
  printGraph(*graph, llvm::outs());
}
