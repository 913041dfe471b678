#include "espalier/Pass/Instrumentation.h"

#include "espalier/Pass/Pass.h"

using namespace espalier;

std::string espalier::describe(ArrayRef<const Pass *> passes) {
  std::vector<std::string> names;
  for (const Pass *pass : passes)
    names.push_back(quote(pass->name()));
  return (names.size() == 1 ? "pass " : "passes ") + listSome(names);
}

Instrumentation::~Instrumentation() = default;

Error Instrumentation::beforePipeline(const PassManager &, Graph &) {
  return Error::success();
}

void Instrumentation::afterPipeline(const PassManager &, Graph &) {}

bool Instrumentation::shouldRun(const Pass &) { return true; }

Error Instrumentation::beforeStep(ArrayRef<const Pass *>, Graph &) {
  return Error::success();
}

Error Instrumentation::afterStep(ArrayRef<PassOutcome>, Graph &) {
  return Error::success();
}

Error Instrumentation::stepFailed(ArrayRef<const Pass *>, Graph &, StringRef) {
  return Error::success();
}

void Instrumentation::afterAnalysis(StringRef, const Graph &, Milliseconds) {}

Error Instrumentation::poll(const Progress &) { return Error::success(); }

bool Instrumentation::watchesRewrites() const { return false; }

bool Instrumentation::allowRewrite(const Pass &) { return true; }

void Instrumentation::afterRewrite(const RewriteRecord &) {}

bool Instrumentation::followsNode(Node) const { return true; }
