#include "Formats/ModelSource.h"

#include "Formats/FormatInfo.h"
#include "Formats/MappedFile.h"
#include "Support/Compat.h"
#include "Support/Files.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

struct ModelSource::File {
  File() = default;
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() { close(); }

  void close() {
    if (descriptor >= 0)
      ::close(std::exchange(descriptor, -1));
  }

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::string name;
  /// When it was mapped.
  fs::file_status status;
  int descriptor = -1;
  bool mapped = false;
};

ModelSource::ModelSource() = default;
ModelSource::~ModelSource() = default;

static Error cannotRead(StringRef name, std::error_code cause) {
  return formatError("cannot read {}: {}", quote(name), cause.message());
}

static std::string normalized(StringRef relativePath) {
  llvm::SmallString<128> clean = relativePath;
  path::remove_dots(clean, /*remove_dot_dot=*/true);
  return std::string(clean);
}

StringRef ModelSource::add(std::unique_ptr<File> file) {
  StringRef bytes = file->buffer->getBuffer();
  size += bytes.size();
  files.emplace(bytes.data(), std::move(file));
  return bytes;
}

Expected<StringRef> ModelSource::map(StringRef name) {
  auto file = std::make_unique<File>();
  file->name = name.str();
  fs::file_status &status = file->status;
  if (std::error_code cause = fs::openFileForRead(name, file->descriptor))
    return cannotRead(name, cause);
  if (std::error_code cause = fs::status(file->descriptor, status))
    return cannotRead(name, cause);
  constexpr uint64_t smallFile = 16 << 10;
  file->mapped = fs::is_regular_file(status) && status.getSize() >= smallFile;
  auto buffer = file->mapped ? mapFile(file->descriptor, status.getSize())
                             : llvm::MemoryBuffer::getOpenFile(
                                   file->descriptor, name, uint64_t(-1),
                                   /*RequiresNullTerminator=*/false);
  if (!buffer)
    return cannotRead(name, buffer.getError());
  file->buffer = std::move(*buffer);

  // An open file can be copied by the kernel, but descriptors are scarce.
  constexpr unsigned mostOpen = 256;
  if (file->mapped && numOpen < mostOpen)
    ++numOpen;
  else
    file->close();
  return add(std::move(file));
}

Expected<std::shared_ptr<ModelSource>> ModelSource::open(StringRef name) {
  auto source = std::make_shared<ModelSource>();
  Expected<StringRef> bytes = source->map(name);
  if (!bytes)
    return bytes.takeError();
  source->mainContents = *bytes;
  source->realMainPath = resolveLinks(name);
  source->realPaths.insert(source->realMainPath);
  source->mainFileName = path::filename(name).str();
  source->byPath[source->mainFileName] = *bytes;

  llvm::SmallString<256> folder;
  StringRef parent = path::parent_path(name);
  if (std::error_code cause =
          fs::real_path(parent.empty() ? "." : parent, folder))
    return cannotRead(parent, cause);
  source->folder = std::string(folder);
  return source;
}

Expected<std::shared_ptr<ModelSource>>
ModelSource::adopt(ModelBuffers buffers) {
  if (buffers.empty() || llvm::is_contained(buffers, nullptr))
    return makeError("a buffer of the model is missing");
  auto source = std::make_shared<ModelSource>();
  source->mainFileName = normalized(buffers.front()->getBufferIdentifier());
  source->mainContents = buffers.front()->getBuffer();
  for (std::unique_ptr<llvm::MemoryBuffer> &buffer : buffers) {
    std::string name = normalized(buffer->getBufferIdentifier());
    auto file = std::make_unique<File>();
    file->buffer = std::move(buffer);
    if (!source->byPath.try_emplace(name, source->add(std::move(file))).second)
      return makeError("two buffers are called " + quote(name));
  }
  return source;
}

Expected<StringRef> ModelSource::read(StringRef relativePath) {
  Expected<StringRef> bytes = find(relativePath);
  if (bytes && isLfsPointer(*bytes))
    return formatError("{} is {}", quote(relativePath), lfsPointerDescription);
  return bytes;
}

Expected<StringRef> ModelSource::find(StringRef relativePath) {
  auto escapes = [&] {
    return formatError("the path {} leaves the model's folder",
                       quote(relativePath));
  };
  std::string name = normalized(relativePath);
  if (path::is_absolute(name) || name == ".." || startsWith(name, "../"))
    return escapes();
  if (auto known = byPath.find(name); known != byPath.end())
    return known->second;
  if (folder.empty() || relativePath.contains('\0'))
    return cannotRead(relativePath, std::make_error_code(
                                        std::errc::no_such_file_or_directory));

  llvm::SmallString<256> real;
  if (std::error_code cause = fs::real_path(folder + "/" + name, real))
    return cannotRead(relativePath, cause);
  if (!startsWith(real, folder == "/" ? folder : folder + "/"))
    return escapes();
  if (!fs::is_regular_file(real))
    return formatError("{} is not a regular file", quote(relativePath));
  realPaths.emplace(real.str());
  Expected<StringRef> bytes = map(real);
  if (bytes)
    byPath[name] = *bytes;
  return bytes;
}

Expected<std::vector<std::string>> ModelSource::list() const {
  std::vector<std::string> names;
  if (folder.empty()) {
    for (const auto &entry : byPath)
      names.push_back(entry.getKey().str());
  } else {
    std::error_code cause;
    for (fs::recursive_directory_iterator
             entry(folder, cause, /*follow_symlinks=*/false),
         end;
         entry != end && !cause; entry.increment(cause))
      if (entry->type() != fs::file_type::directory_file)
        names.push_back(StringRef(entry->path())
                            .drop_front(folder.size())
                            .ltrim('/')
                            .str());
    if (cause)
      return cannotRead(folder, cause);
  }
  llvm::sort(names);
  return names;
}

StringRef ModelSource::keep(std::string bytes) {
  return *produced.emplace_back(
      std::make_unique<std::string>(std::move(bytes)));
}

Error ModelSource::checkUnchanged() const {
  for (const auto &[address, file] : files) {
    fs::file_status now;
    if (file->descriptor >= 0 && !fs::status(file->descriptor, now) &&
        (now.getSize() != file->status.getSize() ||
         now.getLastModificationTime() !=
             file->status.getLastModificationTime()))
      return formatError("{} has been changed since the model was loaded",
                         quote(file->name));
  }
  return Error::success();
}

std::optional<ModelSource::Place> ModelSource::locate(StringRef bytes) const {
  auto after = files.upper_bound(bytes.data());
  if (after == files.begin())
    return std::nullopt;
  const File &file = *std::prev(after)->second;
  if (!file.mapped || std::greater()(bytes.end(), file.buffer->getBufferEnd()))
    return std::nullopt;
  return Place{file.descriptor,
               uint64_t(bytes.data() - file.buffer->getBufferStart()),
               file.status.getUniqueID()};
}
