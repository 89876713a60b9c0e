#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace bsm {

/// In order, the offsets of the tokens before which a `}` is most likely missing, judged by indentation. One
/// that belongs at the end of the text is left out. A zero must follow `text`.
std::vector<uint32_t> findMissingBraces(std::string_view text);

/// By the offset of a `}` that closes nothing, that of an earlier one that is more likely the mistake.
std::map<uint32_t, uint32_t> findEarlyBraces(std::string_view text);

} // namespace bsm
