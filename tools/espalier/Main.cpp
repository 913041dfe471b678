/// \file
/// Picks a command and runs it.

#include "Command.h"
#include "Signals.h"

#include "espalier/Pass/Plugin.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace espalier;
using namespace espalier::tool;

using Commands = ArrayRef<std::unique_ptr<Command>>;

static void printOverview(raw_ostream &os, Commands commands) {
  os << "Cuts, prunes and simplifies compute graphs.\n\n"
        "Usage: espalier COMMAND [ARGUMENT]...\n\nCommands:\n";
  for (const std::unique_ptr<Command> &command : commands)
    printEntry(os, command->help().name, command->help().summary);
  os << "\nOptions:\n";
  printEntry(os, "-h, --help", "Print this, or the help of a command");
  printEntry(os, "--version", "Print the version");
}

static void printHelp(raw_ostream &os, const Command::Help &help,
                      const Arguments &arguments) {
  os << help.summary << ".\n\nUsage: espalier " << help.name << ' '
     << help.usage << '\n';
  arguments.printOptions(os);
  os << "\nExample:\n  espalier " << help.name << ' ' << help.example << '\n';
}

/// Returns `status` if the output was written, or its reader has lost interest.
static Status checkOutput(Status status, Status failure) {
  if (flushOutput())
    return status;
  std::error_code cause = llvm::outs().error();
  llvm::outs().clear_error();
  if (cause == std::errc::broken_pipe)
    return status;
  return report(makeError("cannot write the output: " + cause.message()),
                failure);
}

static Status runCommand(Command &command, ArrayRef<StringRef> words) {
  Arguments arguments;
  command.declare(arguments);
  std::vector<std::string> plugins;
  bool quiet = false;
  arguments.section("For every command");
  arguments.flag("--quiet", "Print no progress, hints or summary", quiet)
      .shortName = "-q";
  arguments.option("--load-plugin", "FILE",
                   "Add the passes, analyses, pipelines and ops of this "
                   "plugin. May be repeated",
                   plugins);
  if (Error error = arguments.parse(words))
    return report(makeError(llvm::toString(std::move(error)) +
                            "\nsee 'espalier " + command.help().name +
                            " --help'"),
                  Misused);
  if (arguments.wantsHelp()) {
    printHelp(llvm::outs(), command.help(), arguments);
    return Done;
  }
  setQuiet(quiet);
  turnSignalsIntoErrors(command.failure());
  PassRegistry registry;
  registerBuiltinPasses(registry);
  for (const std::string &plugin : plugins)
    if (Error error = loadPlugin(plugin, registry))
      return report(std::move(error), command.failure());
  Status status = command.run(registry);
  return checkOutput(status, command.failure());
}

static Status dispatch(ArrayRef<StringRef> words, Commands commands) {
  if (words.empty()) {
    printOverview(llvm::errs(), commands);
    return Misused;
  }
  StringRef first = words.front();
  if (first == "--help" || first == "-h" || first == "help") {
    if (first == "help" && words.size() > 1)
      return dispatch({words[1], "--help"}, commands);
    printOverview(llvm::outs(), commands);
    return Done;
  }
  if (first == "--version") {
    llvm::outs() << "espalier " ESPALIER_VERSION " (LLVM " LLVM_VERSION_STRING
                    ")\n";
    return Done;
  }

  NearestName nearest(first);
  for (const std::unique_ptr<Command> &command : commands) {
    if (command->help().name == first)
      return runCommand(*command, words.drop_front());
    nearest.consider(command->help().name);
  }
  return report(makeError("unknown command " + quote(first) +
                          nearest.suggestion() + "\nsee 'espalier --help'"),
                Misused);
}

int main(int argc, char **argv) {
  turnSignalsIntoErrors(Failed);
  std::array commands = {makeInfoCommand(),    makeFindCommand(),
                         makeDrawCommand(),    makeOptCommand(),
                         makeWhyCommand(),     makeDiffCommand(),
                         makeAnalyzeCommand(), makePassesCommand()};
  Status status = checkOutput(
      dispatch(SmallVector<StringRef>(argv + 1, argv + argc), commands),
      Failed);
  llvm::errs().clear_error();
  return status;
}
