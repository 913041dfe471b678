/// \file
/// Counters that a pass keeps about its work.

#ifndef ESPALIER_PASS_STATISTIC_H
#define ESPALIER_PASS_STATISTIC_H

#include "espalier/Support/LLVM.h"

#include <atomic>

namespace espalier {

class Pass;

/// A member of a pass. It counts over all runs, and from any thread.
///
/// \code
///   Statistic fused{*this, "fused", "Pairs fused into one node"};
/// \endcode
class Statistic {
public:
  /// The strings must outlive the pass.
  Statistic(Pass &owner, StringRef name, StringRef description);

  StringRef name() const { return statisticName; }
  StringRef description() const { return help; }
  uint64_t value() const { return count.load(std::memory_order_relaxed); }

  Statistic &operator+=(uint64_t amount) {
    count.fetch_add(amount, std::memory_order_relaxed);
    return *this;
  }
  Statistic &operator++() { return *this += 1; }

private:
  StringRef statisticName;
  StringRef help;
  std::atomic<uint64_t> count = 0;
};

} // namespace espalier

#endif // ESPALIER_PASS_STATISTIC_H
