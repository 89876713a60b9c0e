#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>

namespace bsm {

/// The file's bytes, followed by a zero; null if there are more than `maxBytes`. Throws Failure.
std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path, uint64_t maxBytes = UINT64_MAX);

/// Throws Failure if `bytes`, which were read from `path`, are UTF-16.
void refuseUtf16(const std::string& path, std::string_view bytes);

/// The bytes of a text file with no byte-order mark, and with LF for each line end. Throws Failure for
/// UTF-16.
std::string plainText(const std::string& path, std::string_view bytes);

/// Replaces the file atomically, and waits for the disk: a reader sees all of the old one or all of the new,
/// even after a crash. A link is followed, and a stream is written to. Throws Failure.
void replaceFile(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// Throws Failure if the file no longer holds `before`.
void requireUnchanged(const std::string& path, std::string_view before);

/// `replaceFile` for text that was made from the file's, with `requireUnchanged` at the last moment.
void rewriteFile(const std::string& path, std::string_view before, std::string_view after);

/// Throws the Failure that `replaceFile` would, as far as that can be told without writing.
void requireWritable(const std::string& path);

/// Whether it is a pipe, a device, or an open descriptor such as /dev/stdout.
bool isStream(const std::string& path);

/// Where `path` leads once every link is followed. The file need not exist.
std::string realPath(const std::string& path);

/// `folder`, a slash and `name`; only `name` if there is no folder.
std::string joinPath(std::string_view folder, std::string_view name);

/// An absolute path with forward slashes, no `.` or `..`, and any drive letter in capitals.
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
