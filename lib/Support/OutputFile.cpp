#include "espalier/Support/OutputFile.h"

#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;

static std::error_code lastError() { return {errno, std::generic_category()}; }

Error OutputFile::failure(std::error_code cause) const {
  if (!cause)
    return Error::success();
  return formatError("cannot write {}: {}", quote(path), cause.message());
}

Expected<std::unique_ptr<OutputFile>> OutputFile::create(StringRef path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  if (Error error = file->open())
    return error;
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

Error OutputFile::open() {
  fs::file_status existing;
  bool exists = !fs::status(path, existing);
  if (exists && !fs::is_regular_file(existing))
    return failure(fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting));
  if (exists && !fs::can_write(path))
    return failure(std::make_error_code(std::errc::permission_denied));
  if (path.empty() || llvm::sys::path::filename(path) == ".")
    return makeError("cannot write " + quote(path) + ": it names no file");

  llvm::SmallString<256> name;
  if (exists && !fs::real_path(path, name))
    target = std::string(name);
  StringRef folder = llvm::sys::path::parent_path(target);
  if (std::error_code cause = createFolders(folder))
    return failure(cause);

  // Only the last part is a pattern, as the folder may contain '%'.
  for (;;) {
    llvm::SmallString<32> leaf;
    fs::createUniquePath(".espalier-%%%%%%%%.tmp", leaf, false);
    name = folder;
    llvm::sys::path::append(name, leaf);
    std::error_code cause =
        fs::openFileForWrite(name, descriptor, fs::CD_CreateNew);
    if (!cause)
      break;
    if (cause != std::errc::file_exists)
      return failure(cause);
  }
  temporary = std::string(name);
  return exists
             ? failure(fs::setPermissions(descriptor, existing.permissions()))
             : Error::success();
}

OutputFile::~OutputFile() {
  if (descriptor >= 0)
    ::close(descriptor);
  if (!temporary.empty())
    unlink(temporary.c_str());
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
      return failure(lastError());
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
  if (sync && !temporary.empty() && fsync(descriptor) != 0)
    return failure(lastError());
  if (::close(std::exchange(descriptor, -1)) != 0)
    return failure(lastError());
  return Error::success();
}

Error OutputFile::commit() {
  if (Error error = close())
    return error;
  if (!temporary.empty())
    if (Error error = failure(fs::rename(temporary, target)))
      return error;
  temporary.clear();
  createdFolders.clear();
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
