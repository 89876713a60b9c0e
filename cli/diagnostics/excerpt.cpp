#include "cli/diagnostics/excerpt.h"

#include "support/text.h"

#include <algorithm>

namespace bsm {
namespace {

constexpr size_t kLongestLine = 160;
constexpr size_t kContext = 60;

/// The start of the character that holds the byte at `offset`.
size_t characterStart(std::string_view text, size_t offset) {
  for (size_t start = offset - std::min<size_t>(offset, 3); start < offset; ++start)
    if (start + characterSize(text.substr(start)) > offset)
      return start;
  return offset;
}

std::string shown(std::string_view text) {
  std::string result;
  for (const char byte : printable(text))
    result.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  return result;
}

} // namespace

Excerpt excerptOf(const Sources& sources, SourceRange range) {
  const LineMap& lines = sources[range.file].lines();
  const uint32_t number = lines.lineOf(range.begin);
  const std::string_view line = lines.lineText(number);
  const auto inLine = [&](size_t offset) {
    const size_t start = lines.lineStart(number);
    return std::clamp(offset, start, start + line.size()) - start;
  };
  const size_t begin = inLine(range.begin);
  const bool cutStart = line.size() > kLongestLine && begin > kContext;
  const size_t first = cutStart ? characterStart(line, begin - kContext) : 0;
  const size_t last = characterStart(line, std::min(line.size(), first + kLongestLine));
  const size_t end = std::clamp(inLine(range.end), begin, last);
  return {(cutStart ? "..." : "") + shown(line.substr(first, begin - first)),
          shown(line.substr(begin, end - begin)),
          shown(line.substr(end, last - end)) + (last < line.size() ? "..." : "")};
}

} // namespace bsm
