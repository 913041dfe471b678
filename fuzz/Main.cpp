/// \file
/// libFuzzer's entry points. ESPALIER_FUZZ_TARGET names the target.

#include "Mutator.h"
#include "Targets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace espalier;
using namespace espalier::fuzz;

static const Target &findTarget() {
  const char *name = std::getenv("ESPALIER_FUZZ_TARGET");
  for (const Target &target : allTargets())
    if (name && target.name == name)
      return target;
  llvm::errs() << "ESPALIER_FUZZ_TARGET must be one of:";
  for (const Target &target : allTargets())
    llvm::errs() << ' ' << target.name;
  llvm::errs() << '\n';
  std::_Exit(2);
}

static const Target &chosenTarget() {
  static const Target &target = findTarget();
  return target;
}

static std::string mutate(StringRef input, unsigned seed) {
  Mutator mutator(seed);
  if (mutator.oneIn(4))
    return mutator.mutateBytes(input);
  StringRef main = input.substr(0, input.find(fileMarker));
  return (chosenTarget().encoding == Encoding::Text
              ? mutator.mutateText(main)
              : mutator.mutateMessage(main)) +
         input.drop_front(main.size()).str();
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

/// An LLVM built without ASan does not unpoison what it takes from its arenas.
const char *__asan_default_options() { return "allow_user_poisoning=0"; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (Expected<Outcome> outcome =
          chosenTarget().run(llvm::toStringRef(ArrayRef<uint8_t>(data, size)));
      !outcome) {
    llvm::errs() << "finding: " << llvm::toString(outcome.takeError()) << '\n';
    std::abort();
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize,
                               unsigned seed) {
  return mutate(llvm::toStringRef(ArrayRef<uint8_t>(data, size)), seed)
      .copy(reinterpret_cast<char *>(data), maxSize);
}
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
