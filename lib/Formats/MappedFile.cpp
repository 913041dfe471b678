/// \file
/// Linux caches files in blocks of up to 2 MB, and maps a whole block at its
/// first touch if the block lies within one page table. Reading the few bytes
/// before each weight would then bring in much of the weights. So a mapping
/// here never starts where a page table does.

#include "Formats/MappedFile.h"

#include "llvm/Support/Process.h"

#include <sys/mman.h>

namespace {

class MappedFile final : public llvm::MemoryBuffer {
public:
  MappedFile(void *area, size_t areaSize) : area(area), areaSize(areaSize) {}
  ~MappedFile() override { munmap(area, areaSize); }

  BufferKind getBufferKind() const override { return MemoryBuffer_MMap; }
  using MemoryBuffer::init;

private:
  void *area;
  size_t areaSize;
};

} // namespace

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
espalier::mapFile(int descriptor, size_t size) {
  size_t page = llvm::sys::Process::getPageSizeEstimate();
  size_t pageTableSpan = page / sizeof(void *) * page;
  void *area =
      mmap(nullptr, size + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED)
    return std::error_code(errno, std::generic_category());
  auto file = std::make_unique<MappedFile>(area, size + page);

  char *start = static_cast<char *>(area);
  if (reinterpret_cast<uintptr_t>(start) % pageTableSpan == 0)
    start += page;
  if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) ==
      MAP_FAILED)
    return std::error_code(errno, std::generic_category());
  file->init(start, start + size, /*RequiresNullTerminator=*/false);
  return file;
}
