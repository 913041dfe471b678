/// \file
/// Shows what passes have counted.

#ifndef ESPALIER_INSTRUMENTATION_STATISTICS_H
#define ESPALIER_INSTRUMENTATION_STATISTICS_H

#include "espalier/Support/LLVM.h"

namespace espalier {

class PassManager;

/// A table of the statistics that are not zero, summed by the name of the pass.
void printStatistics(const PassManager &pipeline, raw_ostream &os);

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_STATISTICS_H
