/// \file
/// All that the tool says beside its results: messages, colour and progress.

#ifndef ESPALIER_TOOL_CONSOLE_H
#define ESPALIER_TOOL_CONSOLE_H

#include "espalier/Inspect/Style.h"

namespace espalier::tool {

/// Whether the user wants no summaries, hints or progress.
void setQuiet(bool quiet);
bool isQuiet();

/// Has colour if `os` is a terminal that shows it, and NO_COLOR is not set.
Palette paletteFor(const raw_ostream &os);

/// Returns whether standard output has taken all that was printed.
bool flushOutput();

/// These print to standard error. `--quiet` silences only a hint.
void printError(StringRef message);
void printWarning(StringRef message);
void printNote(StringRef message);
void printHint(StringRef message);

/// Once the tool has run for a second, a terminal on standard error shows a
/// line that says what it is doing, for as long as an Activity lives. Nothing
/// but the functions above may print in that time. There is one at a time.
class Activity {
public:
  explicit Activity(const Twine &what) { update(what); }
  Activity(const Activity &) = delete;
  Activity &operator=(const Activity &) = delete;
  ~Activity() { update(""); }

  /// May be called from any thread.
  static void update(const Twine &what);
  static bool isShown();
};

} // namespace espalier::tool

#endif // ESPALIER_TOOL_CONSOLE_H
