/// \file
/// What the tool's commands have in common.

#ifndef ESPALIER_TOOL_COMMAND_H
#define ESPALIER_TOOL_COMMAND_H

#include "Arguments.h"
#include "Console.h"

#include "espalier/Pass/PassRegistry.h"

namespace espalier::tool {

/// The exit status.
enum Status : uint8_t {
  Done = 0,
  /// The model or the request cannot be served.
  Failed = 1,
  /// The command line or the pipeline is wrong.
  Misused = 2,
};

class Command {
public:
  struct Help {
    StringRef name;
    StringRef summary;
    /// What follows the name on the command line.
    StringRef usage;
    StringRef example;
  };

  virtual ~Command() = default;

  virtual Help help() const = 0;
  virtual void declare(Arguments &arguments) = 0;
  virtual Status run(const PassRegistry &registry) = 0;
  /// The status for a request that cannot be served.
  virtual Status failure() const { return Failed; }
};

std::unique_ptr<Command> makeInfoCommand();
std::unique_ptr<Command> makeFindCommand();
std::unique_ptr<Command> makeWhyCommand();
std::unique_ptr<Command> makeDrawCommand();
std::unique_ptr<Command> makeDiffCommand();
std::unique_ptr<Command> makeOptCommand();
std::unique_ptr<Command> makeAnalyzeCommand();
std::unique_ptr<Command> makePassesCommand();

/// Prints `error`, and returns `status`.
inline Status report(Error error, Status status = Failed) {
  printError(llvm::toString(std::move(error)));
  return status;
}

inline Status conclude(Error error) {
  return error ? report(std::move(error)) : Done;
}

} // namespace espalier::tool

#endif // ESPALIER_TOOL_COMMAND_H
