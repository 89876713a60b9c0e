#include "cli/lsp/disk_watch.h"

#include <llvm/Support/FileSystem.h>

#include <utility>

namespace bsm::lsp {
namespace {

/// A file system's clock runs a little behind the system's.
constexpr std::chrono::milliseconds kFileClockLag{20};

} // namespace

std::vector<std::string> DiskWatch::changesAmong(const std::vector<std::string>& paths) {
  const llvm::sys::TimePoint<> earlierLook = std::exchange(lastLook_, std::chrono::system_clock::now());
  const llvm::StringMap<Stamp> earlier = std::exchange(stamps_, llvm::StringMap<Stamp>(paths.size()));
  std::vector<std::string> changed;
  for (const std::string& path : paths) {
    llvm::sys::fs::file_status status;
    const Stamp stamp = llvm::sys::fs::status(path, status)
                            ? Stamp()
                            : Stamp{status.getLastModificationTime(), status.getSize()};
    stamps_[path] = stamp;
    // A new path was read at some time since the earlier look, and may have been written after that.
    const auto known = earlier.find(path);
    if (known != earlier.end() ? known->second != stamp : stamp.written + kFileClockLag >= earlierLook)
      changed.push_back(path);
  }
  return changed;
}

} // namespace bsm::lsp
