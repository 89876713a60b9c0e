#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// Whether the text has a `[value]` in any language.
bool showsValues(const Definition& text, const FileStore& store);

} // namespace bsm
