#pragma once

#include "frontend/rules/program.h"
#include "support/diagnostic.h"

namespace bsm {

class BundleBuilder;
class Sources;

/// The errors that lie inside the mods' wasm modules: what is malformed, too large, imported or not exported.
Diagnostics checkWasm(const Program& program);

/// Adds the modules and their entry points, after those of the scripts. Throws Failure if checkWasm() has
/// errors.
void addWasm(BundleBuilder& builder, const Sources& sources);

} // namespace bsm
