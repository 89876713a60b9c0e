#pragma once

#include <llvm/ADT/StringMap.h>

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace bsm {

/// A path as Windows understands it, in one spelling: lower case, forward slashes, and no empty or `.` steps.
std::string foldedPath(llvm::StringRef path);

/// Finds files as Windows does, where the existing games run: in any letter case, and with either slash. A
/// folder is listed when it is first asked about. Any thread may ask.
class FolderIndex {
public:
  /// The file or folder at `path` beneath `root`, as the disk spells it. `..` leads nowhere.
  std::optional<std::string> find(const std::string& root, llvm::StringRef path) const;
  /// The names in `folder`, in order.
  std::vector<std::string> entries(const std::string& folder) const;
  /// The folders in `folder`, in order of name.
  std::vector<std::string> subfolders(const std::string& folder) const;

private:
  /// Each entry's name, by its lower case.
  const llvm::StringMap<std::string>& entriesOf(const std::string& folder) const;

  mutable std::mutex mutex_;
  mutable llvm::StringMap<llvm::StringMap<std::string>> folders_;
};

} // namespace bsm
