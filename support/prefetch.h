#pragma once

#include <llvm/Support/Compiler.h>

#include <bit>
#include <cstdint>

namespace bsm {

inline constexpr size_t kCacheLine = 64;

/// Starts to fetch bytes that will soon be read. They need not exist.
inline void prefetchBytes(uintptr_t begin, size_t size) {
  for (size_t at = 0; at < size; at += kCacheLine)
    LLVM_PREFETCH(std::bit_cast<const void*>(begin + at), 0, 3);
}

inline void prefetchBytes(const void* begin, size_t size) {
  prefetchBytes(std::bit_cast<uintptr_t>(begin), size);
}

} // namespace bsm
