#include "frontend/check/instances.h"

#include "frontend/check/large_stack.h"
#include "frontend/check/rule_checker.h"
#include "support/overloaded.h"

#include <llvm/ADT/SmallString.h>

#include <atomic>

namespace bsm {
namespace {

/// In a mod of an existing game, further forms of one rule are taken as unknown.
constexpr uint32_t kMostFormsOfAnOpenRule = 2'000;
/// An error takes as much memory as this many entries.
constexpr uint64_t kEntriesForAnError = 3;

llvm::SmallString<128> encode(const RuleKey& key) {
  llvm::SmallString<128> bytes;
  const auto numbers = [&](auto... values) {
    const std::array words{static_cast<uint32_t>(values)...};
    bytes.append(llvm::StringRef(reinterpret_cast<const char*>(words.data()), sizeof(words)));
  };
  numbers(key.definition.index, key.role, key.scope.self.index, key.scope.root.index, key.scope.prev.index,
          key.scope.hasPrev | key.detached << 1, key.saved.size());
  for (const auto& [name, saved] : key.saved) {
    const Type other = saved.other.value_or(saved.type);
    numbers(name.index, saved.type.kind, saved.type.index, other.kind, other.index, saved.source);
  }
  for (const Argument& argument : key.arguments)
    bytes.append({argument.name, argument.unresolved ? "?" : "=", argument.value, {"\0", 1}});
  return bytes;
}

} // namespace

RuleId Instances::intern(RuleKey key) {
  Forms& forms = forms_[key.definition];
  if (!forms.first && !forms.hasOthers)
    return forms.first = add(std::move(key));
  if (forms.first && instances_[forms.first].key == key)
    return forms.first;
  forms.hasOthers = true;
  auto& entry = *ids_.try_emplace(encode(key)).first;
  if (!entry.second) {
    entry.second = add(std::move(key));
    instances_[entry.second].encodedKey = entry.first();
  }
  return entry.second;
}

RuleId Instances::add(RuleKey key) {
  if (freeIds_.empty()) {
    freeIds_.push_back(context_.program.rules.add(Rule()));
    instances_.resize(instances_.size() + 1);
  }
  const RuleId id = freeIds_.back();
  freeIds_.pop_back();
  instances_[id].key = std::move(key);
  return id;
}

void Instances::startPass(std::vector<uint32_t> changedNames) {
  ++pass_;
  changedNames_ = std::move(changedNames);
  uses_.assign(context_.definitions.size(), {});
  forms_.resize(context_.definitions.size());
  // Most definitions have one form.
  if (pass_ == 1)
    context_.program.rules.reserve(2 * context_.definitions.size());
  argumentSets_ = 0;
  repeatedEntries_ = 0;
  leastSizes_.forget();
}

Instances::Refusal Instances::visit(RuleId id) {
  Instance& instance = instances_[id];
  if (const Refusal refusal = admit(instance); refusal != Refusal::None || instance.pass == pass_)
    return refusal;
  Use& use = uses_[instance.key.definition];
  const uint64_t repeated = repeatedEntriesOf(instance.key);
  repeatedEntries_ += repeated;
  ++use.visits;
  argumentSets_ += instance.key.arguments.empty() ? 0 : 1;
  use.active = true;
  const auto update = [&] {
    if (!isUpToDate(instance))
      check(id);
  };
  if (++depth_ % kCallsForEachStack == 0)
    onLargeStack(update);
  else
    update();
  --depth_;
  repeatedEntries_ += repeated > 0 ? kEntriesForAnError * instance.record.diagnostics.size() : 0;
  use.active = false;
  instance.pass = pass_;
  llvm::append_range(fired_, context_.program.rule(id).fires);
  return Refusal::None;
}

Instances::Refusal Instances::admit(const Instance& instance) {
  const Use& use = uses_[instance.key.definition];
  if (instance.pass == pass_)
    return Refusal::None;
  // In a rehearsal, a call that the pass did not make is one that it refused.
  if (use.active || rehearsing_)
    return Refusal::Recursion;
  if (depth_ > kMaxCallDepth)
    return Refusal::TooDeep;
  if (!context_.profile() && !instance.key.arguments.empty() &&
      leastSizes_.of(instance.key.definition) > kMaxStatements)
    return Refusal::TooLarge;
  const bool tooMany = (context_.profile() && use.visits >= kMostFormsOfAnOpenRule) ||
                       (argumentSets_ >= kMaxArgumentSets && !instance.key.arguments.empty());
  if (tooMany)
    return Refusal::TooMany;
  // Only a call has a place at which to report it.
  const uint64_t repeated = depth_ > 0 ? repeatedEntriesOf(instance.key) : 0;
  return repeated > 0 && repeatedEntries_ + repeated > kMaxRepeatedEntries ? Refusal::TooMuch : Refusal::None;
}

uint64_t Instances::repeatedEntriesOf(const RuleKey& key) {
  Use& use = uses_[key.definition];
  if (context_.profile() || (use.visits == 0 && key.arguments.empty()))
    return 0;
  if (!use.size)
    use.size.emplace(context_, key.definition);
  return use.size->entries(key.arguments);
}

bool Instances::isUpToDate(const Instance& instance) {
  const RuleRecord& record = instance.record;
  if (instance.pass == 0 || instance.pass + 1 != pass_ || !record.reusable || context_.saved.tracksAny() ||
      instance.definitionStamp != context_.definitions[instance.key.definition].stamp ||
      llvm::any_of(changedNames_, [&](uint32_t name) { return record.lookups.mayHold(name); }))
    return false;
  const Overloaded holds{
      [&](const RuleRecord::Call& call) {
        return visit(call.callee) == Refusal::None && summaryVersion(call.callee) == call.summaryVersion;
      },
      [&](const RuleRecord::SavedRead& read) { return context_.saved.ask(read.name) == read.answer; },
      [&](const RuleRecord::SavedWrite& write) {
        context_.saved.noteSave(write.name, write.type);
        return true;
      }};
  return llvm::all_of(record.steps, [&](const auto& step) { return std::visit(holds, step); });
}

void Instances::revisit(RuleId id) {
  uses_[key(id).definition].active = true;
  ++depth_;
  check(id);
  --depth_;
  uses_[key(id).definition].active = false;
}

void Instances::rehearse(RuleId id) {
  Rule rule;
  RuleRecord record;
  rehearsing_ = true;
  RuleChecker(context_, *this, key(id), rule, record).check();
  rehearsing_ = false;
}

void Instances::check(RuleId id) {
  static std::atomic<uint64_t> stamps = 0;
  Instance& instance = instances_[id];
  Rule rule;
  RuleRecord record;
  RuleChecker(context_, *this, instance.key, rule, record).check();
  rule.stamp = ++stamps;
  // Types that were tracked are no part of the record.
  record.reusable &= !context_.saved.tracksAny();
  instance.summaryVersion += record.summary == instance.record.summary ? 0 : 1;
  instance.record = std::move(record);
  instance.definitionStamp = context_.definitions[instance.key.definition].stamp;
  context_.program.rules[id] = std::move(rule);
}

void Instances::dropUnvisited() {
  for (const RuleId id : context_.program.rules.ids()) {
    Instance& instance = instances_[id];
    if (instance.pass == pass_ || !instance.key.definition)
      continue;
    if (instance.encodedKey.empty())
      forms_[instance.key.definition].first = {};
    else
      ids_.erase(instance.encodedKey);
    instance = {};
    context_.program.rules[id] = Rule();
    freeIds_.push_back(id);
  }
}

} // namespace bsm
