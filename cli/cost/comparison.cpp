#include "cli/cost/comparison.h"

#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <cmath>
#include <map>

namespace bsm {
namespace {

using Listed = CostSnapshot::Entry;
using Work = CostSnapshot::Work;
using ByName = std::map<std::array<std::string, 3>, Listed>;

/// Sums that were added in another order differ by less.
bool differ(double a, double b) { return std::abs(a - b) > 1e-9 * std::max(a, b); }

/// Those that share a name, as the parts of an on_action do, count as one, at the dearest's place.
ByName byName(const CostSnapshot& snapshot, bool withBlocks) {
  ByName entries;
  for (Listed entry : snapshot.entries) {
    if (!withBlocks)
      entry.block.clear();
    const auto [known, added] = entries.try_emplace({entry.kind, entry.name, entry.block}, entry);
    if (added)
      continue;
    known->second.perRun.add(entry.perRun);
    if (entry.perDay)
      known->second.perDay.emplace(known->second.perDay.value_or(Work())).add(*entry.perDay);
  }
  return entries;
}

/// A day's work decides, and a run's where there is no period.
std::pair<double, double> weightOf(const std::optional<Listed>& entry) {
  if (!entry)
    return {0, 0};
  return entry->perDay ? std::pair(entry->perDay->sum(), 0.) : std::pair(0., entry->perRun.sum());
}

std::optional<std::string_view> verbFor(const CostComparison::Change& change) {
  if (!change.before || !change.after)
    return change.after ? "came" : "went";
  const auto before = weightOf(change.before);
  const auto after = weightOf(change.after);
  if (!differ(before.first, after.first) && !differ(before.second, after.second))
    return std::nullopt;
  return after > before ? "grew" : "shrank";
}

} // namespace

CostSnapshot CostSnapshot::read(const std::string& path) try {
  const Json report = Json::parse(plainText(path, readFile(path)->getBuffer()));
  if (report.at("version") != 1)
    throw Failure("the report {} has a version that this bsm cannot read", displayPath(path));
  if (report.contains("diagnostics"))
    throw Failure("{} holds errors in place of costs, so there is nothing to compare with",
                  displayPath(path));
  CostSnapshot snapshot(report);
  double listed = 0;
  for (const Entry& entry : snapshot.entries)
    listed += entry.perDay.value_or(Work()).members;
  if (report.value("entry_count", size_t{0}) > snapshot.entries.size() ||
      differ(listed, snapshot.perDay.members))
    throw Failure("{} lists only some of the entry points; write it without --top", displayPath(path));
  return snapshot;
} catch (const Json::exception& error) {
  throw Failure("{} is not a cost report ({}); `bsm cost --format json` writes one", displayPath(path),
                error.what());
}

CostSnapshot::CostSnapshot(const Json& report, bool withStatements)
    : countsStatements(withStatements && report.contains("statements_per_day")) {
  const auto work = [&](const Json& item, const std::string& unit) {
    return Work{item.at("members_per_" + unit).get<double>(),
                countsStatements ? item.at("statements_per_" + unit).get<double>() : 0};
  };
  perDay = work(report, "day");
  const auto text = [](const Json& value) { return validUtf8(value.get_ref<const std::string&>()); };
  for (const Json& item : report.at("entries")) {
    namesBlocks &= item.contains("block");
    const Json block = item.value("block", Json());
    const Json& runs = item.at("runs_per_day");
    entries.push_back({text(item.at("kind")), text(item.at("name")), block.is_null() ? "" : text(block),
                       text(item.at("file")), item.at("line").get<uint32_t>(),
                       runs.is_null() || runs == 0 ? std::nullopt : std::optional(work(item, "day")),
                       work(item, "run")});
  }
}

CostComparison::CostComparison(const CostSnapshot& earlier, const CostSnapshot& later)
    : before(earlier.perDay), after(later.perDay), countsStatements(earlier.countsStatements) {
  std::map<ByName::key_type, Change> pairs;
  for (const auto& [name, entry] : byName(earlier, earlier.namesBlocks))
    pairs[name].before = entry;
  for (const auto& [name, entry] : byName(later, earlier.namesBlocks))
    pairs[name].after = entry;
  for (auto& [name, change] : pairs) {
    if (const std::optional<std::string_view> verb = verbFor(change)) {
      change.verb = *verb;
      changes.push_back(std::move(change));
    }
  }
  std::ranges::stable_sort(changes, std::greater(), [](const Change& change) {
    const auto was = weightOf(change.before);
    const auto is = weightOf(change.after);
    return std::pair(std::abs(is.first - was.first), std::abs(is.second - was.second));
  });
}

double growthOf(double before, double after) {
  if (!differ(before, after))
    return 0;
  return before > 0 ? 100 * (after - before) / before : HUGE_VAL;
}

bool CostComparison::exceedsLimit() const {
  const auto exceeds = [&](double was, double is) {
    const double most = was * (1 + *maxGrowth / 100);
    return is > most && differ(is, most);
  };
  return maxGrowth &&
         (exceeds(before.members, after.members) || exceeds(before.statements, after.statements));
}

} // namespace bsm
