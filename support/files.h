#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>

namespace bsm {

/// The file's bytes, followed by a zero; null if there are more than `maxBytes`. Throws Failure.
std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path, uint64_t maxBytes = UINT64_MAX);

/// Replaces the file atomically: a reader sees all of the old one or all of the new. Throws Failure.
void replaceFile(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// `folder`, a slash and `name`; only `name` if there is no folder.
std::string joinPath(std::string_view folder, std::string_view name);

/// An absolute path with forward slashes and no `.` or `..`.
std::string absolutePath(std::string_view path);

/// The absolute path that `written`, a path in a file of `folder`, stands for. Either slash will do.
std::string resolvePath(std::string_view folder, std::string written);

/// Whether `path` is beneath `folder`, and still is once links are followed. Both are absolute.
bool isInside(const std::string& folder, const std::string& path);

/// `joinPath`, for a file of a game or mod that is about to be read. Throws Failure if a link leads out of
/// `folder`, since bsm quotes what it reads, and a mod may come from anyone.
std::string fileInside(const std::string& folder, std::string_view name);

/// An absolute path as users see it: relative to the current folder when beneath it.
std::string displayPath(std::string_view path);

} // namespace bsm
