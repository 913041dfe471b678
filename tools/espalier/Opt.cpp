/// \file
/// `espalier opt`.

#include "Command.h"
#include "ModelJob.h"
#include "PipelineJob.h"
#include "Signals.h"

#include "espalier/IR/Size.h"
#include "espalier/IR/Text.h"

#include "llvm/Support/FileSystem.h"

#include <fmt/core.h>

using namespace espalier;
using namespace espalier::tool;

namespace {

class OptCommand final : public Command {
public:
  Help help() const override {
    return {"opt", "Run passes on a model and write the result",
            "MODEL -o OUT [OPTION]...",
            "train.pb -o inference.pb --fetch probabilities"};
  }
  void declare(Arguments &arguments) override;
  Status run(const PassRegistry &registry) override;

private:
  Error optimize();
  Expected<uint64_t> write();

  ModelJob job;
  PipelineJob pipeline;
  std::optional<std::string> output;
};

} // namespace

void OptCommand::declare(Arguments &arguments) {
  arguments
      .option("--output", "OUT",
              "Where to write, in MODEL's format. A name that ends in .esp "
              "gets the text form, and '-' prints that",
              output)
      .shortName = "-o";
  pipeline.declarePipeline(arguments);
  job.declare(arguments);
  pipeline.declareDebugging(arguments);
}

Expected<uint64_t> OptCommand::write() {
  if (output != "-") {
    Activity activity("writing " + *output);
    // A pipe may block for ever, and leaves nothing to clean up.
    std::optional<InterruptDelay> delay;
    if (llvm::sys::fs::get_file_type(*output) !=
        llvm::sys::fs::file_type::fifo_file)
      delay.emplace();
    return saveModel(job.model(), *output,
                     {{}, printWarning, InterruptDelay::isPending});
  }
  uint64_t start = llvm::outs().tell();
  printGraph(job.graph(), llvm::outs());
  llvm::outs().flush();
  return llvm::outs().tell() - start;
}

static void printChange(StringRef what, uint64_t before, uint64_t after) {
  std::string line = fmt::format("{} {:>13} -> {}", what.str(), grouped(before),
                                 grouped(after));
  if (before != 0 && before != after)
    line +=
        fmt::format(" ({:+.1f}%)", 100 * (double(after) / double(before) - 1));
  llvm::errs() << line + "\n";
}

Error OptCommand::optimize() {
  GraphSize before = measure(job.graph());
  if (Error error = job.cut())
    return error;
  if (Error error = pipeline.run(job))
    return error;

  Expected<uint64_t> bytes =
      job.timing().measure("write", [&] { return write(); });
  if (!bytes)
    return bytes.takeError();
  if (!isQuiet() && flushOutput()) {
    GraphSize after = measure(job.graph());
    printChange("nodes", before.nodes, after.nodes);
    printChange("edges", before.edges, after.edges);
    printChange("bytes", job.model().sizeOnDisk(), *bytes);
  }
  return job.finish();
}

Status OptCommand::run(const PassRegistry &registry) {
  if (!output && pipeline.replays())
    output = "-";
  if (!output && !pipeline.onlyPrints())
    return report(makeError("-o OUT is missing"), Misused);
  if (output && job.reportsTo(*output))
    return report(makeError("the report would overwrite OUT"), Misused);
  if (Error error = pipeline.prepare(registry, job))
    return report(std::move(error), Misused);
  if (pipeline.onlyPrints()) {
    llvm::outs() << pipeline.expandedPipeline() << '\n';
    return Done;
  }

  if (Error error = job.load(registry))
    return report(std::move(error));
  Error error = optimize();
  pipeline.printTables(job);
  return conclude(std::move(error));
}

std::unique_ptr<Command> tool::makeOptCommand() {
  return std::make_unique<OptCommand>();
}
