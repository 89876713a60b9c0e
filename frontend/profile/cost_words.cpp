#include "frontend/profile/cost_words.h"

#include "frontend/read/keyed_block.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

using Part = CostWords::Part;

constexpr std::pair<const char*, Part> kPartNames[] = {
    {"trigger", Part::Trigger},
    {"effect", Part::Effect},
    {"option", Part::Option},
    {"option_weight", Part::OptionWeight},
    {"not_polled", Part::NotPolled},
    {"once", Part::Once},
    {"cooldown", Part::Cooldown},
    {"mean_time", Part::MeanTime},
    {"inherits", Part::Inherits},
    {"events", Part::Events},
    {"actions", Part::Actions},
    {"drawn_events", Part::DrawnEvents},
    {"drawn_actions", Part::DrawnActions},
    {"draw_chance", Part::DrawChance},
    {"delay", Part::Delay},
    {"event_name", Part::EventName},
    {"action_name", Part::ActionName},
    {"flag_name", Part::FlagName},
};

llvm::SmallString<64> inLowerCase(llvm::StringRef word) {
  llvm::SmallString<64> lower(word);
  llvm::transform(lower, lower.begin(), llvm::toLower);
  return lower;
}

} // namespace

std::optional<Part> CostWords::partOf(llvm::StringRef key) const {
  const auto found = parts.find(inLowerCase(key));
  return found == parts.end() ? std::nullopt : std::optional(found->second);
}

double CostWords::daysIn(llvm::StringRef key) const { return units.lookup(inLowerCase(key)); }

void takeCostWords(EntryReader& in, KeyedBlock& keys, CostWords& words) {
  constexpr double kHoursInDay = 24;
  for (const Item& block : keys.takeAll("parts")) {
    KeyedBlock parts(in, block);
    for (const auto& [name, part] : kPartNames)
      for (const Item& word : parts.words(name))
        words.parts.try_emplace(word.value.lower(), part);
    parts.rejectRest();
  }
  for (const Item& unit : keys.entries("hours_in"))
    if (const std::optional<Fixed> hours = in.number(unit))
      words.units.try_emplace(unit.key.lower(), hours->toDouble() / kHoursInDay);
  words.mergesEffects |= keys.flag("merges_effects");
}

} // namespace bsm
