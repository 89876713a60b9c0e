// A rehearsal checks a rule and keeps nothing. It shows whether an edit can change the early passes:
//
//   pass 1   `scope:host` is not saved yet   the event reads it, and saves `guest` with no type
//   pass 2   `scope:host` is a country       the event reads it, and saves `guest` as a province
//
// If the event's new text takes those same steps when it is given each of those answers, every other rule
// will too, and only the last pass has to be taken again.

#include "frontend/language/rule_checker.h"
#include "support/overloaded.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

std::pair<Rule, RuleRecord> Instances::rehearsal(RuleId id) {
  const llvm::SaveAndRestore rehearsing(rehearsing_, true);
  std::pair<Rule, RuleRecord> found;
  RuleChecker(context_, *this, key(id), found.first, found.second).check();
  return found;
}

bool Instances::startAtLastPass() {
  if (!hasWholeHistory_ || earlyBegin_ == earlyEnd_ || loadOrder_ != context_.definitions.inLoadOrder)
    return false;
  for (const RuleId id : context_.program.rules.ids()) {
    Instance& instance = instances_[id];
    if (!instance.key.definition)
      continue;
    if (const uint64_t stamp = context_.definitions[instance.key.definition].stamp;
        std::exchange(instance.definitionStamp, stamp) == stamp)
      continue;
    const auto repeats = [&](const Result& result, const Rule& rule) {
      return result.pass == 0 || wouldRepeat(id, result.record, llvm::to_vector(rule.fires));
    };
    if (!repeats(instance.result, context_.program.rule(id)) ||
        !llvm::all_of(instance.spares, [&](const Spare& spare) { return repeats(spare.result, spare.rule); }))
      return false;
  }
  changedNames_.clear();
  firstPass_ = pass_ + 1;
  return true;
}

/// `fires` is a copy, since a rehearsal may move the program's rules.
bool Instances::wouldRepeat(RuleId id, const RuleRecord& record, llvm::SmallVector<RuleId> fires) {
  assumeAnswers(key(id).definition, record);
  const auto [rule, now] = rehearsal(id);
  rehearsalCallees_.clear();
  RuleSummary expected = record.summary;
  expected.statements = now.summary.statements;
  // Errors steer a pass only by choosing the table of a rule that nothing calls.
  if (!key(id).detached)
    expected.errors = now.summary.errors;
  return now.reusable && now.steps == record.steps && now.summary == expected &&
         llvm::equal(rule.fires, fires);
}

/// The first answer to each question is assumed. If a later one differs, the rehearsal fails, which is safe.
void Instances::assumeAnswers(DefinitionId definition, const RuleRecord& record) {
  SavedNames& saved = context_.saved;
  saved.assumeStart(definition, record.savedAtStart);
  const Overloaded assume{
      [&](const RuleRecord::Call& call) {
        const Instance& callee = instances_[call.callee];
        const auto spare = llvm::find_if(callee.spares, [&](const Spare& other) {
          return other.result.summaryVersion == call.summaryVersion;
        });
        // One that is not a spare is the current result, or has given way to it and took the same steps.
        rehearsalCallees_[call.callee] = spare == callee.spares.end() ? &callee.result : &spare->result;
      },
      [&](const RuleRecord::SavedRead& read) {
        saved.assumeFact(read.name, read.answer);
        saved.assumeTracked(read.name, read.isTracked);
      },
      [&](const RuleRecord::SavedWrite& write) { saved.assumeTracked(write.name, write.isTracked); },
      [](const RuleRecord::Arrival&) {},
      [&](const RuleRecord::Return& back) { saved.assumeSavedBy(back.entry, back.names); }};
  for (const auto& step : llvm::reverse(record.steps))
    std::visit(assume, step);
}

} // namespace bsm
