#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Chrono.h>

#include <string>
#include <vector>

namespace bsm::lsp {

/// Notices changes on disk that no editor reports, by the times and sizes of files and folders.
class DiskWatch {
public:
  /// Those of `paths` that have changed since the last call. Others are forgotten.
  std::vector<std::string> changesAmong(const std::vector<std::string>& paths);

private:
  struct Stamp {
    llvm::sys::TimePoint<> written;
    uint64_t size = 0;

    bool operator==(const Stamp&) const = default;
  };

  llvm::StringMap<Stamp> stamps_;
  llvm::sys::TimePoint<> lastLook_ = std::chrono::system_clock::now();
};

} // namespace bsm::lsp
