#include "frontend/scenarios/scenario.h"

#include "frontend/read/keyed_block.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace bsm {
namespace {

constexpr uint64_t kMostScenarioDays = 1'000'000;

Scenario::Send readSend(EntryReader& in, const Item& item) {
  KeyedBlock keys(in, item);
  Scenario::Send send;
  for (const auto& [key, word] : {std::pair{"player", &send.player}, {"type", &send.type}}) {
    const std::optional<Item> given = keys.take(key);
    if (given)
      *word = in.text(*given).value_or("");
    else if (item.isBlock())
      in.keyError(error::kMissingParameter, item, "this command has no `{}`", key);
    if (given && word == &send.type) {
      in.expect(*given, Symbol::Kind::Command);
      in.mention(given->value, Symbol::Kind::Command);
    }
  }
  if (const std::optional<Item> result = keys.take("result"))
    send.result = {in.text(*result).value_or(""), in.valueRange(*result)};
  for (const Item& argument : keys.rest()) {
    if (argument.key.equals_insensitive("day"))
      in.keyError(error::kSyntax, argument, "a scenario's command has no `day`: it is sent on the next one");
    if (send.type == "choose_option" && argument.key == "event") {
      in.expect(argument, Symbol::Kind::Event);
      in.mention(argument.value, Symbol::Kind::Event);
    }
    send.arguments.emplace_back(argument.key, in.text(argument).value_or(""));
  }
  return send;
}

void requireDayForEachCommand(EntryReader& in, const Scenario& scenario) {
  for (const Scenario::Step& step : llvm::reverse(scenario.steps)) {
    if (std::holds_alternative<Scenario::Advance>(step.what))
      return;
    if (std::holds_alternative<Scenario::Send>(step.what)) {
      in.report(error::kSyntax, step.range, "this command is never sent, since no `advance` follows it");
      return;
    }
  }
}

Scenario readScenario(EntryReader& in, const Item& definition) {
  KeyedBlock keys(in, definition);
  Scenario scenario{definition.key.str(), in.keyRange(definition),
                    keys.count("seed", 0, INT64_MAX / Fixed::kScale).value_or(0)};
  const auto add = [&](const Item& item, auto what) {
    scenario.steps.emplace_back(in.keyRange(item), std::move(what));
  };
  for (const auto& [key, role] : {std::pair{"effect", Role::Effect}, {"expect", Role::Condition}})
    for (const Item& item : keys.takeAll(key))
      add(item, Scenario::Run{role, item.node});
  for (const Item& item : keys.takeAll("command"))
    add(item, readSend(in, item));
  uint64_t days = 0;
  for (const Item& item : keys.takeAll("advance")) {
    const Scenario::Advance advance{in.count(item, 1, INT32_MAX).value_or(0)};
    if (std::exchange(days, days + advance.days) <= kMostScenarioDays && days > kMostScenarioDays)
      in.valueError(error::kTooLarge, item, "this scenario runs for more than {} days", kMostScenarioDays);
    add(item, advance);
  }
  for (const Item& item : keys.takeAll("expect_error"))
    add(item, Scenario::ExpectError{{in.text(item).value_or(""), in.valueRange(item)}});
  keys.rejectRest();
  std::ranges::sort(scenario.steps, {}, &Scenario::Step::range);
  if (keys.rest().empty())
    requireDayForEachCommand(in, scenario);
  return scenario;
}

} // namespace

std::vector<Scenario> readScenarios(EntryReader& in) {
  std::vector<Scenario> scenarios;
  llvm::StringSet<> names;
  for (const Item& item : in.fileEntries()) {
    if (!names.insert(item.key).second)
      in.keyError(error::kDuplicate, item, "this file already has a scenario `{}`", item.key);
    scenarios.push_back(readScenario(in, item));
  }
  return scenarios;
}

} // namespace bsm
