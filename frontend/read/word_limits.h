#pragma once

#include <cstddef>

namespace bsm {

/// The most text that a constant can stand for, and that arguments can put into one word. Each use costs as
/// much as it puts in, however short it is as written.
inline constexpr size_t kMaxSubstitutedBytes = 1024;

} // namespace bsm
