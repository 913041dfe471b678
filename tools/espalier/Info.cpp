/// \file
/// `espalier info`.

#include "Command.h"
#include "ModelJob.h"

#include "espalier/Inspect/Summary.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class InfoCommand final : public Command {
public:
  Help help() const override {
    return {"info", "Describe a model, and say where to cut it",
            "MODEL [OPTION]...", "train.pb"};
  }
  void declare(Arguments &arguments) override {
    arguments.flag("--all", "Do not shorten the lists", all);
    arguments.flag("--json", "Print JSON", json);
    job.declareModel(arguments);
  }
  Status run(const PassRegistry &registry) override;

private:
  ModelJob job;
  bool all = false;
  bool json = false;
};

} // namespace

Status InfoCommand::run(const PassRegistry &registry) {
  if (Error error = job.load(registry))
    return report(std::move(error));
  SummaryOptions options{job.modelPath().str(), job.isFormatGiven()};
  if (all)
    options.limit = UINT32_MAX;
  Summary summary = job.timing().measure("info", [&] {
    Activity activity("describing the model");
    return Summary::compute(job.model(), options);
  });
  if (json)
    summary.printJson(llvm::outs());
  else
    summary.print(llvm::outs(), paletteFor(llvm::outs()));
  return conclude(job.finish());
}

std::unique_ptr<Command> tool::makeInfoCommand() {
  return std::make_unique<InfoCommand>();
}
