/// \file
/// Shows the model between passes.

#ifndef ESPALIER_INSTRUMENTATION_GRAPHPRINTER_H
#define ESPALIER_INSTRUMENTATION_GRAPHPRINTER_H

#include "espalier/IR/Text.h"
#include "espalier/Instrumentation/PassSelection.h"

namespace espalier {

struct GraphPrinterOptions {
  PassSet before;
  PassSet after;
  /// Leaves out the steps in which those passes changed nothing.
  bool onlyChanges = false;
  PrintOptions text;
};

/// Prints the model in the text form, under a comment that says when. Passes
/// that share a walk are one step, and nothing is printed between them.
class GraphPrinter final : public Instrumentation {
public:
  GraphPrinter(GraphPrinterOptions options, raw_ostream &os)
      : options(std::move(options)), os(&os) {}
  /// Writes files such as "0003-after-prune.esp", numbered in order.
  GraphPrinter(GraphPrinterOptions options, StringRef folder)
      : options(std::move(options)), folder(folder) {}

  Error beforeStep(ArrayRef<const Pass *> passes, Graph &graph) override;
  Error afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph) override;
  Error stepFailed(ArrayRef<const Pass *> passes, Graph &graph,
                   StringRef message) override;

private:
  Error finishStep(Graph &graph, StringRef when, bool showBefore,
                   bool showAfter);
  Error emit(StringRef when, StringRef text);

  GraphPrinterOptions options;
  raw_ostream *os = nullptr;
  std::string folder;
  unsigned numFiles = 0;
  /// Empty between steps.
  std::vector<const Pass *> step;
  /// The graph before the step, until it is known whether that changed it.
  std::string heldBack;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_GRAPHPRINTER_H
