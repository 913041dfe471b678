/// \file
/// Errors and warnings. The library never prints or exits: it returns errors
/// and hands warnings to the host.

#ifndef ESPALIER_SUPPORT_DIAGNOSTICS_H
#define ESPALIER_SUPPORT_DIAGNOSTICS_H

#include "espalier/Support/LLVM.h"

#include "llvm/Support/Error.h"

#include <functional>
#include <string>

namespace espalier {

/// Receives each warning. An empty handler discards them.
using WarningHandler = std::function<void(StringRef message)>;

Error makeError(const Twine &message);

/// Puts "context: " before the message of `error`. Success passes through.
Error addContext(Error error, const Twine &context);

/// `text` in single quotes, with control characters escaped.
std::string quote(StringRef text);

/// Lists `items` as "a, b, c and 7 more", showing at most `limit` of them.
std::string listSome(ArrayRef<std::string> items, size_t limit = 8);

/// Points at `offset` in `text`: that line, and a caret beneath it.
std::string showCaret(StringRef text, size_t offset);

/// Finds what the user may have meant by a name that does not exist.
class NearestName {
public:
  explicit NearestName(StringRef typo);

  void consider(StringRef candidate);

  /// "; did you mean 'x'?", or nothing if no candidate came close.
  std::string suggestion() const;

private:
  std::string typo;
  std::string best;
  unsigned bestDistance;
};

} // namespace espalier

#endif // ESPALIER_SUPPORT_DIAGNOSTICS_H
