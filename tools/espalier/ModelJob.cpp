#include "ModelJob.h"

#include "Command.h"

#include "espalier/Rewrite/Cut.h"
#include "espalier/Rewrite/FixShapes.h"
#include "espalier/Rewrite/PinInputs.h"

#include <filesystem>

using namespace espalier;
using namespace espalier::tool;

void tool::declareFormat(Arguments &arguments, LoadOptions &options) {
  arguments.option("--format", "FORMAT",
                   "The model's format, if its path does not tell: graphdef, "
                   "pbtxt, savedmodel, tfjs, onnx, ge or text",
                   [&options](StringRef name) {
                     return parseFormat(name).moveInto(options.format);
                   });
}

Expected<Model> tool::readModel(StringRef path, LoadOptions options,
                                const PassRegistry &registry) {
  Activity activity("reading " + path);
  options.warn = printWarning;
  options.opSets = registry.opSets();
  Expected<Model> model = loadModel(path, options);
  if (model)
    registry.applyOpDefinitions(model->graph());
  return model;
}

void ModelJob::declareModel(Arguments &arguments) {
  arguments.positional("MODEL", path);
  declareFormat(arguments, options);
  arguments.option("--report", "FILE", "Write the time of each step, as JSON",
                   reportPath);
}

void ModelJob::declare(Arguments &arguments) {
  declareModel(arguments);
  arguments.section("Inputs and outputs (each may be repeated)");
  arguments.option("--feed", "TENSOR",
                   "Make this tensor an input. 'name=float32[batch,128]' also "
                   "gives its type",
                   names.feeds);
  arguments.option("--fetch", "TENSOR",
                   "Make this tensor an output, in place of the model's own",
                   names.fetches);
  arguments.option("--target", "NODE", "Keep this node, for its effect",
                   names.targets);
  arguments.option("--shape", "INPUT=SIZES",
                   "Fix the dynamic sizes of an input, as in image=1,3,224,224",
                   shapes);
  arguments.option("--pin", "INPUT=VALUE",
                   "Turn an input into a constant, as in is_training=false",
                   pins);
  arguments.option("--signature", "KEY",
                   "Keep this signature of a SavedModel, and drop the others",
                   options.signatures);
}

bool ModelJob::reportsTo(StringRef file) const {
  namespace fs = std::filesystem;
  std::error_code ignored;
  auto resolved = [&](StringRef name) {
    return fs::weakly_canonical(fs::absolute(name.str(), ignored), ignored);
  };
  return reportPath && !fs::is_other(*reportPath, ignored) &&
         resolved(*reportPath) == resolved(file);
}

Error ModelJob::load(const PassRegistry &registry) {
  if (reportsTo(path))
    return makeError("the report would overwrite the model");
  if (reportPath)
    if (Error error = OutputFile::create(*reportPath).moveInto(reportFile))
      return error;
  Expected<Model> model =
      times.measure("read", [&] { return readModel(path, options, registry); });
  if (!model)
    return model.takeError();
  loaded = std::make_unique<Model>(std::move(*model));

  return Error::success();
}

Error ModelJob::cut() {
  if (Error error = fixShapes(graph(), shapes))
    return error;
  if (Error error = pinInputs(graph(), pins))
    return error;
  if (names.feeds.empty() && !names.choosesOutputs())
    return Error::success();
  return times.measure(
      "cut", [&] { return applyInterface(graph(), names, printHint); });
}

Error ModelJob::finish() {
  if (!reportFile)
    return Error::success();
  std::string json;
  llvm::raw_string_ostream os(json);
  times.printJson(os);
  if (Error error = reportFile->write(json))
    return error;
  return reportFile->commit();
}
