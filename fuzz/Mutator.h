/// \file
/// Changes to an input that keep its syntax. Most changes of bytes stop at the
/// parser; these reach the passes.

#ifndef ESPALIER_FUZZ_MUTATOR_H
#define ESPALIER_FUZZ_MUTATOR_H

#include "espalier/Support/LLVM.h"

#include <random>
#include <string>

namespace espalier::fuzz {

class Mutator {
public:
  explicit Mutator(unsigned seed) : random(seed) {}

  /// Replaces a number or a word, or drops or repeats an item of a list.
  std::string mutateText(StringRef text);

  /// Changes, drops or repeats a field at any depth, and mends the lengths
  /// around it.
  std::string mutateMessage(StringRef message);

  /// One of libFuzzer's own changes.
  std::string mutateBytes(StringRef bytes);

  bool oneIn(size_t count) { return below(count) == 0; }

private:
  size_t below(size_t count) { return random() % count; }
  template <typename Range>
  auto anyOf(const Range &range) {
    return range[below(std::size(range))];
  }
  int64_t awkwardNumber();
  std::string mutatePayload(StringRef payload);

  std::minstd_rand random;
};

} // namespace espalier::fuzz

#endif // ESPALIER_FUZZ_MUTATOR_H
