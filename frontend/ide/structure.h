#pragma once

// Views of one file. They need only its tree and its names, so a file outside any project has them too.

#include "frontend/ide/answers.h"
#include "frontend/syntax/tree.h"

#include <span>

namespace bsm::ide {

/// The entries that declare something, and at the top level all blocks. `names` are in order of place.
std::vector<OutlineEntry> outlineOf(const SyntaxTree& tree, std::span<const Occurrence> names);

/// In order of place, as `names` are.
std::vector<Highlight> highlightsOf(const SyntaxTree& tree, std::span<const Occurrence> names);
/// The same for a localisation file.
std::vector<Highlight> highlightsOfTexts(const SyntaxTree& tree);

} // namespace bsm::ide
