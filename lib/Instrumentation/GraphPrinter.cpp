#include "espalier/Instrumentation/GraphPrinter.h"

#include "Support/Format.h"

#include "espalier/Pass/Pass.h"
#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace espalier;

static bool hasAnyOf(const PassSet &set, ArrayRef<const Pass *> passes) {
  return llvm::any_of(passes,
                      [&](const Pass *pass) { return set.contains(pass); });
}

/// The names of `passes`, as far as they suit a file's name.
static std::string fileStem(ArrayRef<const Pass *> passes) {
  constexpr size_t longest = 100;
  std::string stem;
  for (const Pass *pass : passes) {
    stem += stem.empty() ? "" : "+";
    for (char c : pass->name())
      stem += llvm::isAlnum(c) || c == '-' ? c : '_';
  }
  return stem.substr(0, longest);
}

Error GraphPrinter::emit(StringRef when, StringRef text) {
  std::string whole = formatText("# {} {}\n{}", when, describe(step), text);
  if (os) {
    *os << whole;
    return Error::success();
  }
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(
      path, formatText("{:04}-{}-{}.esp", ++numFiles, when, fileStem(step)));
  return writeFile(path, whole);
}

Error GraphPrinter::beforeStep(ArrayRef<const Pass *> passes, Graph &graph) {
  step = passes.vec();
  heldBack.clear();
  if (!hasAnyOf(options.before, step))
    return Error::success();
  std::string text = toString(graph, options.text);
  if (!options.onlyChanges)
    return emit("before", text);
  heldBack = std::move(text);
  return Error::success();
}

Error GraphPrinter::finishStep(Graph &graph, StringRef when, bool showBefore,
                               bool showAfter) {
  Error error = showBefore && !heldBack.empty() ? emit("before", heldBack)
                                                : Error::success();
  if (!error && showAfter)
    error = emit(when, toString(graph, options.text));
  step.clear();
  heldBack.clear();
  return error;
}

Error GraphPrinter::afterStep(ArrayRef<PassOutcome> outcomes, Graph &graph) {
  SmallVector<const Pass *> notable;
  for (const PassOutcome &outcome : outcomes)
    if (!options.onlyChanges || outcome.changes.any())
      notable.push_back(outcome.pass);
  return finishStep(graph, "after", hasAnyOf(options.before, notable),
                    hasAnyOf(options.after, notable));
}

Error GraphPrinter::stepFailed(ArrayRef<const Pass *>, Graph &graph,
                               StringRef) {
  return finishStep(graph, "after-failed", /*showBefore=*/true,
                    hasAnyOf(options.after, step));
}
