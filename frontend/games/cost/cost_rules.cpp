#include "frontend/games/cost/cost_rules.h"

#include "frontend/games/cost/policy.h"
#include "frontend/games/cost/schedule.h"
#include "support/parallel.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallString.h>

#include <atomic>

namespace bsm::games {
namespace {

// Calls can multiply sets of arguments without end. Past these, a call runs the form that has no arguments.
constexpr uint32_t kMostForms = 2'000;
constexpr size_t kMostNodesOfDefinition = 1'000'000;
constexpr size_t kMostNodes = 3'000'000;

constexpr size_t kFormsInBatch = 8;

bool mayHoldAny(const NameFilter<64>& lookups, llvm::ArrayRef<uint32_t> names) {
  return llvm::any_of(names, [&](uint32_t name) { return lookups.mayHold(name); });
}

llvm::SmallString<128> bytesOf(llvm::ArrayRef<uint32_t> numbers) {
  return llvm::StringRef(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(uint32_t));
}

llvm::SmallString<128> keyOfForm(const Form& form) {
  llvm::SmallString<128> bytes = bytesOf({form.definition.index, form.scope.index});
  for (const Argument& argument : form.arguments)
    bytes.append({argument.name, argument.unresolved ? "?" : "=", argument.value, {"\0", 1}});
  return bytes;
}

uint64_t sharedStampOf(const Mod& mod) {
  const std::string& constants = mod.project.profile->dialect.sharedConstants;
  uint64_t stamp = 1;
  for (const ProjectFile& file : mod.project.files)
    if (file.content == Content::Include ||
        (!constants.empty() && file.path().starts_with_insensitive(constants)))
      stamp = llvm::hash_combine(stamp, mod.store[file.id].revision);
  return stamp;
}

} // namespace

CostRules::CostRules(const Project& project) : world_(project, program.schema) {
  program.policy = kCostPolicy;
  program.settings = project.settings;
}

void CostRules::update(const Mod& mod, llvm::ArrayRef<uint32_t> changedNames) {
  const Definitions& definitions = mod.definitions;
  const auto isInBase = [&](const Definition& definition) {
    return mod.project.packages[definition.package].base;
  };
  ++round_;
  uses_.assign(definitions.size(), {});
  nodesWithArguments_ = 0;
  mod_ = &mod;
  sharedStamp_ = sharedStampOf(mod);

  // A base's events and rules are read only once something leads to them.
  for (const DefinitionId id : definitions.inLoadOrder)
    if (const Definition& definition = definitions[id];
        isEntry(definition.content) &&
        (!isInBase(definition) ||
         (definition.content == Content::Action && timingOf(*mod.project.profile, definition))))
      admit(intern({id}));
  const std::vector<RuleId> loose = admitLooseBlocks(changedNames);
  reachAll(changedNames);
  std::vector<RuleId> uncalled;
  for (const DefinitionId id : definitions.inLoadOrder)
    if (isNamedRule(definitions[id].content) && !isInBase(definitions[id]) && uses_[id].forms == 0)
      uncalled.push_back(admit(intern({id})));
  reachAll(changedNames);

  program.entries.clear();
  for (const DefinitionId id : definitions.inLoadOrder)
    if (isEntry(definitions[id].content) && uses_[id].forms != 0)
      program.entries.push_back(intern({id}));
  dropUnwanted();
  for (const RuleId id : llvm::concat<const RuleId>(program.entries, loose, uncalled))
    linkFrom(id);
  llvm::copy_if(loose, std::back_inserter(program.entries), [&](RuleId id) { return (*this)[id].works; });
  std::vector<bool> listed(instances_.size());
  program.calleesFirst.clear();
  program.unreached.clear();
  for (const RuleId id : program.entries)
    listFrom(id, program.calleesFirst, listed);
  for (const RuleId id : uncalled)
    listFrom(id, program.unreached, listed);
}

std::vector<RuleId> CostRules::admitLooseBlocks(llvm::ArrayRef<uint32_t> changedNames) {
  const std::vector<ProjectFile>& files = mod_->project.files;
  looseFiles_.resize(files.size());
  std::vector<size_t> outdated;
  for (const auto [position, file, known] : llvm::enumerate(files, looseFiles_)) {
    if (!mayHoldLooseBlocks(*mod_->project.profile, file))
      continue;
    const uint64_t stamp = llvm::hash_combine(mod_->store[file.id].revision, sharedStamp_);
    if (std::exchange(known.textStamp, stamp) != stamp || mayHoldAny(known.lookups, changedNames))
      outdated.push_back(position);
  }
  forEachInParallel(outdated.size(), [&](size_t at) {
    LooseFile& found = looseFiles_[outdated[at]];
    found.lookups = {};
    found.blocks = findLooseBlocks(*mod_, files[outdated[at]], found.lookups);
    found.stamp = newStamp();
  });
  std::vector<RuleId> ids;
  for (uint32_t file = 0; file < files.size(); ++file) {
    for (uint32_t block = 0; block < looseFiles_[file].blocks.size(); ++block) {
      const RuleId id = ids.emplace_back(
          intern(bytesOf({DefinitionId::kNone, file, block}), {.file = file, .block = block}));
      (*this)[id].wanted = (*this)[id].admitted = round_;
      wave_.push_back(id);
    }
  }
  return ids;
}

RuleId CostRules::intern(Form form) {
  const llvm::SmallString<128> key = keyOfForm(form);
  return intern(key, {std::move(form)});
}

RuleId CostRules::intern(llvm::StringRef key, Instance instance) {
  auto& entry = *ids_.try_emplace(key).first;
  if (!entry.second) {
    if (freeIds_.empty()) {
      freeIds_.push_back(program.rules.add(Rule()));
      instances_.emplace_back();
    }
    entry.second = freeIds_.back();
    freeIds_.pop_back();
    instance.key = entry.first();
    (*this)[entry.second] = std::move(instance);
  }
  return entry.second;
}

/// Gives the form that stands for it, which is itself unless the budget for arguments is spent.
RuleId CostRules::admit(RuleId id) {
  Instance& instance = (*this)[id];
  instance.wanted = round_;
  if (instance.admitted == round_)
    return id;
  const Form& form = instance.form;
  Use& use = uses_[form.definition];
  if (!form.arguments.empty()) {
    size_t nodes = 0;
    for (const Declaration* part : mod_->definitions[form.definition].parts)
      nodes += part->node->size;
    if (use.forms >= kMostForms || use.nodes + nodes > kMostNodesOfDefinition ||
        nodesWithArguments_ + nodes > kMostNodes)
      return admit(intern({form.definition, form.scope}));
    use.nodes += nodes;
    nodesWithArguments_ += nodes;
  }
  ++use.forms;
  instance.admitted = round_;
  wave_.push_back(id);
  return id;
}

void CostRules::reachAll(llvm::ArrayRef<uint32_t> changedNames) {
  while (!wave_.empty()) {
    const std::vector<RuleId> wave = std::exchange(wave_, {});
    std::vector<RuleId> outdated;
    llvm::copy_if(wave, std::back_inserter(outdated), [&](RuleId id) {
      const Instance& instance = (*this)[id];
      return instance.textStamp != textStampOf(instance) || mayHoldAny(instance.pruned.lookups, changedNames);
    });
    prune(outdated);
    for (const RuleId id : wave) {
      for (Pruned::Site& site : (*this)[id].pruned.sites) {
        if (!site.wanted)
          site.wanted = intern(std::exchange(site.target, {}));
        site.admitted = admit(site.wanted);
      }
    }
  }
}

uint64_t CostRules::textStampOf(const Instance& instance) const {
  if (!instance.form.definition)
    return looseFiles_[instance.file].stamp;
  uint64_t stamp = llvm::hash_combine(mod_->definitions[instance.form.definition].stamp,
                                      instance.pruned.readsSharedText ? sharedStamp_ : 0);
  for (const DefinitionId other : instance.pruned.alsoRead)
    stamp = llvm::hash_combine(stamp, mod_->definitions[other].stamp);
  return stamp | 1U;
}

void CostRules::prune(llvm::ArrayRef<RuleId> ids) {
  forEachInParallel(llvm::divideCeil(ids.size(), kFormsInBatch), [&](size_t batch) {
    Pruner pruner(*mod_, world_);
    for (const RuleId id : ids.drop_front(batch * kFormsInBatch).take_front(kFormsInBatch)) {
      Instance& instance = (*this)[id];
      Rule& rule = program.rules[id] = Rule();
      instance.pruned = instance.form.definition
                            ? pruner.prune(instance.form, rule)
                            : pruner.prune(mod_->project.files[instance.file],
                                           looseFiles_[instance.file].blocks[instance.block], rule);
      instance.textStamp = textStampOf(instance);
      rule.stamp = newStamp();
    }
  });
}

/// A form that was not admitted has missed this update's changes, so it keeps at most its id.
void CostRules::dropUnwanted() {
  for (const RuleId id : program.rules.ids()) {
    Instance& instance = (*this)[id];
    if (instance.admitted == round_ || instance.key.empty())
      continue;
    program.rules[id] = Rule();
    instance.pruned = {};
    instance.textStamp = 0;
    if (instance.wanted != round_) {
      ids_.erase(instance.key);
      instance = {};
      freeIds_.push_back(id);
    }
  }
}

uint64_t CostRules::newStamp() {
  static std::atomic<uint64_t> stamps = 0;
  return ++stamps;
}

} // namespace bsm::games
