#pragma once

#include "frontend/profile/profile.h"
#include "frontend/read/file_store.h"

namespace bsm {

/// What is at fault is reported as a `manifest` error and left out.
std::unique_ptr<Profile> readProfile(const ParsedFile& file, Diagnostics& diagnostics);

} // namespace bsm
