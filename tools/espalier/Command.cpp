#include "Command.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;
using namespace espalier::tool;

static void printMessage(StringRef severity, StringRef message) {
  std::string text = ("espalier: " + severity + ": ").str();
  for (char c : message)
    text += c == '\n' ? "\n  " : StringRef(&c, 1);
  llvm::errs() << text + "\n";
}

Status tool::report(Error error, Status status) {
  printMessage("error", llvm::toString(std::move(error)));
  return status;
}

void tool::printWarning(StringRef message) { printMessage("warning", message); }

void tool::printNote(StringRef message) { printMessage("note", message); }
