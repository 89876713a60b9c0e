#pragma once

#include "runtime/world/column.h"

namespace bsm {

/// Fetches the cells that the next batch will want, a few at each instruction of this one, so that memory and
/// arithmetic work at the same time. A page at a time from several columns is too little for the processor to
/// notice by itself.
class ReadAhead {
public:
  /// About what memory delivers while a batch runs most instructions, and one that loads from all over a
  /// table.
  static constexpr size_t kLinesForInstruction = 20;
  static constexpr size_t kLinesForGather = 56;

  void want(const char* first, size_t bytes) {
    const char* end = first + bytes;
    if (std::ranges::none_of(wanted_, [&](const Range& range) { return range.end == end; }))
      wanted_.push_back({first, end});
  }

  void fetch(size_t lines) {
    while (lines > 0 && done_ < wanted_.size()) {
      auto [next, end] = wanted_[done_];
      for (; lines > 0 && next < end; --lines, next += kCacheLine)
        __builtin_prefetch(next, /*write=*/0, /*locality=*/3);
      wanted_[done_].next = next;
      done_ += next >= end;
    }
  }

  void fetchTheRest() {
    fetch(SIZE_MAX);
    wanted_.clear();
    done_ = 0;
  }

private:
  struct Range {
    const char* next;
    const char* end;
  };

  llvm::SmallVector<Range, 8> wanted_;
  size_t done_ = 0;
};

} // namespace bsm
