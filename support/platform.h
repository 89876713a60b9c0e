#pragma once

// What differs on Windows, and LLVM does not cover.

#include <llvm/Support/FileSystem.h>

#include <optional>
#include <string>

namespace bsm {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

/// Whether it is a symbolic link or a junction.
bool isLink(const std::string& path);
bool isLink(const llvm::sys::fs::directory_entry& entry);

/// A path from `absolutePath`, with each name that exists as its folder lists it. Windows also takes another
/// letter case, and short names such as `PROGRA~1`.
std::string spelledAsOnDisk(std::string path);

enum class RegistryHive : uint8_t { User, Machine };

/// Text from Windows' registry, with its variables expanded.
std::optional<std::string> registryText(RegistryHive hive, std::string_view key, std::string_view name);

/// Makes lines end alike on standard output and standard error, and on every system.
void printLineEndsAsGiven();

} // namespace bsm
