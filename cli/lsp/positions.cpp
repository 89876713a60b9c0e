#include "cli/lsp/positions.h"

#include "support/text.h"

#include <algorithm>

namespace bsm::lsp {
namespace {

uint32_t codeUnitsOf(size_t utf8Bytes) { return utf8Bytes == 4 ? 2 : 1; }

} // namespace

Position Positions::at(uint32_t offset) {
  const uint32_t line = lines_.lineOf(offset) - 1;
  if (line != last_.line || offset < lastOffset_) {
    last_ = {line, 0};
    lastOffset_ = lineStart(line);
  }
  while (lastOffset_ < std::min<size_t>(offset, text_.size())) {
    const size_t size = characterSize(text_.substr(lastOffset_));
    lastOffset_ += size;
    last_.character += codeUnitsOf(size);
  }
  return last_;
}

uint32_t Positions::offsetOf(Position position) const {
  if (position.line >= lines_.lineCount())
    return text_.size();
  const uint32_t end = lines_.lineStart(position.line + 1) + lines_.lineText(position.line + 1).size();
  uint32_t offset = lineStart(position.line);
  for (uint32_t units = 0; units < position.character && offset < end;) {
    const size_t size = characterSize(text_.substr(offset));
    offset += size;
    units += codeUnitsOf(size);
  }
  return offset;
}

} // namespace bsm::lsp
