#include "support/line_map.h"

#include "support/text.h"

#include <algorithm>

namespace bsm {
namespace {
constexpr uint32_t kMilestoneGap = 512;
}

LineMap::LineMap(std::string_view text) : text_(text) {
  size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (bool more = true; more;) {
    starts_.push_back(start);
    const size_t next = startOfNextLine(text, start);
    for (Milestone at{starts_.back(), 1}; at.offset + kMilestoneGap < next;)
      at = milestones_.emplace_back(advance(at, at.offset + kMilestoneGap));
    more = next > start && hasLineEnd(text.substr(next - 1, 1));
    start = next;
  }
}

uint32_t LineMap::lineOf(uint32_t offset) const {
  return std::max<uint32_t>(1, std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

std::string_view LineMap::lineText(uint32_t line) const {
  const size_t end = line < lineCount() ? lineStart(line + 1) - 1 : text_.size();
  const std::string_view text = text_.substr(lineStart(line), end - lineStart(line));
  return text.ends_with('\r') ? text.substr(0, text.size() - 1) : text;
}

LineColumn LineMap::position(uint32_t offset) const {
  const uint32_t line = lineOf(offset);
  Milestone from{lineStart(line), 1};
  const auto after = std::ranges::upper_bound(milestones_, offset, {}, &Milestone::offset);
  if (after != milestones_.begin() && std::prev(after)->offset > from.offset)
    from = *std::prev(after);
  return {line, advance(from, offset).column};
}

LineMap::Milestone LineMap::advance(Milestone from, uint32_t offset) const {
  for (; from.offset < std::min<size_t>(offset, text_.size()); ++from.column)
    from.offset += characterSize(text_.substr(from.offset));
  return from;
}

} // namespace bsm
