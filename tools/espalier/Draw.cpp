/// \file
/// `espalier draw`.

#include "Command.h"
#include "ModelJob.h"
#include "PipelineJob.h"

#include "espalier/Inspect/Draw.h"
#include "espalier/Inspect/Find.h"

#include "llvm/Support/FileSystem.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class DrawCommand final : public Command {
public:
  Help help() const override {
    return {"draw", "Draw a model, with Graphviz", "MODEL -o OUT [OPTION]...",
            "train.pb -o train.svg --fetch probabilities --passes prune"};
  }
  void declare(Arguments &arguments) override;
  Status run(const PassRegistry &registry) override;

private:
  Error checkArguments();
  Error draw();
  Expected<std::string> render();

  ModelJob job;
  PipelineJob pipeline;
  std::optional<std::string> output;
  PictureFormat format = PictureFormat::Dot;
  std::optional<std::string> around;
  std::optional<uint64_t> distance;
  std::optional<uint64_t> maxBoxes;
  DrawOptions options;
};

} // namespace

void DrawCommand::declare(Arguments &arguments) {
  arguments
      .option("--output", "OUT",
              "Where to write: a .svg, .png, .pdf or .dot file. '-' prints DOT",
              output)
      .shortName = "-o";
  arguments.option("--around", "NODE", "Draw only this node's neighbourhood",
                   around);
  arguments.option("--distance", "N",
                   "How many edges that reaches (default: 2)", distance);
  arguments.option(
      "--max-boxes", "N",
      "Collapse scopes to draw about N boxes at most (default: 120)", maxBoxes);
  arguments.option("--expand", "SCOPE",
                   "Do not collapse this name scope, frame or function; may be "
                   "repeated",
                   options.expanded);
  pipeline.declarePipeline(arguments,
                           "Grey out what this pipeline would remove");
  job.declare(arguments);
}

Error DrawCommand::checkArguments() {
  if (!output)
    return makeError("-o OUT is missing");
  if (distance && !around)
    return makeError("--distance needs --around");
  if (maxBoxes == 0U)
    return makeError("--max-boxes must be at least 1");
  if (llvm::sys::fs::equivalent(*output, job.modelPath()))
    return makeError("the picture would overwrite the model");
  if (job.reportsTo(*output))
    return makeError("the report would overwrite OUT");
  options.distance = distance.value_or(options.distance);
  options.maxBoxes = maxBoxes.value_or(options.maxBoxes);
  return output == "-" ? Error::success()
                       : pictureFormatOf(*output).moveInto(format);
}

Expected<std::string> DrawCommand::render() {
  Activity activity("laying out the picture");
  Expected<std::string> dot = drawGraph(job.graph(), options);
  if (!dot)
    return dot.takeError();
  return renderPicture(*dot, format);
}

Error DrawCommand::draw() {
  if (Error error = job.cut())
    return error;
  if (around)
    if (Error error = locateNode(job.graph(), *around).moveInto(options.around))
      return error;
  Forecast forecast;
  if (pipeline.isGiven()) {
    if (Error error = pipeline.lend(job, [&](PassManager &passes,
                                             const RunOptions &how) {
          return Forecast::compute(job.graph(), passes, how).moveInto(forecast);
        }))
      return error;
    options.forecast = &forecast;
  }

  Expected<std::string> picture =
      job.timing().measure("draw", [&] { return render(); });
  if (!picture)
    return picture.takeError();
  if (output == "-")
    llvm::outs() << *picture;
  else if (Error error = writeFile(*output, *picture))
    return error;
  return job.finish();
}

Status DrawCommand::run(const PassRegistry &registry) {
  if (Error error = checkArguments())
    return report(std::move(error), Misused);
  if (Error error = pipeline.prepare(registry, job))
    return report(std::move(error), Misused);
  if (Error error = job.load(registry))
    return report(std::move(error));
  return conclude(draw());
}

std::unique_ptr<Command> tool::makeDrawCommand() {
  return std::make_unique<DrawCommand>();
}
