#include "frontend/games/cost/schedule.h"

#include <llvm/Support/GlobPattern.h>

namespace bsm::games {
namespace {

bool matches(llvm::StringRef pattern, llvm::StringRef word) {
  const std::optional<llvm::GlobPattern> glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob && glob->match(word);
}

double amountOf(const Entry& entry, double otherwise) {
  const std::optional<Fixed> amount = Fixed::parse(entry.value);
  return amount ? std::max(amount->toDouble(), 0.0) : otherwise;
}

/// `key = { barony = 0  county = 12 ... }`: the rows of each tier run once in so many periods, or never.
void applyTiers(const Profile::Variation& variation, llvm::ArrayRef<Entry> tiers, Schedule& schedule) {
  double rows = 0;
  double runsPerDay = 0;
  for (const Entry& tier : tiers) {
    if (const double periods = amountOf(tier, 0); periods > 0) {
      rows += variation.counts.lookup(tier.key);
      runsPerDay += variation.counts.lookup(tier.key) / (periods * variation.daysForEach);
    }
  }
  schedule.rows = rows;
  schedule.every = rows > 0 ? rows / runsPerDay : 0;
}

/// `key = { targets = vassals  max = 5 }`, perhaps several times. A list with no count has `times`.
double targetsIn(Expander& expander, const Profile::Variation& variation, llvm::ArrayRef<Entry> keys) {
  double all = 0;
  for (const Entry& key : keys) {
    if (!key.key.equals_insensitive(variation.key))
      continue;
    const Entries lists = expander.children(key);
    double sum = 0;
    for (const Entry& list : lists)
      if (list.node->isScalar() && !isNumeric(list.value))
        sum += variation.counts.contains(list.value) ? variation.counts.lookup(list.value) : variation.times;
    const Entry* most = findKey(lists, "max");
    all += most ? std::min(sum, amountOf(*most, sum)) : sum;
  }
  return all;
}

} // namespace

const Profile::Timing* timingOf(const Profile& profile, const Definition& definition) {
  if (definition.block)
    return &definition.block->timing;
  if (definition.content == Content::Action)
    return profile.findAction(definition.name);
  const llvm::StringRef type = definition.declaration().scope;
  const auto found = profile.eventTypes.find(type.empty() ? "default" : type);
  return found == profile.eventTypes.end() ? nullptr : &found->second;
}

Schedule scheduleOf(Expander& expander, const Profile::Timing& timing, llvm::ArrayRef<Entry> keys,
                    llvm::StringRef unseenCategory, const Schema& schema) {
  Schedule schedule = timing.schedule;
  for (const Profile::Variation& variation : timing.variations) {
    const auto [key, pattern] = llvm::StringRef(variation.key).split(':');
    const Entry* entry = findKey(keys, key);
    const llvm::StringRef value = key == "category" ? unseenCategory : entry ? entry->value : "";
    const bool present =
        pattern.empty() ? entry && parseFlag(value) != false : !value.empty() && matches(pattern, value);
    if (present != variation.whenPresent)
      continue;
    if (entry && variation.daysForEach != 0 && entry->isBlock()) {
      applyTiers(variation, expander.children(*entry), schedule);
      continue;
    }
    schedule.every = variation.every.value_or(schedule.every);
    if (variation.rows)
      schedule.rows = variation.rows;
    if (const double times =
            variation.counts.empty() ? variation.times : targetsIn(expander, variation, keys);
        times != 1)
      schedule.rows = times * schedule.rows.value_or(timing.scope ? schema.tables[timing.scope].rows : 1);
    // A period that is computed is not known.
    if (entry && (variation.daysForEach != 0 || variation.multipliesPeriod))
      schedule.every =
          amountOf(*entry, 0) * (variation.multipliesPeriod ? schedule.every : variation.daysForEach);
  }
  schedule.irregular = schedule.every == 0 && !schedule.onStart;
  return schedule;
}

const Entry* findKey(llvm::ArrayRef<Entry> keys, llvm::StringRef key) {
  const Entry* found =
      llvm::find_if(keys, [&](const Entry& entry) { return entry.key.equals_insensitive(key); });
  return found == keys.end() ? nullptr : found;
}

} // namespace bsm::games
