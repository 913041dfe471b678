#include "Formats/ModelOutput.h"

#include "Formats/ModelSource.h"
#include "Support/Format.h"

#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>

using namespace espalier;

namespace {

/// Writes a rope: small ranges through a buffer, large ones from file to file.
class RopeWriter {
public:
  RopeWriter(OutputFile &file, const ModelSource *source)
      : file(file), source(source) {}

  Error write(const Rope &rope);

private:
  static constexpr size_t bufferSize = 256 << 10;
  static constexpr size_t largeRange = 32 << 10;

  Error flush();
  Error writeLarge(StringRef range);

  OutputFile &file;
  const ModelSource *source;
  std::string buffer;
};

} // namespace

Error RopeWriter::flush() {
  Error error = file.write(buffer);
  buffer.clear();
  return error;
}

/// Lets go of the pages of a mapped file that were touched, so that copying
/// weights does not count as using memory. They come back if read again.
static void releasePages(StringRef range) {
  llvm::Align page(llvm::sys::Process::getPageSizeEstimate());
  size_t skip = llvm::offsetToAlignedAddr(range.data(), page);
  if (range.size() > skip)
    madvise(const_cast<char *>(range.data()) + skip,
            llvm::alignDown(range.size() - skip, page.value()), MADV_DONTNEED);
}

Error RopeWriter::writeLarge(StringRef range) {
  std::optional<ModelSource::Place> place =
      source ? source->locate(range) : std::nullopt;
  if (!place)
    return file.write(range);
  if (place->descriptor >= 0)
    range = range.drop_front(
        file.copyFrom(place->descriptor, place->offset, range.size()));

  constexpr size_t stride = 8 << 20;
  for (; !range.empty(); range = range.substr(stride)) {
    if (Error error = file.write(range.take_front(stride)))
      return error;
    releasePages(range.take_front(stride));
  }
  return Error::success();
}

Error RopeWriter::write(const Rope &rope) {
  if (rope.size() > bufferSize)
    file.reserve(rope.size());
  buffer.reserve(std::min<uint64_t>(rope.size(), bufferSize));
  for (StringRef range : rope.ranges()) {
    bool large = range.size() >= largeRange;
    if (large || buffer.size() + range.size() > bufferSize)
      if (Error error = flush())
        return error;
    if (!large)
      buffer.append(range.data(), range.size());
    else if (Error error = writeLarge(range))
      return error;
  }
  return flush();
}

ModelOutput::ModelOutput(StringRef path, bool onDisk, const ModelSource *source)
    : folder(llvm::sys::path::parent_path(path)), onDisk(onDisk),
      source(source) {
  addFile(llvm::sys::path::filename(path));
}

Rope &ModelOutput::addFile(StringRef relativePath) {
  files.push_back({relativePath.str(), {}});
  return files.back().contents;
}

std::vector<std::string> ModelOutput::existingFiles(StringRef subfolder) const {
  std::vector<std::string> names;
  if (!onDisk)
    return names;
  std::error_code cause;
  for (llvm::sys::fs::directory_iterator entry(pathOf(subfolder), cause), end;
       entry != end && !cause; entry.increment(cause))
    names.push_back(
        (subfolder + "/" + llvm::sys::path::filename(entry->path())).str());
  llvm::sort(names);
  return names;
}

void ModelOutput::removeFile(StringRef relativePath) {
  obsolete.push_back(relativePath.str());
}

std::string ModelOutput::pathOf(StringRef name) const {
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

bool ModelOutput::replacesSource() const {
  return source && source->isMainFile(pathOf(mainName()));
}

std::string ModelOutput::nameSideFile(StringRef suffix) const {
  std::string name = (mainName() + suffix).str();
  if (onDisk && source && !replacesSource())
    for (unsigned number = 2; source->includes(pathOf(name)); ++number)
      name = formatText("{}.{}{}", mainName(), number, suffix);
  return name;
}

Expected<uint64_t> ModelOutput::commit() const {
  std::vector<std::unique_ptr<OutputFile>> written;
  // The first file made the folders, so it has to go last.
  auto abandon = llvm::make_scope_exit([&] {
    while (!written.empty())
      written.pop_back();
  });

  // The only copy of a model must not give way to bytes that are not yet safe.
  bool sync = replacesSource();
  uint64_t total = 0;
  for (const File &file : files) {
    auto output = OutputFile::create(pathOf(file.name));
    if (!output)
      return output.takeError();
    written.push_back(std::move(*output));
    if (Error error = RopeWriter(*written.back(), source).write(file.contents))
      return error;
    if (Error error = written.back()->close(sync))
      return error;
    total += file.contents.size();
  }

  for (const std::unique_ptr<OutputFile> &file : llvm::reverse(written))
    if (Error error = file->commit())
      return error;
  for (StringRef name : obsolete)
    if (std::error_code cause = llvm::sys::fs::remove(pathOf(name)))
      return formatError("cannot remove {}: {}", quote(pathOf(name)),
                         cause.message());
  return total;
}

Expected<ModelBuffers> ModelOutput::toBuffers() const {
  ModelBuffers buffers;
  for (const File &file : files) {
    auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        file.contents.size(), file.name);
    if (!buffer)
      return formatError("not enough memory for {}", quote(file.name));
    file.contents.copyTo(buffer->getBufferStart());
    buffers.push_back(std::move(buffer));
  }
  return buffers;
}
