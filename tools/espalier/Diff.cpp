/// \file
/// `espalier diff`.

#include "Command.h"
#include "ModelJob.h"

#include "espalier/Inspect/Diff.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class DiffCommand final : public Command {
public:
  Help help() const override {
    return {"diff",
            "Compare two models, or each dump in a folder with the next",
            "{A B | FOLDER} [OPTION]...", "model.onnx optimized.onnx"};
  }
  void declare(Arguments &arguments) override;
  Status run(const PassRegistry &registry) override;
  /// As for diff(1), 1 means that the models differ.
  Status failure() const override { return Misused; }

private:
  Expected<std::vector<std::string>> listModels() const;
  bool differ(const Model &before, const Model &after);

  std::string first;
  std::string second;
  LoadOptions loading;
  DiffPrintOptions printing;
};

} // namespace

void DiffCommand::declare(Arguments &arguments) {
  arguments.positional("A", first);
  arguments.optionalPositional("B", second);
  arguments.flag("--stat", "Print only the counts", printing.onlyCounts);
  arguments.flag("--json", "Print a line of JSON for each pair", printing.json);
  declareFormat(arguments, loading);
}

Expected<std::vector<std::string>> DiffCommand::listModels() const {
  if (!second.empty())
    return std::vector<std::string>{first, second};
  Expected<std::vector<std::string>> dumps = listDumps(first);
  if (!dumps)
    return addContext(dumps.takeError(), "B is missing");
  if (dumps->size() < 2)
    return makeError("B is missing, and " + quote(first) +
                     " does not have two numbered dumps");
  return dumps;
}

bool DiffCommand::differ(const Model &before, const Model &after) {
  if (isQuiet())
    return compareModels(before, after).any();
  DiffCounts counts = printDiff(before, after, llvm::outs(), printing);
  flushOutput();
  return counts.any();
}

Status DiffCommand::run(const PassRegistry &registry) {
  Expected<std::vector<std::string>> paths = listModels();
  if (!paths)
    return report(paths.takeError(), failure());
  printing.paint = paletteFor(llvm::outs());
  // There may be a line for each node of the models.
  llvm::outs().SetBufferSize(size_t(1) << 16);

  std::optional<Model> previous;
  bool anyDiffer = false;
  for (const std::string &path : *paths) {
    Expected<Model> model = readModel(path, loading, registry);
    if (!model)
      return report(model.takeError(), failure());
    printing.beforeName = std::exchange(printing.afterName, path);
    if (previous)
      anyDiffer |= differ(*previous, *model);
    previous = std::move(*model);
  }
  return anyDiffer ? Failed : Done;
}

std::unique_ptr<Command> tool::makeDiffCommand() {
  return std::make_unique<DiffCommand>();
}
