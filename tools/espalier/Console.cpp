#include "Console.h"

#include "llvm/Support/raw_ostream.h"

#include <fmt/core.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

#include <sys/ioctl.h>
#include <unistd.h>

using namespace espalier;
using namespace espalier::tool;

namespace {

/// Standard error, and the progress line at its end.
class Console {
public:
  ~Console();

  void print(StringRef text);
  void setActivity(std::string what);

  bool quiet = false;

private:
  using Clock = std::chrono::steady_clock;

  void tick();
  void erase();

  /// Taken first, so that it outlives this object.
  raw_ostream &os = llvm::errs();
  Clock::time_point start = Clock::now();
  std::mutex mutex;
  std::condition_variable ending;
  std::thread ticker;
  std::string activity;
  bool isDrawn = false;
  bool hasEnded = false;
};

} // namespace

static Console &console() {
  static Console one;
  return one;
}

Console::~Console() {
  {
    std::scoped_lock lock(mutex);
    hasEnded = true;
  }
  ending.notify_one();
  if (ticker.joinable())
    ticker.join();
}

void Console::erase() {
  if (std::exchange(isDrawn, false))
    os << "\r\x1b[K";
}

void Console::print(StringRef text) {
  std::scoped_lock lock(mutex);
  erase();
  os << text;
}

void Console::setActivity(std::string what) {
  std::scoped_lock lock(mutex);
  activity = std::move(what);
  if (activity.empty())
    erase();
  else if (!ticker.joinable())
    ticker = std::thread([this] { tick(); });
}

static size_t terminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col
             ? size.ws_col
             : 80;
}

void Console::tick() {
  using namespace std::chrono_literals;
  std::unique_lock lock(mutex);
  for (Clock::time_point due = start + 1s;
       !ending.wait_until(lock, due, [this] { return hasEnded; });
       due = Clock::now() + 200ms) {
    if (activity.empty())
      continue;
    std::string line = fmt::format("[{} s] {}", (Clock::now() - start) / 1s,
                                   printable(activity));
    // A line that wraps could not be erased.
    os << "\r" + line.substr(0, terminalWidth() - 1) + "\x1b[K";
    isDrawn = true;
  }
}

void tool::setQuiet(bool quiet) { console().quiet = quiet; }

bool tool::isQuiet() { return console().quiet; }

static bool takesEscapes(const raw_ostream &os) {
  StringRef terminal = std::getenv("TERM");
  return os.is_displayed() && !terminal.empty() && terminal != "dumb";
}

Palette tool::paletteFor(const raw_ostream &os) {
  return Palette(takesEscapes(os) &&
                 StringRef(std::getenv("NO_COLOR")).empty());
}

bool tool::flushOutput() {
  llvm::outs().flush();
  return !llvm::outs().has_error();
}

static void printMessage(Tone tone, StringRef severity, StringRef message) {
  std::string text =
      "espalier: " + paletteFor(llvm::errs())(tone, severity) + ": ";
  for (char c : message)
    text += c == '\n' ? "\n  " : StringRef(&c, 1);
  console().print(text + "\n");
}

void tool::printError(StringRef message) {
  printMessage(Tone::Bad, "error", message);
}

void tool::printWarning(StringRef message) {
  printMessage(Tone::Notice, "warning", message);
}

void tool::printNote(StringRef message) {
  printMessage(Tone::Strong, "note", message);
}

void tool::printHint(StringRef message) {
  if (!isQuiet())
    printNote(message);
}

bool Activity::isShown() { return !isQuiet() && takesEscapes(llvm::errs()); }

void Activity::update(const Twine &what) {
  if (isShown())
    console().setActivity(what.str());
}
