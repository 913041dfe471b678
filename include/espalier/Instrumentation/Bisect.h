/// \file
/// Stops after a number of rewrites, to find the one at fault.

#ifndef ESPALIER_INSTRUMENTATION_BISECT_H
#define ESPALIER_INSTRUMENTATION_BISECT_H

#include "espalier/Pass/Instrumentation.h"

namespace espalier {

/// Allows the first `limit` rewrites that change the model, and no more. They
/// come in the same order in every run.
class Bisect final : public Instrumentation {
public:
  explicit Bisect(uint64_t limit) : limit(limit) {}

  uint64_t numRewrites() const { return count; }

  /// Says how many rewrites were made, and which was the last.
  std::string summary() const;

  bool watchesRewrites() const override { return true; }
  bool allowRewrite(const Pass &) override { return count < limit; }
  void afterRewrite(const RewriteRecord &rewrite) override;

private:
  uint64_t limit;
  uint64_t count = 0;
  std::string last;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_BISECT_H
