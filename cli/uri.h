#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bsm {

/// The path of a `file:` URI, with forward slashes: `/home/a b`, `C:/mods` or `//server/share`.
std::optional<std::string> pathOfUri(std::string_view uri);

/// A `file:` URI; for a relative path, a relative reference.
std::string uriOfPath(std::string_view path);

} // namespace bsm
