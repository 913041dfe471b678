/// \file
/// The part of a command that reads a model and reports on the time it took.

#ifndef ESPALIER_TOOL_MODELJOB_H
#define ESPALIER_TOOL_MODELJOB_H

#include "Arguments.h"

#include "espalier/Formats/Model.h"
#include "espalier/IR/Interface.h"
#include "espalier/Pass/PassRegistry.h"
#include "espalier/Pass/Timing.h"
#include "espalier/Support/OutputFile.h"

namespace espalier::tool {

/// Declares --format.
void declareFormat(Arguments &arguments, LoadOptions &options);

/// Loads a model with the ops of `registry`, and prints its warnings.
Expected<Model> readModel(StringRef path, LoadOptions options,
                          const PassRegistry &registry);

class ModelJob {
public:
  /// Declares MODEL, and the options for reading it.
  void declareModel(Arguments &arguments);
  /// The same, and those for cutting it.
  void declare(Arguments &arguments);

  /// Whether the report would replace `file`, which need not exist yet.
  bool reportsTo(StringRef file) const;

  /// Also opens the report, so that a bad path shows before anything is done.
  Error load(const PassRegistry &registry);
  /// Applies the shapes, pins, feeds, fetches and targets.
  Error cut();
  /// Writes the report.
  Error finish();

  StringRef modelPath() const { return path; }
  bool isFormatGiven() const { return options.format.has_value(); }
  Model &model() { return *loaded; }
  Graph &graph() { return loaded->graph(); }
  const Interface &interface() const { return names; }
  Timing &timing() { return times; }

private:
  std::string path;
  LoadOptions options;
  Interface names;
  std::vector<std::string> pins;
  std::vector<std::string> shapes;
  std::optional<std::string> reportPath;

  std::unique_ptr<OutputFile> reportFile;
  std::unique_ptr<Model> loaded;
  Timing times;
};

} // namespace espalier::tool

#endif // ESPALIER_TOOL_MODELJOB_H
