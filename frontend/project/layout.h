#pragma once

#include "frontend/project/project.h"

namespace bsm {

using PathTest = llvm::function_ref<bool(const std::string&)>;

/// Offers `take` the path from `root` of each file, saved or not, whose name is `wanted` and whose folders
/// `enters` accepts. Throws Failure if it takes one that a link leads out of `root` to.
void listPackage(const std::string& root, PathTest enters, bool (&wanted)(std::string_view), Project& project,
                 const FileStore& store, PathTest take);

/// Adds the script files of a game built on bsm and its mods in load order, and applies the rules by which a
/// mod removes earlier files. Throws Failure.
void listProjectFiles(Project& project, FileStore& store);

/// Whether a game built on bsm loads the scripts at this path from its root, or from a mod's.
bool isInContentFolder(llvm::StringRef relativePath);
/// The same, of its text.
bool isInTextFolder(llvm::StringRef relativePath);

} // namespace bsm
