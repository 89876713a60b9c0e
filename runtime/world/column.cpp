#include "runtime/world/column.h"

#include <llvm/Support/Alignment.h>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace bsm {
namespace {

/// Rules read large columns all over, and with small pages would wait for the page tables too.
void askForHugePages([[maybe_unused]] char* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  if (const size_t skipped = llvm::offsetToAlignedAddr(memory, llvm::Align(kHugePage));
      bytes >= skipped + kHugePage)
    madvise(memory + skipped, llvm::alignDown(bytes - skipped, kHugePage), MADV_HUGEPAGE);
#endif
}

} // namespace

ColumnMemory::ColumnMemory(size_t slots, size_t size) : memory_(std::calloc(slots * size + kCacheLine, 1)) {
  if (!memory_)
    throw std::bad_alloc();
  cells_ = static_cast<char*>(memory_.get());
  cells_ += llvm::offsetToAlignedAddr(cells_ + size, llvm::Align(kCacheLine));
  askForHugePages(cells_, slots * size);
}

} // namespace bsm
