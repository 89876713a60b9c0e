#pragma once

#include "support/format.h"

#include <stdexcept>

namespace bsm {

/// A given file or folder is at fault, and no line of script is to blame. The message names the cause.
class Failure : public std::runtime_error {
public:
  template <typename... Args>
  explicit Failure(std::format_string<const Args&...> text, const Args&... args)
      : std::runtime_error(formatted(text, args...)) {}
};

} // namespace bsm
