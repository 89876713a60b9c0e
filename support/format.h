#pragma once

#include <llvm/ADT/StringRef.h>

#include <format>

template <>
struct std::formatter<llvm::StringRef> : std::formatter<std::string_view> {};
