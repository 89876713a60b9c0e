#include "support/platform.h"

#ifdef _WIN32

#include "support/files.h"

#include <fcntl.h>
#include <io.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Windows/WindowsSupport.h>

#include <cstdio>

namespace bsm {
namespace {

std::wstring wide(std::string_view text) {
  std::wstring converted;
  llvm::ConvertUTF8toWide(text, converted);
  return converted;
}

std::string narrow(const wchar_t* text) {
  std::string converted;
  llvm::convertWideToUTF8(text, converted);
  return converted;
}

/// What the folder that holds `path` says of it.
std::optional<WIN32_FIND_DATAW> entryOf(const std::string& path) {
  llvm::SmallVector<wchar_t, MAX_PATH> native;
  if (path.find_first_of("*?") != std::string::npos || llvm::sys::windows::widenPath(path, native))
    return std::nullopt;
  WIN32_FIND_DATAW entry{};
  const llvm::ScopedFindHandle search(FindFirstFileW(llvm::c_str(native), &entry));
  return search ? std::optional(entry) : std::nullopt;
}

} // namespace

bool isLink(const std::string& path) {
  // OneDrive's files are reparse points too, but do not stand for another name.
  const std::optional<WIN32_FIND_DATAW> entry = entryOf(path);
  return entry && (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(entry->dwReserved0) != 0;
}

bool isLink(const llvm::sys::fs::directory_entry& entry) { return isLink(entry.path()); }

std::string spelledAsOnDisk(std::string path) {
  std::string spelled = llvm::sys::path::root_path(path).str();
  for (const llvm::StringRef name : llvm::split(llvm::sys::path::relative_path(path), '/')) {
    const std::optional<WIN32_FIND_DATAW> entry = entryOf(joinPath(spelled, name));
    spelled = joinPath(spelled, entry ? narrow(entry->cFileName) : name.str());
  }
  return spelled;
}

std::optional<std::string> registryText(RegistryHive hive, std::string_view key, std::string_view name) {
  constexpr size_t kLongestPath = 32767;
  std::wstring text(kLongestPath, L'\0');
  DWORD bytes = text.size() * sizeof(wchar_t);
  if (RegGetValueW(hive == RegistryHive::User ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, wide(key).c_str(),
                   wide(name).c_str(), RRF_RT_REG_SZ, nullptr, text.data(), &bytes) != ERROR_SUCCESS ||
      text.front() == L'\0')
    return std::nullopt;
  return narrow(text.c_str());
}

void printLineEndsAsGiven() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
}

} // namespace bsm

#else

namespace bsm {

bool isLink(const std::string& path) { return llvm::sys::fs::is_symlink_file(path); }

bool isLink(const llvm::sys::fs::directory_entry& entry) {
  return entry.type() == llvm::sys::fs::file_type::symlink_file;
}

std::string spelledAsOnDisk(std::string path) { return path; }

std::optional<std::string> registryText(RegistryHive, std::string_view, std::string_view) {
  return std::nullopt;
}

void printLineEndsAsGiven() {}

} // namespace bsm

#endif
