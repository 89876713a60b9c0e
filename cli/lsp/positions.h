#pragma once

#include "support/line_map.h"

namespace bsm::lsp {

/// Both start at 0, and `character` counts UTF-16 code units.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;

  bool operator==(const Position&) const = default;
};

/// Turns the byte offsets of one text into the protocol's positions, and back.
class Positions {
public:
  /// Editors hide the byte-order mark of a file that they read, but count one that they have sent.
  Positions(std::string_view text, const LineMap& lines, bool fromEditor)
      : text_(text), lines_(lines), fromEditor_(fromEditor) {}

  /// Quick for offsets that rise along a line, however long it is.
  Position at(uint32_t offset);
  /// A position past the end of its line, or of the text, means that end.
  uint32_t offsetOf(Position position) const;

private:
  uint32_t lineStart(uint32_t line) const {
    return line == 0 && fromEditor_ ? 0 : lines_.lineStart(line + 1);
  }

  std::string_view text_;
  const LineMap& lines_;
  bool fromEditor_;
  uint32_t lastOffset_ = UINT32_MAX;
  Position last_;
};

} // namespace bsm::lsp
