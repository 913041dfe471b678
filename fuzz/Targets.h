/// \file
/// What the fuzzer does with an input, described in docs/fuzzing.md. The unit
/// tests do the same with each file in fuzz/inputs.

#ifndef ESPALIER_FUZZ_TARGETS_H
#define ESPALIER_FUZZ_TARGETS_H

#include "espalier/Support/Diagnostics.h"

namespace espalier::fuzz {

/// Within an input, this and a line with a path start another file of the
/// model.
inline constexpr llvm::StringLiteral fileMarker = "\n#file ";

enum class Encoding : uint8_t { Text, Protobuf };

/// How far an input got. Neither is a finding.
enum class Outcome : uint8_t { Refused, Accepted };

struct Target {
  /// Also that of its folder in fuzz/inputs.
  StringRef name;
  Encoding encoding;
  /// Fails only if the library breaks a promise.
  Expected<Outcome> (*run)(StringRef input);
};

ArrayRef<Target> allTargets();

} // namespace espalier::fuzz

#endif // ESPALIER_FUZZ_TARGETS_H
