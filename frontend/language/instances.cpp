#include "frontend/language/instances.h"

#include "frontend/language/large_stack.h"
#include "frontend/language/rule_checker.h"
#include "support/overloaded.h"

#include <llvm/ADT/SmallString.h>

#include <atomic>

namespace bsm {
namespace {

/// An error takes as much memory as this many entries.
constexpr uint64_t kEntriesForAnError = 3;
/// Bounds the memory of a project that takes very many passes. Past it, a rule is checked again at each edit.
constexpr size_t kMostSpareResults = 6;

llvm::SmallString<128> encode(const RuleKey& key) {
  llvm::SmallString<128> bytes;
  const auto numbers = [&](auto... values) {
    const std::array words{static_cast<uint32_t>(values)...};
    bytes.append(llvm::StringRef(reinterpret_cast<const char*>(words.data()), sizeof(words)));
  };
  numbers(key.definition.index, key.role, key.scope.self.index, key.scope.root.index, key.scope.prev.index,
          key.scope.hasPrev | key.detached << 1 | key.scope.inCommand << 2, key.saved.size());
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

void Instances::startCheck(std::vector<uint32_t> changedNames) {
  changedNames_ = std::move(changedNames);
  firstPass_ = pass_ + 1;
  earlyBegin_ = earlyEnd_ = 0;
  loadOrder_ = context_.definitions.inLoadOrder;
  hasWholeHistory_ = true;
}

void Instances::startPass() {
  ++pass_;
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
  if (rehearsalCallees_.contains(id))
    return Refusal::None;
  Instance& instance = instances_[id];
  if (const Refusal refusal = admit(instance); refusal != Refusal::None || instance.pass == pass_)
    return refusal;
  Use& use = uses_[instance.key.definition];
  const uint64_t repeated = repeatedEntriesOf(instance.key);
  repeatedEntries_ += repeated;
  ++use.visits;
  argumentSets_ += instance.key.arguments.empty() ? 0 : 1;
  use.active(instance.key.role) = true;
  if (++depth_ % kCallsForEachStack == 0)
    onLargeStack([&] { update(id); });
  else
    update(id);
  --depth_;
  repeatedEntries_ += repeated > 0 ? kEntriesForAnError * instance.result.record.diagnostics.size() : 0;
  use.active(instance.key.role) = false;
  instance.pass = pass_;
  llvm::append_range(fired_, context_.program.rule(id).fires);
  return Refusal::None;
}

Instances::Refusal Instances::admit(const Instance& instance) {
  Use& use = uses_[instance.key.definition];
  if (instance.pass == pass_)
    return Refusal::None;
  // In a rehearsal, a call that the pass did not make is one that it refused.
  if (use.active(instance.key.role) || rehearsing_)
    return Refusal::Recursion;
  if (depth_ > kMaxCallDepth)
    return Refusal::TooDeep;
  if (!instance.key.arguments.empty() && leastSizes_.of(instance.key.definition) > kMaxStatements)
    return Refusal::TooLarge;
  if (argumentSets_ >= kMaxArgumentSets && !instance.key.arguments.empty())
    return Refusal::TooMany;
  // Only a call has a place at which to report it.
  const uint64_t repeated = depth_ > 0 ? repeatedEntriesOf(instance.key) : 0;
  return repeated > 0 && repeatedEntries_ + repeated > kMaxRepeatedEntries ? Refusal::TooMuch : Refusal::None;
}

uint64_t Instances::repeatedEntriesOf(const RuleKey& key) {
  Use& use = uses_[key.definition];
  if (use.visits == 0 && key.arguments.empty())
    return 0;
  if (!use.size)
    use.size.emplace(context_, key.definition);
  return use.size->entries(key.arguments);
}

void Instances::update(RuleId id) {
  Instance& instance = instances_[id];
  instance.definitionStamp = context_.definitions[instance.key.definition].stamp;
  const SavedTypes savedAtStart = context_.saved.atStartOf(instance.key.definition);
  if (!holds(instance.result, instance.key, savedAtStart)) {
    const auto spare = llvm::find_if(
        instance.spares, [&](const Spare& other) { return holds(other.result, instance.key, savedAtStart); });
    if (spare == instance.spares.end()) {
      check(id);
    } else {
      std::swap(instance.result, spare->result);
      std::swap(context_.program.rules[id], spare->rule);
    }
  }
  instance.result.pass = pass_;
  // A rule that is too large stops following its calls, so its steps depend on the size of others.
  hasWholeHistory_ &=
      instance.result.record.reusable && instance.result.record.summary.statements <= kMaxStatements;
}

/// Takes the record's steps again. Up to the first that comes out differently, a check would take them too.
bool Instances::holds(const Result& result, const RuleKey& key, const SavedTypes& savedAtStart) {
  const DefinitionId definition = key.definition;
  const RuleRecord& record = result.record;
  if (result.pass == 0 || !record.reusable || record.savedAtStart != savedAtStart)
    return false;
  if (result.pass < firstPass_ &&
      (result.definitionStamp != context_.definitions[definition].stamp ||
       llvm::any_of(changedNames_, [&](uint32_t name) { return record.lookups.mayHold(name); })))
    return false;
  SavedNames& saved = context_.saved;
  const Overloaded repeats{
      [&](const RuleRecord::Call& call) {
        return visit(call.callee) == Refusal::None && summaryVersion(call.callee) == call.summaryVersion;
      },
      [&](const RuleRecord::SavedRead& read) {
        return saved.isTracked(read.name) == read.isTracked && saved.ask(read.name) == read.answer;
      },
      [&](const RuleRecord::SavedWrite& write) {
        saved.noteSave(write.name, write.type, write.isLet);
        return saved.isTracked(write.name) == write.isTracked;
      },
      [&](const RuleRecord::Arrival& arrival) {
        saved.noteArrival(arrival.entry, arrival.names);
        return true;
      },
      [&](const RuleRecord::Return& back) { return saved.savedBy(back.entry) == back.names; }};
  if (!llvm::all_of(record.steps, [&](const auto& step) { return std::visit(repeats, step); }))
    return false;
  if (isEntry(context_.definitions[definition].content) && !key.scope.inCommand)
    saved.noteDeparture(definition, record.summary.savedAtEnd);
  return true;
}

void Instances::revisit(RuleId id) {
  uses_[key(id).definition].active(key(id).role) = true;
  ++depth_;
  update(id);
  --depth_;
  uses_[key(id).definition].active(key(id).role) = false;
}

void Instances::check(RuleId id) {
  static std::atomic<uint64_t> stamps = 0;
  Instance& instance = instances_[id];
  Rule rule;
  RuleRecord record;
  RuleChecker(context_, *this, instance.key, rule, record).check();
  rule.stamp = ++stamps;
  setAside(id);
  const auto alike = llvm::find_if(
      instance.spares, [&](const Spare& other) { return other.result.record.summary == record.summary; });
  const uint32_t summaryVersion =
      alike != instance.spares.end() ? alike->result.summaryVersion : ++summaryVersions_;
  instance.result = {std::move(record), context_.definitions[instance.key.definition].stamp, pass_,
                     summaryVersion};
  context_.program.rules[id] = std::move(rule);
}

void Instances::setAside(RuleId id) {
  Instance& instance = instances_[id];
  if (instance.result.pass == 0)
    return;
  if (instance.spares.size() == kMostSpareResults) {
    const auto oldest =
        std::ranges::min_element(instance.spares, {}, [](const Spare& spare) { return spare.result.pass; });
    hasWholeHistory_ &= !isInUse(oldest->result.pass);
    instance.spares.erase(oldest);
  }
  instance.spares.push_back(
      {std::exchange(instance.result, {}), std::exchange(context_.program.rules[id], Rule())});
}

void Instances::finishCheck() {
  if (earlyEnd_ == 0) {
    earlyBegin_ = firstPass_;
    earlyEnd_ = pass_;
  }
  for (const RuleId id : context_.program.rules.ids()) {
    Instance& instance = instances_[id];
    if (instance.pass != pass_)
      setAside(id);
    if (std::erase_if(instance.spares, [&](const Spare& spare) {
          return !isInUse(spare.result.pass) || !spare.result.record.reusable;
        }) != 0)
      instance.spares.shrink_to_fit();
    if (isInUse(instance.pass) || !instance.key.definition)
      continue;
    if (instance.encodedKey.empty())
      forms_[instance.key.definition].first = {};
    else
      ids_.erase(instance.encodedKey);
    instance = {};
    freeIds_.push_back(id);
  }
}

} // namespace bsm
