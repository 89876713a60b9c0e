#pragma once

#include "cli/diagnostics/render.h"

#include <nlohmann/json.hpp>

namespace bsm {

using Json = nlohmann::ordered_json;

/// Prints one document.
void printJson(llvm::raw_ostream& out, const Json& document);

/// Adds `file`, `line` and `column` to an object. They are null for a range that names no file.
void addPlace(Json& object, Places& places, SourceRange range);

} // namespace bsm
