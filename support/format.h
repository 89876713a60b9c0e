#pragma once

#include <llvm/ADT/StringRef.h>

#include <format>

template <>
struct std::formatter<llvm::StringRef> : std::formatter<std::string_view> {};

namespace bsm {

std::string formattedFrom(std::string_view text, std::format_args args);

/// std::format, with its machinery compiled once: inlined, it doubles the time that a file takes to build.
template <typename... Args>
std::string formatted(std::format_string<const Args&...> text, const Args&... args) {
  return formattedFrom(text.get(), std::make_format_args(args...));
}

} // namespace bsm
