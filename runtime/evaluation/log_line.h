#pragma once

#include "runtime/state/game_state.h"

#include <functional>

namespace bsm {

/// The line that Say and SayValue build, and that Log ends.
class LogLine {
public:
  /// A longer line is cut, between characters.
  static constexpr size_t kMostBytes = 65'536;

  bool empty() const { return text_.empty(); }
  void clear() { text_.clear(); }
  void add(std::string_view text);
  /// `value` is as a register holds it.
  void add(Type type, int64_t value, const GameState& state);
  std::string_view text() const;

  /// If set, gives what is shown for a row's id or an enum value.
  std::function<std::string_view(std::string_view)> translate;

private:
  /// At most one byte too long.
  std::string text_;
};

} // namespace bsm
