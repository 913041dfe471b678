#include "espalier/Pass/Instrumentation.h"

using namespace espalier;

Instrumentation::~Instrumentation() = default;

Error Instrumentation::beforePipeline(const PassManager &, Graph &) {
  return Error::success();
}

void Instrumentation::afterPipeline(const PassManager &, Graph &) {}

bool Instrumentation::shouldRun(const Pass &) { return true; }
bool Instrumentation::shouldRunRule(const Pass &, StringRef) { return true; }

Error Instrumentation::beforeStep(ArrayRef<const Pass *>, Graph &) {
  return Error::success();
}

Error Instrumentation::afterStep(ArrayRef<PassOutcome>, Graph &) {
  return Error::success();
}

void Instrumentation::stepFailed(ArrayRef<const Pass *>, Graph &, StringRef) {}

void Instrumentation::afterAnalysis(StringRef, const Graph &, Milliseconds) {}

Error Instrumentation::poll(const Progress &) { return Error::success(); }

bool Instrumentation::watchesRewrites() const { return false; }

bool Instrumentation::allowRewrite(const Pass &) { return true; }

void Instrumentation::afterRewrite(const RewriteRecord &) {}
