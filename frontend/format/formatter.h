#pragma once

#include <string>
#include <string_view>

namespace bsm {

/// `text` with regular indentation and spacing. Only blanks and line ends come and go, and the kinds of
/// both stay. It must parse without errors, and a zero must follow it.
std::string formatScript(std::string_view text);

} // namespace bsm
