#pragma once

#include <string>

namespace bsm {

class Workspace;

/// Throws Failure if Make or Ninja could not read `bundle` as the target of a depfile.
void requireNameableTarget(const std::string& bundle);

/// Writes a bundle, and the list of what it was made from as both Make and Ninja read one. Throws Failure.
void writeBundleAndDepfile(const std::string& bundle, std::string_view bytes, const std::string& depfile,
                           const Workspace& workspace);

} // namespace bsm
