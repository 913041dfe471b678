#include "Formats/FolderSwap.h"

#include "Support/Compat.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <cstdio>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;

namespace {

/// What a folder holds, at any depth. Each name is what follows the folder's
/// own path, and a folder comes before its contents.
struct FolderListing {
  std::vector<std::string> folders = {""};
  std::vector<std::string> files;
};

} // namespace

static std::optional<FolderListing> listFolder(const std::string &folder) {
  FolderListing listing;
  std::error_code cause;
  for (fs::recursive_directory_iterator
           entry(folder, cause, /*follow_symlinks=*/false),
       end;
       entry != end && !cause; entry.increment(cause))
    (entry->type() == fs::file_type::directory_file ? listing.folders
                                                    : listing.files)
        .push_back(entry->path().substr(folder.size()));
  return cause ? std::nullopt : std::optional(listing);
}

static bool makeFolderLike(const std::string &path, const std::string &model) {
  struct stat status{};
  return stat(model.c_str(), &status) == 0 &&
         mkdir(path.c_str(), S_IRWXU) == 0 &&
         chown(path.c_str(), status.st_uid, status.st_gid) == 0 &&
         chmod(path.c_str(), status.st_mode) == 0;
}

bool espalier::swapFolder(const std::string &folder,
                          const FolderChanges &changes, bool sync) {
  // The shell that started this process would be left in a deleted folder.
  if (startsWith(resolveLinks(".") + "/", folder + "/"))
    return false;
  std::optional<FolderListing> listing = listFolder(folder);
  if (!listing)
    return false;

  // In the end `twin` is the one of the two that is not wanted. Only what is
  // known goes, so a file that someone has added meanwhile is not lost.
  std::string twin = temporaryBeside(folder);
  auto removeTwin = llvm::make_scope_exit([&] {
    for (const std::string &name : listing->files)
      unlink((twin + name).c_str());
    for (const auto &[path, replacement] : changes)
      unlink((twin + path.substr(folder.size())).c_str());
    for (const std::string &name : llvm::reverse(listing->folders))
      rmdir((twin + name).c_str());
  });

  for (const std::string &name : listing->folders)
    if (!makeFolderLike(twin + name, folder + name))
      return false;
  FolderChanges contents = changes;
  for (const std::string &name : listing->files)
    if (!isTemporary(name))
      contents.try_emplace(folder + name, folder + name);
  for (const auto &[path, file] : contents)
    if (!file.empty() &&
        link(file.c_str(), (twin + path.substr(folder.size())).c_str()) != 0)
      return false;
  if (sync)
    for (const std::string &name : listing->folders)
      syncFolder(twin + name);
  if (renameat2(AT_FDCWD, twin.c_str(), AT_FDCWD, folder.c_str(),
                RENAME_EXCHANGE) != 0)
    return false;
  if (sync)
    syncFolder(folder + "/..");
  return true;
}
