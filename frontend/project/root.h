#pragma once

#include "frontend/project/options.h"
#include "frontend/read/file_store.h"

namespace bsm {

/// The nearest folder at or above `path` that holds one of `markers`.
std::optional<std::string> findAbove(llvm::StringRef path, llvm::ArrayRef<std::string_view> markers,
                                     const FileStore& store = {});

/// The folder of the game or mod that `options.path` is in, or that it leads to if it is a launcher's .mod
/// file. Throws Failure.
std::string findProjectRoot(const ProjectOptions& options, const FileStore& store = {});

/// The same, but nothing if there is none.
std::optional<std::string> tryFindProjectRoot(const ProjectOptions& options);

} // namespace bsm
