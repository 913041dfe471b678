#include "Support/Files.h"

#include "Support/Format.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

using namespace espalier;

Error espalier::cannotWrite(StringRef path, std::error_code cause) {
  if (!cause)
    return Error::success();
  return formatError("cannot write {}: {}", quote(path), cause.message());
}

std::string espalier::joinPath(StringRef folder, StringRef name) {
  llvm::SmallString<256> path = folder;
  llvm::sys::path::append(path, name);
  return std::string(path);
}

bool espalier::entryExists(StringRef path) {
  llvm::sys::fs::file_status status;
  return !llvm::sys::fs::status(path, status, /*follow=*/false);
}

std::string espalier::resolveLinks(StringRef path) {
  using Path = std::filesystem::path;
  constexpr unsigned mostLinks = 40;
  std::error_code cause;
  Path whole = absolute(Path(path.empty() ? "." : path.str()), cause);
  for (unsigned links = 0; links < mostLinks && !cause; ++links) {
    Path resolved = weakly_canonical(whole, cause);
    // Any link that is left dangles, and nothing after it exists.
    whole.clear();
    bool dangles = false;
    for (const Path &part : resolved) {
      std::error_code isNoLink;
      Path target = dangles ? Path() : read_symlink(whole / part, isNoLink);
      dangles |= !target.empty();
      whole /= target.empty() ? part : target;
    }
    if (!dangles && !cause)
      return (whole.has_filename() ? whole : whole.parent_path()).string();
  }
  return path.str();
}

std::string espalier::temporaryBeside(StringRef path) {
  // Only the last part is a pattern, as the folder may contain '%'.
  llvm::SmallString<32> name;
  llvm::sys::fs::createUniquePath(".espalier-%%%%%%%%%%%%%%%%.tmp", name,
                                  /*MakeAbsolute=*/false);
  return joinPath(llvm::sys::path::parent_path(path), name);
}

bool espalier::isTemporary(StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  return name.consume_front(".espalier-") && name.consume_back(".tmp");
}

void espalier::syncFolder(StringRef folder) {
  int descriptor = open(folder.str().c_str(), O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  fsync(descriptor);
  close(descriptor);
}
