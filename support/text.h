#pragma once

#include <string>
#include <string_view>

namespace bsm {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Bytes in the first character of `text`, which is not empty. A byte that is not UTF-8 is one character.
size_t characterSize(std::string_view text);

/// Valid UTF-8 with as many characters: each stray byte is read as Windows-1252.
std::string validUtf8(std::string_view text);

/// `validUtf8`, with control characters other than tab made visible, so that a terminal obeys none.
std::string printable(std::string_view text);

/// `text` with a backslash before each of the `special` bytes.
std::string withBackslashes(std::string_view text, std::string_view special);

} // namespace bsm
