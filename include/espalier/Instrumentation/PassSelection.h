/// \file
/// Choosing passes of a pipeline by name, and leaving them out.

#ifndef ESPALIER_INSTRUMENTATION_PASSSELECTION_H
#define ESPALIER_INSTRUMENTATION_PASSSELECTION_H

#include "espalier/Pass/Instrumentation.h"

#include <set>

namespace espalier {

class PassRegistry;

/// Only for asking whether a pass is in it.
using PassSet = std::set<const Pass *>;

/// The passes of `pipeline` that `names` stand for. Each is the name or alias
/// of a pass, the name of a pipeline, or "all". A name that stands for none is
/// an error, which suggests the nearest.
Expected<PassSet> selectPasses(const PassManager &pipeline,
                               const PassRegistry &registry,
                               ArrayRef<std::string> names);

/// Leaves passes out of a run.
class SkipPasses final : public Instrumentation {
public:
  /// Skips what `name` stands for, as in selectPasses. It may also be the name
  /// of a rule, which is then added to the option `skip` of each pass with it.
  Error add(PassManager &pipeline, const PassRegistry &registry,
            StringRef name);

  bool shouldRun(const Pass &pass) override { return !skipped.contains(&pass); }

private:
  PassSet skipped;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_PASSSELECTION_H
