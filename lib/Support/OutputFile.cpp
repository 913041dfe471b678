#include "espalier/Support/OutputFile.h"

#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;

/// The only way to give a nameless file a name leads through here.
static constexpr llvm::StringLiteral openFiles = "/proc/self/fd/";

Expected<std::unique_ptr<OutputFile>> OutputFile::create(StringRef path) {
  if (path.empty() || llvm::sys::path::filename(path) == ".")
    return makeError("cannot write " + quote(path) + ": it names no file");
  std::unique_ptr<OutputFile> file(new OutputFile(path, resolveLinks(path)));
  fs::file_status existing;
  std::error_code cause = fs::status(path, existing);
  if (!cause && !fs::is_regular_file(existing))
    cause = fs::openFileForWrite(path, file->descriptor, fs::CD_OpenExisting);
  else if (!cause || cause == std::errc::no_such_file_or_directory)
    cause = file->open(file->target);
  if (cause)
    return cannotWrite(path, cause);
  return file;
}

Expected<std::unique_ptr<OutputFile>> OutputFile::createPart(StringRef path,
                                                             StringRef main) {
  std::unique_ptr<OutputFile> file(new OutputFile(
      path, joinPath(resolveLinks(llvm::sys::path::parent_path(path)),
                     llvm::sys::path::filename(path))));
  fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
  if (type == fs::file_type::directory_file)
    return cannotWrite(path, std::make_error_code(std::errc::is_a_directory));
  if (std::error_code cause =
          file->open((type == fs::file_type::regular_file ? path : main).str()))
    return cannotWrite(path, cause);
  return file;
}

std::error_code OutputFile::createFolders(StringRef folder) {
  SmallVector<StringRef> missing;
  for (; !folder.empty() && !fs::exists(folder);
       folder = llvm::sys::path::parent_path(folder))
    missing.push_back(folder);
  for (StringRef one : llvm::reverse(missing)) {
    if (std::error_code cause = fs::create_directory(
            one, /*IgnoreExisting=*/true, fs::perms::all_all))
      return cause;
    createdFolders.push_back(one.str());
  }
  return {};
}

std::error_code OutputFile::open(const std::string &model) {
  struct stat existing{};
  bool exists = stat(model.c_str(), &existing) == 0;
  if (exists && !fs::can_write(model))
    return std::make_error_code(std::errc::permission_denied);
  std::string folder = llvm::sys::path::parent_path(target).str();
  if (std::error_code cause = createFolders(folder))
    return cause;

  constexpr int flags = O_WRONLY | O_CLOEXEC;
  mode_t mode = exists ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  if (fs::exists(openFiles))
    descriptor = ::open(folder.c_str(), flags | O_TMPFILE, mode);
  isNameless = descriptor >= 0;
  if (!isNameless) {
    std::string name = temporaryBeside(target);
    descriptor = ::open(name.c_str(), flags | O_CREAT | O_EXCL, mode);
    if (descriptor < 0)
      return outcomeOf(descriptor);
    temporary = std::move(name);
  }
  if (!exists)
    return {};
  if (fchown(descriptor, existing.st_uid, existing.st_gid) != 0)
    std::ignore = fchown(descriptor, uid_t(-1), existing.st_gid);
  return outcomeOf(fchmod(descriptor, existing.st_mode));
}

OutputFile::~OutputFile() {
  if (descriptor >= 0)
    ::close(descriptor);
  if (!temporary.empty())
    unlink(temporary.c_str());
  // Those that hold something stay.
  for (const std::string &folder : llvm::reverse(createdFolders))
    rmdir(folder.c_str());
}

void OutputFile::reserve(uint64_t size) {
  fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, off_t(size));
}

Error OutputFile::write(StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t written = llvm::sys::RetryAfterSignal(-1, ::write, descriptor,
                                                  bytes.data(), bytes.size());
    if (written < 0)
      return cannotWrite(path, outcomeOf(written));
    bytes = bytes.drop_front(size_t(written));
  }
  return Error::success();
}

uint64_t OutputFile::copyFrom(int source, uint64_t offset, uint64_t size) {
  auto position = off_t(offset);
  uint64_t left = size;
  while (left > 0) {
    ssize_t copied =
        copy_file_range(source, &position, descriptor, nullptr, left, 0);
    if (copied <= 0)
      break;
    left -= uint64_t(copied);
  }
  return size - left;
}

Error OutputFile::close(bool sync) {
  if (descriptor < 0)
    return Error::success();
  if (sync && (isNameless || !temporary.empty()))
    if (Error error = cannotWrite(path, outcomeOf(fsync(descriptor))))
      return error;
  if (isNameless) {
    std::string name = temporaryBeside(target);
    if (Error error = cannotWrite(
            path, outcomeOf(linkat(
                      AT_FDCWD, (openFiles + Twine(descriptor)).str().c_str(),
                      AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW))))
      return error;
    temporary = std::move(name);
  }
  return cannotWrite(path, outcomeOf(::close(std::exchange(descriptor, -1))));
}

Error OutputFile::commit() {
  if (Error error = close())
    return error;
  if (!temporary.empty())
    if (Error error = cannotWrite(path, fs::rename(temporary, target)))
      return error;
  temporary.clear();
  return Error::success();
}

Error espalier::writeFile(StringRef path, StringRef bytes) {
  Expected<std::unique_ptr<OutputFile>> file = OutputFile::create(path);
  if (!file)
    return file.takeError();
  if (Error error = (*file)->write(bytes))
    return error;
  return (*file)->commit();
}
