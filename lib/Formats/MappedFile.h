/// \file
/// A mapping of a file in which the parts that are not read cost no memory.

#ifndef ESPALIER_LIB_FORMATS_MAPPEDFILE_H
#define ESPALIER_LIB_FORMATS_MAPPEDFILE_H

#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/MemoryBuffer.h"

namespace espalier {

/// Maps the first `size` bytes of a regular file, read-only. The descriptor may
/// be closed afterwards.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> mapFile(int descriptor,
                                                           size_t size);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_MAPPEDFILE_H
