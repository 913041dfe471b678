#include "Signals.h"

#include <atomic>
#include <csignal>
#include <string_view>
#include <tuple>

#include <unistd.h>

using namespace espalier::tool;

static std::atomic<int> pendingInterrupt = 0;
static std::atomic<int> failureStatus = 0;

static void noteInterrupt(int number) { pendingInterrupt = number; }

/// One that the caller ignores, as nohup does, stays ignored.
static void handleInterrupts(void (*handler)(int)) {
  for (int number : {SIGHUP, SIGINT, SIGTERM})
    if (std::signal(number, handler) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

static void reportLostPage(int number, siginfo_t *info, void *) {
  if (info->si_code != BUS_ADRERR) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  constexpr std::string_view message =
      "espalier: error: a file was cut short, or its disk failed, while it was "
      "being read\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(failureStatus);
}

void espalier::tool::turnSignalsIntoErrors(int failure) {
  failureStatus = failure;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction action{};
  action.sa_sigaction = reportLostPage;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

InterruptDelay::InterruptDelay() { handleInterrupts(noteInterrupt); }

InterruptDelay::~InterruptDelay() {
  handleInterrupts(SIG_DFL);
  if (isPending())
    std::raise(pendingInterrupt);
}

bool InterruptDelay::isPending() { return pendingInterrupt != 0; }
