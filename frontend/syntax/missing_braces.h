#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bsm {

/// In order, the offsets of the tokens before which a `}` is most likely missing, judged by indentation. One
/// that belongs at the end of the text is left out. A zero must follow `text`.
std::vector<uint32_t> findMissingBraces(std::string_view text);

} // namespace bsm
