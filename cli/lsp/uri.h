#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bsm::lsp {

/// The path of a `file:` URI, with forward slashes: `/home/a b`, `C:/mods` or `//server/share`.
std::optional<std::string> pathOfUri(std::string_view uri);

std::string uriOfPath(std::string_view path);

} // namespace bsm::lsp
