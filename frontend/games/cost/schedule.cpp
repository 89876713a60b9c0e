#include "frontend/games/cost/schedule.h"

#include <llvm/Support/GlobPattern.h>

namespace bsm::games {
namespace {

/// `key` is `category:` and a pattern.
bool matchesCategory(llvm::StringRef key, llvm::StringRef category) {
  if (category.empty() || !key.consume_front("category:"))
    return false;
  const std::optional<llvm::GlobPattern> pattern = llvm::expectedToOptional(llvm::GlobPattern::create(key));
  return pattern && pattern->match(category);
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

Schedule scheduleOf(const Profile::Timing& timing, llvm::ArrayRef<Entry> keys, llvm::StringRef unseenCategory,
                    const Schema& schema) {
  Schedule schedule = timing.schedule;
  for (const Profile::Variation& variation : timing.variations) {
    const Entry* entry = findKey(keys, variation.key);
    const bool present = entry && parseFlag(entry->value) != false;
    if ((present || matchesCategory(variation.key, unseenCategory)) != variation.whenPresent)
      continue;
    schedule.every = variation.every.value_or(schedule.every);
    if (variation.rows)
      schedule.rows = variation.rows;
    if (variation.times != 1)
      schedule.rows =
          variation.times * schedule.rows.value_or(timing.scope ? schema.tables[timing.scope].rows : 1);
    if (const auto periods = entry && variation.daysForEach != 0 ? Fixed::parse(entry->value) : std::nullopt)
      schedule.every = std::max(0.0, periods->toDouble() * variation.daysForEach);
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
