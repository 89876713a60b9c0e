#pragma once

#include "frontend/syntax/parser.h"

namespace bsm {

/// Reads the `key:0 "text"` lines of an existing game's localisation file as `key = "text"` entries. A line
/// at fault keeps its key if it has one. The root's key is the file's header, such as `l_english`.
ParseResult parseLocalisation(FileId file, std::string_view text);

} // namespace bsm
