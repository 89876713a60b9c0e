#pragma once

#include <string>

namespace bsm {

struct Project;

/// One line for a mod of an existing game: what it was checked against, and how to get what was not there.
std::string checkedAgainst(const Project& project);

} // namespace bsm
