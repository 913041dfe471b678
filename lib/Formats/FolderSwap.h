/// \file
/// Changes many files of a folder in one step.

#ifndef ESPALIER_LIB_FORMATS_FOLDERSWAP_H
#define ESPALIER_LIB_FORMATS_FOLDERSWAP_H

#include "espalier/Support/LLVM.h"

#include <map>
#include <string>

namespace espalier {

/// For the path of each file that changes, that of the file to take its place,
/// or an empty one if it is to go.
using FolderChanges = std::map<std::string, std::string>;

/// Builds a twin of `folder` from hard links, with the changes made, exchanges
/// the two, and removes the old one. All paths are real ones within `folder`,
/// and the folders that they name exist. With `sync`, the twin is on the disk
/// before the exchange.
///
/// Returns false, with nothing changed, if that cannot be done: the file system
/// cannot link or exchange, the folder is a mount point or holds the working
/// directory, or its parent cannot be written.
bool swapFolder(const std::string &folder, const FolderChanges &changes,
                bool sync);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_FOLDERSWAP_H
