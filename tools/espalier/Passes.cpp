/// \file
/// `espalier passes`.

#include "Command.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::tool;

namespace {

class PassesCommand final : public Command {
public:
  Help help() const override {
    return {"passes", "List the passes, pipelines and analyses", "[OPTION]...",
            "--load-plugin npu.so"};
  }
  void declare(Arguments &) override {}
  Status run(const PassRegistry &registry) override;
};

} // namespace

static void printPass(raw_ostream &os, const PassRegistry::Entry &entry) {
  std::string text = entry.description;
  if (!entry.aliases.empty())
    text += " (also " + llvm::join(entry.aliases, ", ") + ")";
  printEntry(os, entry.name, text);
  std::unique_ptr<Pass> pass = entry.create();
  for (const OptionBase *option : pass->options()) {
    std::string initial = option->spelling();
    printEntry(os, "  " + option->name() + "=" + option->syntax(),
               option->description().str() +
                   (initial.empty() ? "" : " (default: " + initial + ")"));
  }
}

Status PassesCommand::run(const PassRegistry &registry) {
  raw_ostream &os = llvm::outs();
  os << "Passes:\n";
  for (const PassRegistry::Entry &entry : registry.entries())
    if (entry.create)
      printPass(os, entry);

  os << "\nPipelines:\n";
  for (const PassRegistry::Entry &entry : registry.entries())
    if (!entry.create)
      printEntry(os, entry.name, entry.description + ": " + entry.pipeline);
  printEntry(os, "fixpoint(PASS,...)",
             "Repeat these passes until they change nothing");

  os << "\nAnalyses:\n";
  for (const PassRegistry::AnalysisEntry &analysis : registry.analyses())
    printEntry(os, analysis.name, analysis.description);
  return Done;
}

std::unique_ptr<Command> tool::makePassesCommand() {
  return std::make_unique<PassesCommand>();
}
