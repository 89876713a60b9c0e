#pragma once

#include "support/diagnostic.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

/// Of the diagnostics that `folds` picks, the first of each file stays. Each later one is dropped, once
/// `absorb` has told the first of it.
inline void foldByFile(Diagnostics& diagnostics, llvm::function_ref<bool(const Diagnostic&)> folds,
                       llvm::function_ref<void(Diagnostic& first, const Diagnostic& later)> absorb) {
  llvm::DenseMap<FileId, Diagnostic*> firsts;
  for (Diagnostic& found : diagnostics) {
    if (!folds(found))
      continue;
    if (const auto [first, isNew] = firsts.try_emplace(found.range.file, &found); !isNew) {
      absorb(*first->second, found);
      found.kind = nullptr;
    }
  }
  std::erase_if(diagnostics, [](const Diagnostic& found) { return !found.kind; });
}

} // namespace bsm
