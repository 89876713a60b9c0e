#include "runtime/evaluation/log_line.h"

namespace bsm {

void LogLine::add(std::string_view text) { text_ += text.substr(0, kMostBytes + 1 - text_.size()); }

void LogLine::add(Type type, int64_t value, const GameState& state) {
  const std::string word = state.spell({type, state.world.toLogical(type, value)});
  add(translate && (type.isLink() || type.kind == Type::Kind::Enum) ? translate(word)
                                                                    : std::string_view(word));
}

std::string_view LogLine::text() const {
  if (text_.size() <= kMostBytes)
    return text_;
  const auto continuesCharacter = [&](size_t position) { return (text_[position] & 0xC0) == 0x80; };
  size_t size = kMostBytes;
  while (size > 0 && continuesCharacter(size))
    --size;
  return std::string_view(text_).substr(0, size);
}

} // namespace bsm
