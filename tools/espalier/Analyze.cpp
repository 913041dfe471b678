/// \file
/// `espalier analyze`.

#include "Command.h"
#include "ModelJob.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class AnalyzeCommand final : public Command {
public:
  Help help() const override {
    return {"analyze", "Print an analysis of a model", "NAME MODEL [OPTION]...",
            "frames lstm.pb --json"};
  }
  void declare(Arguments &arguments) override {
    arguments.positional("NAME", name);
    arguments.flag("--json", "Print JSON", json);
    job.declare(arguments);
  }
  Status run(const PassRegistry &registry) override;

private:
  Error show(const PassRegistry::AnalysisEntry &analysis);

  ModelJob job;
  std::string name;
  bool json = false;
};

} // namespace

Error AnalyzeCommand::show(const PassRegistry::AnalysisEntry &analysis) {
  if (!analysis.readsInterface)
    if (Error error = job.cut())
      return error;

  AnalysisManager analyses;
  analyses.setInstrumentations(&job.timing());
  if (Error error = analysis.show(
          {job.graph(), analyses, job.interface(), json, llvm::outs()}))
    return error;
  return job.finish();
}

Status AnalyzeCommand::run(const PassRegistry &registry) {
  auto analysis = registry.findAnalysis(name);
  if (!analysis)
    return report(analysis.takeError(), Misused);
  if (Error error = job.load(registry))
    return report(std::move(error));
  return conclude(show(*analysis));
}

std::unique_ptr<Command> tool::makeAnalyzeCommand() {
  return std::make_unique<AnalyzeCommand>();
}
