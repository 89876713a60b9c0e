#include "frontend/profile/cost_words.h"

#include "frontend/read/keyed_block.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

using Part = CostWords::Part;

constexpr std::pair<const char*, Part> kPartNames[] = {
#define BSM_PART(name, key) {key, Part::name},
#include "frontend/profile/parts.def"
#undef BSM_PART
};

llvm::SmallString<64> inLowerCase(llvm::StringRef word) {
  llvm::SmallString<64> lower(word);
  llvm::transform(lower, lower.begin(), llvm::toLower);
  return lower;
}

void readNarrowings(EntryReader& in, const Item& item, std::vector<CostWords::Narrowing>& narrowings) {
  KeyedBlock keys(in, item);
  const std::vector<std::string> tests = keys.texts("tests");
  const std::string exactFrom = keys.text("exact_from");
  const std::optional<Item> answer = keys.take("answer");
  for (const std::string& wider : keys.texts("for"))
    for (const std::string& test : tests)
      narrowings.push_back(
          {wider, test, item.key.str(), !answer || in.flag(*answer).value_or(true), exactFrom});
  keys.rejectRest();
}

} // namespace

CostWords::Parts CostWords::partsOf(SoughtName word) const {
  return partsFilter.mayHold(word.fingerprint) ? parts.lookup(inLowerCase(word.text)) : Parts();
}

double CostWords::daysIn(llvm::StringRef key) const { return units.lookup(inLowerCase(key)); }

void takeCostWords(EntryReader& in, KeyedBlock& keys, CostWords& words) {
  constexpr double kHoursInDay = 24;
  for (const Item& block : keys.takeAll("parts")) {
    KeyedBlock parts(in, block);
    for (const auto& [name, part] : kPartNames)
      for (const Item& word : parts.words(name)) {
        words.parts[word.value.lower()].bits |= uint64_t{1} << static_cast<unsigned>(part);
        words.partsFilter.add(fingerprintOf(word.value));
      }
    parts.rejectRest();
  }
  for (const Item& unit : keys.entries("hours_in"))
    if (const std::optional<Fixed> hours = in.number(unit))
      words.units.try_emplace(unit.key.lower(), hours->toDouble() / kHoursInDay);
  for (const Item& list : keys.entries("lists"))
    if (const std::optional<llvm::StringRef> iterator = in.word(list))
      words.lists.try_emplace(list.key, *iterator);
  for (const Item& item : keys.entries("narrower"))
    readNarrowings(in, item, words.narrowings);
  llvm::append_range(words.runAtStart, keys.texts("run_at_start"));
  words.mergesEffects |= keys.flag("merges_effects");
}

} // namespace bsm
