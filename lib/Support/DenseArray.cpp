#include "espalier/Support/DenseArray.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

#include <cstring>
#include <sys/mman.h>

using espalier::detail::GrowableBlock;

/// From this size on a block is a mapping of its own: growing it moves no
/// bytes, and filling it takes one page fault where malloc would take 512.
static constexpr size_t hugePage = size_t(2) << 20;

static void *checked(void *mapping) {
  if (mapping == MAP_FAILED)
    llvm::report_bad_alloc_error("Allocation failed");
  return mapping;
}

GrowableBlock::~GrowableBlock() {
  if (bytes >= hugePage)
    munmap(start, bytes);
  else
    std::free(start);
}

void GrowableBlock::grow(size_t minimum) {
  size_t wanted = std::max({minimum, 2 * bytes, size_t(64)});
  if (wanted < hugePage / 2) {
    start = llvm::safe_realloc(start, wanted);
    bytes = wanted;
    return;
  }

  wanted = llvm::alignTo(wanted, hugePage);
  if (bytes >= hugePage) {
    start = checked(mremap(start, bytes, wanted, MREMAP_MAYMOVE));
  } else {
    void *mapping = checked(mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    madvise(mapping, wanted, MADV_HUGEPAGE);
    if (start)
      std::memcpy(mapping, start, bytes);
    std::free(std::exchange(start, mapping));
  }
  bytes = wanted;
}
