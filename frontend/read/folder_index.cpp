#include "frontend/read/folder_index.h"

#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace bsm {

std::string foldedPath(llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> steps;
  llvm::SplitString(path, steps, "/\\");
  llvm::erase(steps, ".");
  return llvm::StringRef(llvm::join(steps, "/")).lower();
}

std::optional<std::string> FolderIndex::find(const std::string& root, llvm::StringRef path) const {
  const std::string folded = foldedPath(path);
  std::string found = root;
  for (const llvm::StringRef step : llvm::split(folded, '/')) {
    const llvm::StringMap<std::string>& entries = entriesOf(found);
    const auto entry = entries.find(step);
    if (entry == entries.end())
      return std::nullopt;
    found = joinPath(found, entry->second);
  }
  return found;
}

std::vector<std::string> FolderIndex::entries(const std::string& folder) const {
  std::vector<std::string> names;
  for (const auto& entry : entriesOf(folder))
    names.push_back(entry.second);
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> FolderIndex::subfolders(const std::string& folder) const {
  std::vector<std::string> found;
  for (const std::string& name : entries(folder))
    if (std::string path = joinPath(folder, name); llvm::sys::fs::is_directory(path))
      found.push_back(std::move(path));
  return found;
}

const llvm::StringMap<std::string>& FolderIndex::entriesOf(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto [listed, isNew] = folders_.try_emplace(folder);
  if (!isNew)
    return listed->second;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const llvm::StringRef name = llvm::sys::path::filename(entry->path());
    // Of names that differ only in case, the one nearest to lower case stands, in whatever order they come.
    std::string& kept = listed->second[name.lower()];
    kept = std::max(kept, name.str());
  }
  return listed->second;
}

} // namespace bsm
