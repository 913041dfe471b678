/// \file
/// `espalier opt`.

#include "Command.h"
#include "ModelJob.h"

#include "espalier/IR/Size.h"
#include "espalier/IR/Text.h"
#include "espalier/Pass/PassManager.h"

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
  Error optimize(PassManager &pipeline);
  Expected<uint64_t> write();

  ModelJob job;
  std::optional<std::string> output;
  std::optional<std::string> passes;
};

} // namespace

void OptCommand::declare(Arguments &arguments) {
  arguments
      .option("--output", "OUT",
              "Where to write, in MODEL's format. A name that ends in .esp "
              "gets the text form, and '-' prints that",
              output)
      .shortName = "-o";
  arguments.option("--passes", "PIPELINE",
                   "What to run instead of 'default'; see 'espalier passes'",
                   passes);
  job.declare(arguments);
}

Expected<uint64_t> OptCommand::write() {
  if (output != "-")
    return saveModel(job.model(), output.value_or(""), {{}, printWarning});
  uint64_t start = llvm::outs().tell();
  printGraph(job.graph(), llvm::outs());
  llvm::outs().flush();
  return llvm::outs().tell() - start;
}

/// "1,234,567".
static std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3; at -= 3)
    digits.insert(at - 3, ",");
  return digits;
}

static void printChange(StringRef what, uint64_t before, uint64_t after) {
  std::string line = fmt::format("{} {:>13} -> {}", what.str(), grouped(before),
                                 grouped(after));
  if (before != 0 && before != after)
    line +=
        fmt::format(" ({:+.1f}%)", 100 * (double(after) / double(before) - 1));
  llvm::errs() << line + "\n";
}

Error OptCommand::optimize(PassManager &pipeline) {
  GraphSize before = measure(job.graph());
  if (Error error = job.cut())
    return error;

  RunOptions options;
  options.warn = printWarning;
  options.instrumentations = {&job.timing()};
  if (Error error = pipeline.run(job.graph(), options))
    return error;

  Expected<uint64_t> bytes =
      job.timing().measure("write", [&] { return write(); });
  if (!bytes)
    return bytes.takeError();
  GraphSize after = measure(job.graph());
  printChange("nodes", before.nodes, after.nodes);
  printChange("edges", before.edges, after.edges);
  printChange("bytes", job.model().sizeOnDisk(), *bytes);
  return job.finish();
}

Status OptCommand::run(const PassRegistry &registry) {
  if (!output)
    return report(makeError("-o OUT is missing"), Misused);
  Expected<PassManager> pipeline =
      PassManager::parse(passes.value_or("default"), registry);
  if (!pipeline)
    return report(pipeline.takeError(), Misused);
  if (Error error = job.load(registry))
    return report(std::move(error));
  if (Error error = optimize(*pipeline))
    return report(std::move(error));
  return Done;
}

std::unique_ptr<Command> tool::makeOptCommand() {
  return std::make_unique<OptCommand>();
}
