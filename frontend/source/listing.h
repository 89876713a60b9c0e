#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace bsm {

/// Whether the name ends in `.bsm` or `.txt`, in any case.
bool isScriptName(std::string_view name);

/// The same, or an existing game's localisation or interface: `.yml`, `.gui` or `.gfx`.
bool isGameFileName(std::string_view name);

struct Listing {
  /// Paths from the listed folder, with forward slashes, in byte order.
  std::vector<std::string> scripts;
  /// Those of them that are links, or lie beneath one. They may lead anywhere.
  llvm::StringSet<> linked;
  /// The absolute path of each folder that was read.
  std::vector<std::string> folders;
};

/// The `wanted` files beneath `root`, in the subfolders that `enter` accepts by their path from it. Hidden
/// files and folders are passed over, and a folder that links lead to again is read once. Throws Failure.
Listing listScripts(const std::string& root, llvm::function_ref<bool(const std::string&)> enter,
                    llvm::function_ref<bool(std::string_view)> wanted = isScriptName);

} // namespace bsm
