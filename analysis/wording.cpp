#include "analysis/wording.h"

#include "support/format.h"

#include <cmath>

namespace bsm {

std::string figure(double count) {
  constexpr std::string_view kUnits = "MBT";
  if (count >= 1e15)
    return formatted("{:.1e}", count);
  if (std::round(count) >= 1e6) {
    const auto unit = std::min(static_cast<size_t>(std::log10(count + 0.5) / 3) - 2, kUnits.size() - 1);
    return figure(count / std::pow(1000, unit + 2)) + kUnits[unit];
  }
  if (count < 10)
    return formatted("{:.2g}", count);
  const int64_t whole = std::llround(count);
  return whole < 1000 ? std::to_string(whole) : formatted("{},{:03}", whole / 1000, whole % 1000);
}

std::string counted(double count, std::string_view noun) {
  const std::string number = figure(count);
  if (number == "1" || noun.ends_with('s') || noun.size() < 2)
    return formatted("{} {}", number, noun);
  if (noun.ends_with('y') && !std::string_view("aeou").contains(noun[noun.size() - 2]))
    return formatted("{} {}ies", number, noun.substr(0, noun.size() - 1));
  return formatted("{} {}s", number, noun);
}

std::string cadenceOf(const cost::EntryPoint& entry) {
  using Cadence = cost::EntryPoint::Cadence;
  if (!entry.hasPeriod())
    return entry.cadence == Cadence::Unknown ? "at an unknown rate" : "once";
  if (entry.period < 1)
    return formatted("{} times a day", figure(1 / entry.period));
  return entry.period == 1 ? "every day" : "every " + counted(entry.period, "day");
}

std::string_view rowNoun(const Program& program, TableId table) {
  return table ? std::string_view(program.schema.tables[table].name) : "row";
}

std::string sizeOf(const Program& program, const cost::Step& step) {
  if (step.kind == cost::Step::Kind::Scan)
    return counted(step.size, rowNoun(program, program.schema.collections[step.collection].members));
  return step.kind == cost::Step::Kind::Loop ? counted(step.size, "round") : "";
}

std::string_view iteratorPrefix(node::Scan::Mode mode) {
  static constexpr std::array kPrefixes{"any_", "every_", "ordered_", "random_"};
  return kPrefixes[static_cast<size_t>(mode)];
}

std::string iteratorName(const Program& program, const Sources& sources, const Node& scan) {
  const std::string_view written = sources.text(scan.range);
  const auto& what = *scan.as<node::Scan>();
  const std::string& name = program.schema.collections[what.collection].name;
  if (written.find_first_of("$\"") == std::string_view::npos || name.empty() || name.ends_with('*'))
    return std::string(written);
  return formatted("{}{}", iteratorPrefix(what.mode), name);
}

} // namespace bsm
