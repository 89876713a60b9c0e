#include "support/files.h"

#include "support/failure.h"
#include "support/text.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace bsm {
namespace fs = llvm::sys::fs;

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

void refuseUtf16(const std::string& path, std::string_view bytes) {
  if (isUtf16(bytes))
    throw Failure("{} is UTF-16; save it as UTF-8", displayPath(path));
}

std::string plainText(const std::string& path, std::string_view bytes) {
  refuseUtf16(path, bytes);
  std::string text;
  text.reserve(bytes.size());
  for (size_t at = bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < bytes.size(); ++at)
    if (!bytes.substr(at).starts_with("\r\n"))
      text += bytes[at] == '\r' ? '\n' : bytes[at];
  return text;
}

std::string joinPath(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
}

std::string absolutePath(std::string_view path) {
  llvm::SmallString<256> full(path);
  if (const std::error_code error = fs::make_absolute(full))
    throw Failure("cannot find the current folder: {}", error.message());
  llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  if (llvm::sys::path::root_name(full).ends_with(":"))
    full[0] = llvm::toUpper(full[0]);
  return llvm::sys::path::convert_to_slash(full);
}

std::string resolvePath(std::string_view folder, std::string written) {
  std::ranges::replace(written, '\\', '/');
  return absolutePath(llvm::sys::path::has_root_directory(written) ? written : joinPath(folder, written));
}

bool isInside(const std::string& folder, const std::string& path) {
  const auto isBeneath = [](llvm::StringRef outer, llvm::StringRef inner) {
    return llvm::sys::path::convert_to_slash(inner).starts_with(
        joinPath(llvm::sys::path::convert_to_slash(outer), ""));
  };
  llvm::SmallString<256> realFolder;
  llvm::SmallString<256> realFile;
  // What leads nowhere cannot be read either.
  const bool exists = !fs::real_path(folder, realFolder) && !fs::real_path(path, realFile);
  return isBeneath(folder, path) && (!exists || isBeneath(realFolder, realFile));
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
