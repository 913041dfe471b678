/// \file
/// `espalier find`.

#include "Command.h"
#include "ModelJob.h"

#include "espalier/Inspect/Find.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class FindCommand final : public Command {
public:
  Help help() const override {
    return {"find", "List the nodes and tensors whose name or op matches",
            "MODEL PATTERN [OPTION]...", "detector.onnx '/down.*/leave/*Mul'"};
  }
  void declare(Arguments &arguments) override;
  Status run(const PassRegistry &registry) override;

private:
  ModelJob job;
  std::string pattern;
  FindOptions options;
  std::optional<uint64_t> limit;
  bool json = false;
};

} // namespace

void FindCommand::declare(Arguments &arguments) {
  arguments
      .flag("--ignore-case", "Let a letter match in either case",
            options.ignoreCase)
      .shortName = "-i";
  arguments.option("--limit", "N",
                   "List at most N nodes (default: 1000; 0 lists all)", limit);
  arguments.flag("--json", "Print JSON", json);
  job.declareModel(arguments);
  arguments.positional("PATTERN", pattern);
}

Status FindCommand::run(const PassRegistry &registry) {
  if (Error error = job.load(registry))
    return report(std::move(error));
  if (limit != 0U)
    options.limit = limit.value_or(1000);
  Expected<Matches> matches = findNodes(job.graph(), pattern, options);
  if (!matches)
    return report(matches.takeError(), Misused);

  if (json)
    matches->printJson(llvm::outs());
  else
    matches->print(llvm::outs(), paletteFor(llvm::outs()));
  if (matches->total == 0) {
    printHint("nothing matches " + quote(pattern));
    return Failed;
  }
  if (flushOutput() && matches->total > matches->nodes.size())
    printHint(grouped(matches->total - matches->nodes.size()) +
              " more nodes match; --limit 0 lists all");
  return conclude(job.finish());
}

std::unique_ptr<Command> tool::makeFindCommand() {
  return std::make_unique<FindCommand>();
}
