#pragma once

// The words that warnings and the cost report use for figures.

#include "analysis/cost/outline.h"

namespace bsm {

/// "0.25", "27,357", "5.5M".
std::string figure(double count);

/// "1 round", "200 countries".
std::string counted(double count, std::string_view noun);

/// "every day", "every 30 days", "20 times a day", "once", "at an unknown rate".
std::string cadenceOf(const cost::EntryPoint& entry);

/// The table's name, or "row" where it is not known.
std::string_view rowNoun(const Program& program, TableId table);

/// "200 countries" for a scan, "10 rounds" for a loop, and empty for a step that repeats nothing.
std::string sizeOf(const Program& program, const cost::Step& step);

/// The iterator's name, with its arguments filled in.
std::string iteratorName(const Program& program, const Sources& sources, const Node& scan);

/// The prefix of an iterator of this mode, such as "every_".
std::string_view iteratorPrefix(node::Scan::Mode mode);

} // namespace bsm
