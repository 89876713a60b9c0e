#pragma once

#include "frontend/read/folder_index.h"

#include <llvm/ADT/ArrayRef.h>

namespace bsm {

/// Whether `written` is one slip away from `meant`, letter case aside.
bool isOneSlipFrom(llvm::StringRef written, llvm::StringRef meant);

/// The one of `extensions` that the file's own is a misspelling of, or empty. A backup's is none.
llvm::StringRef meantExtension(llvm::StringRef path, llvm::ArrayRef<llvm::StringRef> extensions);

/// For a folder that lacks the file `name`. Throws Failure if it has one that was meant to be that file, such
/// as `Lint.bsm` or `project.bsm.txt`.
void refuseMisnamed(const std::string& folder, llvm::StringRef name, const FolderIndex& disk = {});

} // namespace bsm
