/// \file
/// The LLVM vocabulary types, under the names that Espalier uses for them.

#ifndef ESPALIER_SUPPORT_LLVM_H
#define ESPALIER_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class Error;
template <typename T>
class Expected;
class raw_ostream;
} // namespace llvm

namespace espalier {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::function_ref;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;
using llvm::Twine;

} // namespace espalier

#endif // ESPALIER_SUPPORT_LLVM_H
