#pragma once

#include <format>
#include <stdexcept>

namespace bsm {

/// A given file or folder is at fault, and no line of script is to blame. The message names the cause.
class Failure : public std::runtime_error {
public:
  template <typename... Args>
  explicit Failure(std::format_string<Args...> text, Args&&... args)
      : std::runtime_error(std::format(text, std::forward<Args>(args)...)) {}
};

} // namespace bsm
