/// \file
/// Bridges the differences between LLVM 14 and later versions. For prefixes
/// and suffixes, use startsWith and endsWith from here.

#ifndef ESPALIER_LIB_SUPPORT_COMPAT_H
#define ESPALIER_LIB_SUPPORT_COMPAT_H

#include "espalier/Support/LLVM.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/xxhash.h"

namespace llvm {
#if LLVM_VERSION_MAJOR >= 19
class StdThreadPool;
#else
class ThreadPool;
#endif
} // namespace llvm

namespace espalier {

#if LLVM_VERSION_MAJOR >= 19
using ThreadPool = llvm::StdThreadPool;
#else
using llvm::ThreadPool;
#endif

inline bool startsWith(StringRef text, StringRef prefix) {
  return text.consume_front(prefix);
}

inline bool endsWith(StringRef text, StringRef suffix) {
  return text.consume_back(suffix);
}

inline uint64_t xxHash(StringRef bytes) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::xxh3_64bits(bytes);
#else
  return llvm::xxHash64(bytes);
#endif
}

} // namespace espalier

#endif // ESPALIER_LIB_SUPPORT_COMPAT_H
