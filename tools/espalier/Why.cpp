/// \file
/// `espalier why`.

#include "Command.h"
#include "ModelJob.h"
#include "PipelineJob.h"

#include "espalier/Inspect/Find.h"
#include "espalier/Inspect/Why.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class WhyCommand final : public Command {
public:
  Help help() const override {
    return {"why", "Say what keeps a node, or which pass removes it",
            "MODEL NODE [OPTION]...", "train.pb labels --fetch loss"};
  }
  void declare(Arguments &arguments) override {
    arguments.flag("--json", "Print JSON", json);
    pipeline.declarePipeline(arguments);
    job.declare(arguments);
    arguments.positional("NODE", name);
  }
  Status run(const PassRegistry &registry) override;

private:
  Error explain();

  ModelJob job;
  PipelineJob pipeline;
  std::string name;
  bool json = false;
};

} // namespace

Error WhyCommand::explain() {
  if (Error error = job.cut())
    return error;
  Expected<Node> node = locateNode(job.graph(), name);
  if (!node)
    return node.takeError();
  Explanation explanation;
  if (Error error = pipeline.lend(
          job, [&](PassManager &passes, const RunOptions &options) {
            return explainNode(*node, passes, options).moveInto(explanation);
          }))
    return error;
  if (json)
    explanation.printJson(llvm::outs());
  else
    explanation.print(llvm::outs(), paletteFor(llvm::outs()));
  return job.finish();
}

Status WhyCommand::run(const PassRegistry &registry) {
  if (Error error = pipeline.prepare(registry, job))
    return report(std::move(error), Misused);
  if (Error error = job.load(registry))
    return report(std::move(error));
  return conclude(explain());
}

std::unique_ptr<Command> tool::makeWhyCommand() {
  return std::make_unique<WhyCommand>();
}
