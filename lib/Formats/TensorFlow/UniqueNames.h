/// \file
/// Keys for the entries of a signature.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_UNIQUENAMES_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_UNIQUENAMES_H

#include "Support/Format.h"

#include "llvm/ADT/StringSet.h"

namespace espalier::tensorflow {

/// Hands out names, each once.
class UniqueNames {
public:
  std::string claim(StringRef hint) {
    std::string name = hint.str();
    while (!taken.insert(name).second)
      name = formatText("{}_{}", hint, ++suffix);
    return name;
  }

private:
  llvm::StringSet<> taken;
  unsigned suffix = 0;
};

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_UNIQUENAMES_H
