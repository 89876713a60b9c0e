#include "frontend/source/listing.h"

#include "support/failure.h"
#include "support/files.h"
#include "support/platform.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace bsm {
namespace fs = llvm::sys::fs;

bool isScriptName(std::string_view name) {
  return llvm::StringRef(name).ends_with_insensitive(".bsm") ||
         llvm::StringRef(name).ends_with_insensitive(".txt");
}

bool isGameFileName(std::string_view name) {
  return isScriptName(name) ||
         llvm::is_contained({".yml", ".gui", ".gfx"}, llvm::sys::path::extension(name).lower());
}

Listing listScripts(const std::string& root, llvm::function_ref<bool(const std::string&)> enter,
                    llvm::function_ref<bool(std::string_view)> wanted) {
  Listing listing;
  llvm::DenseSet<fs::UniqueID> seen;
  // Real folders come before links, and each kind in byte order, so the name that wins is never by chance.
  std::set<std::pair<bool, std::string>> pending{{false, ""}};
  while (!pending.empty()) {
    const auto [linked, relative] = pending.extract(pending.begin()).value();
    const std::string folder = relative.empty() ? root : joinPath(root, relative);
    fs::UniqueID id;
    std::error_code error = fs::getUniqueID(folder, id);
    if (!error && !seen.insert(id).second)
      continue;
    listing.folders.push_back(folder);
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; !error && entry != end;
         entry.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(entry->path());
      if (name.starts_with("."))
        continue;
      const bool link = isLink(*entry);
      const fs::file_type type = link ? fs::get_file_type(entry->path()) : entry->type();
      std::string path = joinPath(relative, name);
      // A link that leads nowhere is listed, so that reading it says so.
      const bool isFile = type == fs::file_type::regular_file || type == fs::file_type::status_error;
      if (type == fs::file_type::directory_file && enter(path)) {
        pending.emplace(linked || link, std::move(path));
      } else if (isFile && wanted(name)) {
        if (linked || link)
          listing.linked.insert(path);
        listing.scripts.push_back(std::move(path));
      }
    }
    if (error)
      throw Failure("cannot read the folder {}: {}", displayPath(folder), error.message());
  }
  std::ranges::sort(listing.scripts);
  return listing;
}

} // namespace bsm
