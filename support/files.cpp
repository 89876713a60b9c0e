#include "support/files.h"

#include "support/failure.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <random>

namespace bsm {
namespace fs = llvm::sys::fs;
namespace {

std::error_code writeAndClose(llvm::raw_fd_ostream& out, llvm::function_ref<void(llvm::raw_ostream&)> write) {
  // A stream that is destroyed with an error on it aborts the program.
  const llvm::scope_exit forgetError([&] { out.clear_error(); });
  write(out);
  out.close();
  return out.error();
}

} // namespace

std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path, uint64_t maxBytes) {
  const auto require = [&](std::error_code error) {
    if (error)
      throw Failure("cannot read {}: {}", displayPath(path), error.message());
  };
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  require(llvm::errorToErrorCode(file.takeError()));
  const llvm::scope_exit close([&] { std::ignore = fs::closeFile(*file); });
  fs::file_status status;
  require(fs::status(*file, status));
  if (status.getSize() > maxBytes)
    return nullptr;
  // Volatile, so that it is copied: a mapped file that an editor cuts short would crash its reader.
  auto buffer =
      llvm::MemoryBuffer::getOpenFile(*file, "", fs::is_regular_file(status) ? status.getSize() : -1,
                                      /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  require(buffer.getError());
  return (*buffer)->getBufferSize() > maxBytes ? nullptr : std::move(*buffer);
}

void replaceFile(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write) {
  const auto require = [&](std::error_code error) {
    if (error)
      throw Failure("cannot write {}: {}", displayPath(path), error.message());
  };
  fs::file_status old;
  const bool exists = !fs::status(path, old);
  if (exists && !fs::is_regular_file(old)) {
    // A pipe or a device is written to, and must not be replaced.
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    require(error);
    return require(writeAndClose(out, write));
  }

  llvm::SmallString<256> target(path);
  if (exists)
    require(fs::real_path(path, target));
  int descriptor = -1;
  // Not createUniqueFile(), which would replace each `%` in the folder's name too.
  const std::string temporary =
      (target + "." + llvm::Twine::utohexstr(std::random_device()()) + ".tmp").str();
  require(fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew));
  llvm::scope_exit discard([&] { std::ignore = fs::remove(temporary); });
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  require(writeAndClose(out, write));
  if (exists)
    require(fs::setPermissions(temporary, old.permissions()));
  require(fs::rename(temporary, target));
  discard.release();
}

std::string joinPath(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
}

std::string absolutePath(std::string_view path) {
  llvm::SmallString<256> full(path);
  if (const std::error_code error = fs::make_absolute(full))
    throw Failure("cannot find the current folder: {}", error.message());
  llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  return llvm::sys::path::convert_to_slash(full);
}

std::string resolvePath(std::string_view folder, std::string written) {
  std::ranges::replace(written, '\\', '/');
  return absolutePath(llvm::sys::path::is_absolute(written) ? written : joinPath(folder, written));
}

bool isInside(const std::string& folder, const std::string& path) {
  const auto isBeneath = [](llvm::StringRef outer, llvm::StringRef inner) {
    return llvm::sys::path::convert_to_slash(inner).starts_with(
        joinPath(llvm::sys::path::convert_to_slash(outer), ""));
  };
  llvm::SmallString<256> realFolder;
  llvm::SmallString<256> realPath;
  // What leads nowhere cannot be read either.
  const bool exists = !fs::real_path(folder, realFolder) && !fs::real_path(path, realPath);
  return isBeneath(folder, path) && (!exists || isBeneath(realFolder, realPath));
}

std::string fileInside(const std::string& folder, std::string_view name) {
  std::string path = joinPath(folder, name);
  if (!isInside(folder, path))
    throw Failure("{} is reached through a link that leads out of {}; put the file itself there",
                  displayPath(path), displayPath(folder));
  return path;
}

std::string displayPath(std::string_view path) {
  const std::string current = llvm::StringRef(absolutePath(".")).rtrim('/').str() + '/';
  return std::string(path.starts_with(current) ? path.substr(current.size()) : path);
}

} // namespace bsm
