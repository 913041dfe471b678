/// \file
/// What the tool does about signals. The libraries leave them alone.

#ifndef ESPALIER_TOOLS_SIGNALS_H
#define ESPALIER_TOOLS_SIGNALS_H

namespace espalier::tool {

/// Turns a closed pipe, a file size limit and a mapped file that has shrunk
/// into errors. The last ends the process with the status `failure`.
void turnSignalsIntoErrors(int failure);

/// While one lives, SIGINT, SIGTERM and SIGHUP are only noted, so that the work
/// can stop and clean up. Its destructor lets the signal take effect.
class InterruptDelay {
public:
  InterruptDelay();
  InterruptDelay(const InterruptDelay &) = delete;
  InterruptDelay &operator=(const InterruptDelay &) = delete;
  ~InterruptDelay();

  static bool isPending();
};

} // namespace espalier::tool

#endif // ESPALIER_TOOLS_SIGNALS_H
