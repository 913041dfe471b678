#include "PipelineJob.h"

#include "Command.h"

#include "espalier/Instrumentation/Bisect.h"
#include "espalier/Instrumentation/Keep.h"
#include "espalier/Instrumentation/Progress.h"
#include "espalier/Instrumentation/Remarks.h"
#include "espalier/Instrumentation/Reproducer.h"
#include "espalier/Instrumentation/Statistics.h"
#include "espalier/Instrumentation/VerifyEach.h"

#include "llvm/Support/FileSystem.h"

using namespace espalier;
using namespace espalier::tool;

void PipelineJob::declarePipeline(Arguments &arguments, StringRef help) {
  arguments.option("--passes", "PIPELINE", help, passes);
  arguments.option("--threads", "N",
                   "Threads for bodies and functions (default: 0, which is one "
                   "per core). The result is the same for any number",
                   threads);
}

void PipelineJob::declareDebugging(Arguments &arguments) {
  arguments.section("Finding the pass at fault");
  arguments.flag("--verify-each",
                 "Check the structure, frames and interface after each pass",
                 verifyEach);
  arguments.option("--skip", "PASS",
                   "Leave out this pass, pipeline or rule; may be repeated",
                   skipped);
  arguments.option("--keep", "NODE",
                   "Let no pass remove or rename this node; may be repeated",
                   kept);
  arguments.option("--bisect-limit", "N",
                   "Make only the first N rewrites, and describe the last",
                   bisectLimit);
  arguments.flag("--separate-walks",
                 "Run adjacent node passes one after the other", separateWalks);
  arguments.option("--reproducer", "FILE",
                   "If a pass fails, write it and the graph before it here",
                   reproducerPath);
  arguments.flag("--replay", "MODEL is a reproducer: run it again", replay);

  arguments.section("Watching the passes");
  arguments
      .flag("--print-pipeline",
            "Print the pipeline with its names expanded, and stop",
            printPipeline)
      .standsAlone = true;
  arguments.option("--print-before", "PASS",
                   "Print the graph before this pass, or before 'all'; may be "
                   "repeated",
                   printBefore);
  arguments.option("--print-after", "PASS", "The same, after it", printAfter);
  arguments.flag("--print-changed",
                 "Print only around passes that change the graph; by itself, "
                 "after each of them",
                 printing.onlyChanges);
  arguments.option("--dump-dir", "FOLDER",
                   "Print to numbered files; by itself, after each change",
                   dumpFolder);
  arguments.option("--elide-above", "N",
                   "Print tensors of more than N elements without their values "
                   "(default: 16, but files get all)",
                   mostElements);
  arguments.flag("--remarks",
                 "Say which pass removed or replaced each node, and why",
                 remarks);
  arguments.flag("--timing", "Print the time and the changes of each pass",
                 timing);
  arguments.flag("--statistics", "Print what the passes counted", statistics);
  arguments.flag("--progress", "Say which pass is running", progress);
}

Error PipelineJob::adoptReproducer(StringRef path) {
  if (passes)
    return makeError("--replay runs the reproducer's pipeline; leave it out to "
                     "use --passes");
  Expected<Reproducer> reproducer = Reproducer::read(path);
  if (!reproducer)
    return reproducer.takeError();
  passes = reproducer->pipeline;
  verifyEach |= reproducer->verifyEach;
  separateWalks |= reproducer->separateWalks;
  return Error::success();
}

Error PipelineJob::selectPrinted(const PassRegistry &registry) {
  if (printBefore.empty() && printAfter.empty() &&
      (printing.onlyChanges || dumpFolder)) {
    printAfter = {"all"};
    printing.onlyChanges = true;
  }
  constexpr uint64_t readable = 16;
  printing.text.mostElements =
      mostElements.value_or(dumpFolder ? UINT64_MAX : readable);
  if (Error error = selectPasses(pipeline, registry, printBefore)
                        .moveInto(printing.before))
    return addContext(std::move(error), "--print-before");
  return addContext(
      selectPasses(pipeline, registry, printAfter).moveInto(printing.after),
      "--print-after");
}

