#pragma once

#include <span>
#include <string>
#include <vector>

namespace bsm {

/// The files that a command is going to write. Asked before any work, it refuses one that cannot be written,
/// or that would take the place of a script, an input or another output, however its path is spelt. All of
/// these throw Failure, and pass over an empty path.
class Outputs {
public:
  /// `option` is as users type it.
  void add(std::string_view option, const std::string& path);

  /// The command reads this file, which only the option `mayReplace` may write.
  void protect(const std::string& input, std::string_view mayReplace = {}) const;
  void protectAll(std::span<const std::string> inputs) const;

  bool empty() const { return outputs_.empty(); }

private:
  struct Output {
    std::string_view option;
    std::string path;

    [[noreturn]] void refuse(std::string_view what) const;
  };

  std::vector<Output> outputs_;
};

} // namespace bsm
