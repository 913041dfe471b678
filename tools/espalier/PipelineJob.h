/// \file
/// The part of a command that runs a pipeline, with the options for debugging
/// it.

#ifndef ESPALIER_TOOL_PIPELINEJOB_H
#define ESPALIER_TOOL_PIPELINEJOB_H

#include "ModelJob.h"

#include "espalier/Instrumentation/GraphPrinter.h"
#include "espalier/Pass/PassManager.h"

namespace espalier::tool {

class PipelineJob {
public:
  /// Declares --passes.
  void declarePipeline(
      Arguments &arguments,
      StringRef help =
          "What to run instead of 'default'; see 'espalier passes'");
  /// Declares the rest, under headings of their own.
  void declareDebugging(Arguments &arguments);

  /// Parses the pipeline, and finds the passes that options name. Does not need
  /// the model to be loaded.
  Error prepare(const PassRegistry &registry, const ModelJob &job);

  /// Whether the user wants `expandedPipeline` instead of a run.
  bool onlyPrints() const { return printPipeline; }
  std::string expandedPipeline();

  bool replays() const { return replay; }

  bool isGiven() const { return passes.has_value(); }

  Error run(ModelJob &job);
  /// Lets `user` run the pipeline.
  Error lend(ModelJob &job,
             function_ref<Error(PassManager &, const RunOptions &)> user);

  /// Prints the tables that were asked for.
  void printTables(ModelJob &job) const;

private:
  Error adoptReproducer(StringRef path);
  Error selectPrinted(const PassRegistry &registry);
  GraphPrinter makePrinter() const;

  std::optional<std::string> passes;
  std::optional<uint64_t> threads;
  bool printPipeline = false;
  bool separateWalks = false;

  bool verifyEach = false;
  std::vector<std::string> skipped;
  std::vector<std::string> kept;
  std::optional<uint64_t> bisectLimit;
  std::optional<std::string> reproducerPath;
  bool replay = false;

  std::vector<std::string> printBefore;
  std::vector<std::string> printAfter;
  std::optional<std::string> dumpFolder;
  std::optional<uint64_t> mostElements;
  bool remarks = false;
  bool timing = false;
  bool statistics = false;
  bool progress = false;

  PassManager pipeline;
  SkipPasses skipper;
  GraphPrinterOptions printing;
};

} // namespace espalier::tool

#endif // ESPALIER_TOOL_PIPELINEJOB_H