Error PipelineJob::prepare(const PassRegistry &registry, const ModelJob &job) {
  if (reproducerPath &&
      llvm::sys::fs::equivalent(*reproducerPath, job.modelPath()))
    return makeError("the reproducer would overwrite the model");
  if (replay)
    if (Error error = adoptReproducer(job.modelPath()))
      return error;
  if (Error error = PassManager::parse(passes.value_or("default"), registry)
                        .moveInto(pipeline))
    return error;
  for (StringRef name : skipped)
    if (Error error = skipper.add(pipeline, registry, name))
      return addContext(std::move(error), "--skip");
  return selectPrinted(registry);
}

std::string PipelineJob::expandedPipeline() {
  return pipeline.toExpandedString(
      [&](const Pass &pass) { return skipper.shouldRun(pass); });
}

GraphPrinter PipelineJob::makePrinter() const {
  if (dumpFolder)
    return {printing, *dumpFolder};
  return {printing, llvm::errs()};
}

static std::string describeProgress(const Progress &now) {
  return "step " + grouped(now.step + 1) + ", " + describe(now.pass) + ": " +
         grouped(now.done) + " of " + grouped(now.total) + " nodes";
}

/// Prints a line for each step, and for each second within one.
static ProgressCallback makeProgressPrinter() {
  using Clock = std::chrono::steady_clock;
  return ProgressCallback([step = SIZE_MAX, due = Clock::time_point()](
                              const Progress &now) mutable {
    if (std::exchange(step, now.step) == now.step && Clock::now() < due)
      return;
    due = Clock::now() + std::chrono::seconds(1);
    printNote(describeProgress(now));
  });
}

Error PipelineJob::run(ModelJob &job) {
  return lend(job, [&](PassManager &manager, const RunOptions &options) {
    return manager.run(job.graph(), options);
  });
}

Error PipelineJob::lend(
    ModelJob &job,
    function_ref<Error(PassManager &, const RunOptions &)> user) {
  if (Error error = keepNodes(job.graph(), kept))
    return error;

  ReproducerWriter reproducer(
      reproducerPath.value_or(""),
      {.verifyEach = verifyEach, .separateWalks = separateWalks});
  GraphPrinter printer = makePrinter();
  VerifyEach verifier({.warn = printWarning});
  Bisect bisect(bisectLimit.value_or(0));
  Remarks remarker([](const Remark &remark) { printNote(toString(remark)); });
  ProgressCallback progressPrinter = makeProgressPrinter();
  ProgressCallback progressLine(
      [](const Progress &now) { Activity::update(describeProgress(now)); });

  RunOptions options;
  options.warn = printWarning;
  options.threads = unsigned(std::min<uint64_t>(threads.value_or(0), UINT_MAX));
  options.shareWalks = !separateWalks;
  options.instrumentations = {&job.timing(), &skipper};
  auto use = [&](Instrumentation &instrumentation, bool wanted) {
    if (wanted)
      options.instrumentations.push_back(&instrumentation);
  };
  use(reproducer, reproducerPath.has_value());
  bool prints = !printing.before.empty() || !printing.after.empty();
  use(printer, prints);
  use(verifier, verifyEach);
  use(bisect, bisectLimit.has_value());
  use(remarker, remarks);
  use(progressPrinter, progress);

  std::optional<Activity> activity;
  if (Activity::isShown() && !progress && (!prints || dumpFolder))
    activity.emplace("running the passes");
  use(progressLine, activity.has_value());

  Error error = user(pipeline, options);
  if (bisectLimit)
    printNote(bisect.summary());
  if (reproducer.hasWritten())
    printNote("wrote the reproducer " + quote(*reproducerPath) +
              "; run it with 'espalier opt --replay'");
  return error;
}

void PipelineJob::printTables(ModelJob &job) const {
  if (timing)
    job.timing().print(llvm::errs());
  if (statistics)
    printStatistics(pipeline, llvm::errs());
}
