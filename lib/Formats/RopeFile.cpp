#include "Formats/RopeFile.h"

#include "Formats/ModelSource.h"

#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;

namespace {

/// Writes small ranges through a buffer, and large ones from file to file.
class RopeWriter {
public:
  RopeWriter(OutputFile &file, const ModelSource *source,
             function_ref<Error()> poll)
      : file(file), source(source), poll(poll) {}

  Error write(const Rope &rope);

private:
  static constexpr size_t bufferSize = 256 << 10;
  static constexpr size_t largeRange = 32 << 10;

  Error flush();
  Error writeLarge(StringRef range);

  OutputFile &file;
  const ModelSource *source;
  function_ref<Error()> poll;
  std::string buffer;
};

} // namespace

/// How much of a large range is handled at a time.
static constexpr size_t rangeStride = 8 << 20;

static std::optional<ModelSource::Place> placeOf(StringRef range,
                                                 const ModelSource *source) {
  return source ? source->locate(range) : std::nullopt;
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

Error RopeWriter::flush() {
  if (Error error = file.write(buffer))
    return error;
  buffer.clear();
  return poll();
}

Error RopeWriter::writeLarge(StringRef range) {
  for (; !range.empty(); range = range.substr(rangeStride)) {
    StringRef part = range.take_front(rangeStride);
    std::optional<ModelSource::Place> place = placeOf(part, source);
    if (place && place->descriptor >= 0)
      part = part.drop_front(
          file.copyFrom(place->descriptor, place->offset, part.size()));
    if (Error error = file.write(part))
      return error;
    if (place)
      releasePages(part);
    if (Error error = poll())
      return error;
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

Error espalier::writeRope(const Rope &rope, OutputFile &file,
                          const ModelSource *source,
                          function_ref<Error()> poll) {
  return RopeWriter(file, source, poll).write(rope);
}

/// Whether the open file has `range` at `offset`.
static bool holdsRange(int descriptor, uint64_t offset, StringRef range,
                       bool isMapped) {
  std::string found;
  for (; !range.empty(); range = range.substr(rangeStride)) {
    StringRef part = range.take_front(rangeStride);
    found.resize(part.size());
    if (pread(descriptor, found.data(), found.size(), off_t(offset)) !=
            ssize_t(found.size()) ||
        part != found)
      return false;
    if (isMapped)
      releasePages(part);
    offset += part.size();
  }
  return true;
}

bool espalier::holdsRope(StringRef path, const Rope &rope,
                         const ModelSource *source) {
  fs::file_status status;
  int descriptor = -1;
  if (fs::status(path, status, /*follow=*/false) ||
      !fs::is_regular_file(status) || status.getSize() != rope.size() ||
      fs::openFileForRead(path, descriptor))
    return false;
  auto closeFile = llvm::make_scope_exit([&] { close(descriptor); });

  uint64_t offset = 0;
  for (StringRef range : rope.ranges()) {
    std::optional<ModelSource::Place> place = placeOf(range, source);
    bool isItself =
        place && place->file == status.getUniqueID() && place->offset == offset;
    if (!isItself && !holdsRange(descriptor, offset, range, place.has_value()))
      return false;
    offset += range.size();
  }
  return true;
}
