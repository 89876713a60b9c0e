#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bsm {

/// Both start at 1. A column counts characters: a tab is one and a byte-order mark is none.
struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;
};

/// Turns byte offsets into lines and columns. The text must outlive it.
class LineMap {
public:
  explicit LineMap(std::string_view text);

  uint32_t lineCount() const { return starts_.size(); }
  uint32_t lineOf(uint32_t offset) const;
  uint32_t lineStart(uint32_t line) const { return starts_[line - 1]; }
  /// Without its line end.
  std::string_view lineText(uint32_t line) const;
  LineColumn position(uint32_t offset) const;

private:
  /// A character boundary far into a long line, so that no column is counted from the line's start.
  struct Milestone {
    uint32_t offset;
    uint32_t column;
  };

  Milestone advance(Milestone from, uint32_t offset) const;

  std::string_view text_;
  std::vector<uint32_t> starts_;
  std::vector<Milestone> milestones_;
};

} // namespace bsm
