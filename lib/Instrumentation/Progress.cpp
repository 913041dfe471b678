#include "espalier/Instrumentation/Progress.h"

using namespace espalier;

Error ProgressCallback::poll(const Progress &progress) {
  callback(progress);
  return Error::success();
}

Error Cancellation::poll(const Progress &progress) {
  if (!cancelled)
    return Error::success();
  return makeError("cancelled at " + describe(progress.pass));
}
