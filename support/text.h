#pragma once

#include <string>
#include <string_view>

namespace bsm {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Bytes in the first character of `text`, which is not empty. A byte that is not UTF-8 is one character.
size_t characterSize(std::string_view text);

/// Valid UTF-8 with as many characters: each stray byte is read as Windows-1252.
std::string validUtf8(std::string_view text);

/// `validUtf8`, with control characters other than tab made visible, so that a terminal obeys none and XML
/// takes all.
std::string printable(std::string_view text);

/// By its byte-order mark, or by the zero in its first character.
bool isUtf16(std::string_view text);

// A line ends with LF, CRLF or CR, as it does in editors.

inline bool hasLineEnd(std::string_view text) { return text.find_first_of("\r\n") != std::string_view::npos; }

/// Where the line that holds `offset` starts.
size_t startOfLine(std::string_view text, size_t offset);

/// The offset after the first line end at or past `offset`; failing that, the end of `text`.
size_t startOfNextLine(std::string_view text, size_t offset);

/// `text` with a backslash before each of the `special` bytes.
std::string withBackslashes(std::string_view text, std::string_view special);

} // namespace bsm
