#include "runtime/world/column.h"

#include <llvm/Support/Alignment.h>

#include <array>
#include <cstring>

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

ColumnMemory::ColumnMemory(size_t slots, size_t size, bool hugePages)
    : memory_(std::calloc(slots * size + kCacheLine, 1)) {
  if (!memory_)
    throw std::bad_alloc();
  cells_ = static_cast<char*>(memory_.get());
  cells_ += llvm::offsetToAlignedAddr(cells_ + size, llvm::Align(kCacheLine));
  if (hugePages)
    askForHugePages(cells_, slots * size);
}

void ColumnMemory::fill(const void* from, size_t bytes) const {
  static constexpr std::array<char, 4096> kZeros{};
  for (size_t done = 0; done < bytes; done += kZeros.size()) {
    const char* part = static_cast<const char*>(from) + done;
    if (const size_t size = std::min(kZeros.size(), bytes - done);
        std::memcmp(part, kZeros.data(), size) != 0)
      std::memcpy(cells_ + done, part, size);
  }
}

} // namespace bsm
