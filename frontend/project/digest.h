#pragma once

#include "frontend/project/project.h"
#include "support/model/mod_set.h"

namespace bsm {

/// Digests what each package defines. Comments, layout, quotes, file names and tests do not count.
ContentDigests digestContent(const Project& project, const FileStore& store);

} // namespace bsm
