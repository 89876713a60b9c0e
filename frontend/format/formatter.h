#pragma once

#include <string>
#include <string_view>

namespace bsm {

/// `text` with regular indentation and spacing. Its tokens, comments, byte-order mark and line ends stay, and
/// so does its choice of tabs or spaces. It must parse without errors, and a zero must follow it.
std::string formatScript(std::string_view text);

} // namespace bsm
