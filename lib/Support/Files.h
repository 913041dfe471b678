/// \file
/// What writing files safely needs beyond LLVM's FileSystem.h.

#ifndef ESPALIER_LIB_SUPPORT_FILES_H
#define ESPALIER_LIB_SUPPORT_FILES_H

#include "espalier/Support/Diagnostics.h"

#include <cerrno>
#include <system_error>

namespace espalier {

/// The outcome of a system call that returns -1 for failure.
inline std::error_code outcomeOf(int64_t result) {
  return {result < 0 ? errno : 0, std::generic_category()};
}

/// Success, unless there is a `cause`.
Error cannotWrite(StringRef path, std::error_code cause);

std::string joinPath(StringRef folder, StringRef name);

/// Unlike fs::exists, true of a link that dangles.
bool entryExists(StringRef path);

/// The absolute path with all links followed, those that dangle too. It need
/// not exist. What cannot be resolved, such as a loop of links, stays as it is.
std::string resolveLinks(StringRef path);

/// A random hidden name in the same folder as `path`.
std::string temporaryBeside(StringRef path);
bool isTemporary(StringRef path);

/// Waits until the folder's entries are on the disk, where it can be opened and
/// the file system can tell.
void syncFolder(StringRef folder);

} // namespace espalier

#endif // ESPALIER_LIB_SUPPORT_FILES_H
