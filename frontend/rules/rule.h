#pragma once

#include "frontend/rules/node.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

#include <memory>

namespace bsm {

enum class RuleKind : uint8_t {
#define BSM_RULE_KIND(name, noun) name,
#define BSM_OTHER_KIND(name, noun)
#include "frontend/rules/kinds.def"
};

/// When the engine starts a rule by itself.
struct Schedule {
  /// The period in days, or 0 if it has none. A whole number, except in a game profile.
  double every = 0;
  uint32_t offset = 0;
  /// Each row has a day of its own in the period.
  bool spread = false;
  bool onStart = false;
  /// It runs once, when a save that did not have it is migrated.
  bool onMigrate = false;
  /// It runs on a country when a player chooses it.
  bool onChooseCountry = false;
  /// From a profile: the runs in one period, where that is not the rows of the rule's scope.
  std::optional<double> rows;
  /// From a profile: the engine starts it, but how often is not known.
  bool irregular = false;
};

/// A key of the game's text, where a script names it.
struct TextUse {
  std::string_view key;
  SourceRange range;
  /// None if no language has it. Its body has a Log, or else an Empty, for each of Program::languages.
  RuleId text;
};

struct Option {
  std::string_view name;
  /// Null in a game without text.
  const TextUse* text = nullptr;
  SourceRange range;
  Body trigger;
  /// Null for 1.
  Value aiChance = nullptr;
  Body effect;
};

struct Parameter {
  SavedNameId name;
  Type type;
};

/// What an event, action, command, system, hook or polled block has besides its effect.
struct Entry {
  /// What reports call it: "event", "hook", or a profile's word, such as "decision".
  std::string_view label;
  Schedule schedule;
  /// From a profile: tested once at the start, so it costs nothing, but it narrows the rows (`allowed`).
  Body allowed;
  Body trigger;
  /// The key of the trigger block, if there is one. For a polled block, its own key.
  SourceRange triggerKey;
  /// From a profile: the key of a block that would narrow the rows at no cost, and that it lacks.
  std::string_view missingPrefilter;
  /// Where an action has several definitions: its name in each.
  std::span<const SourceRange> names;

  // Events.
  const TextUse* title = nullptr;
  const TextUse* desc = nullptr;
  /// Null for 100.
  Value chance = nullptr;
  uint32_t cooldown = 0;
  bool fireOnce = false;
  /// A Row of the playable table; null if nobody can be asked.
  Value recipient = nullptr;
  uint32_t timeout = 30;
  std::span<const Option> options;

  // Commands.
  std::span<const Parameter> parameters;
  /// The parameter whose row the sender must control, or none.
  SavedNameId control;
  bool observers = false;
};

/// A definition after type checking. A named condition, formula or effect gives one rule for each scope and
/// set of arguments that it is called with, so rules hold no parameters and every path has its table.
/// A rule is immutable: checking it again makes a new one, with a new `stamp`.
struct Rule {
  using Arena = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 512, 512, 2>;

  RuleKind kind = RuleKind::Effect;
  std::string_view name;
  /// The name in the definition, and where the definition ends.
  SourceRange range;
  uint32_t end = 0;
  /// The table of `this`; none where it is not known.
  TableId scope;
  /// The tables of the caller's `root` and `prev`, if the rule or one that it calls uses them.
  TableId root;
  TableId prev;
  /// The definition has `$PARAMETERS$`, so an edit to its text would change other rules too.
  bool hasParameters = false;
  /// Something that was pruned from it may name its caller's rows.
  bool namesOuterRow = false;
  /// A named rule's statements, or an entry's effect. An action's ends with a Fire for each of its `events`,
  /// each of its `actions`, and each rule that names it in `on`.
  Body body;
  /// Null for a named condition, formula or effect.
  const Entry* entry = nullptr;
  /// The named rules that it calls, and the events and actions that it fires: each once, in order.
  llvm::SmallVector<RuleId, 2> calls;
  llvm::SmallVector<RuleId, 2> fires;
  llvm::SmallVector<const TextUse*, 0> texts;
  /// The `desc` of a test or a step, by where that begins.
  llvm::DenseMap<uint32_t, const TextUse*> descriptions;
  /// Differs between any two rules that a workspace has made, so results can be cached by it.
  uint64_t stamp = 0;
  Arena arena;
};

/// Starts to fetch the rule's last nodes from memory, which for most rules is all of them.
void prefetch(const Rule& rule);

/// Visits the outermost nodes of the rule, in its trigger and options too.
void forEachChild(const Rule& rule, llvm::function_ref<void(const Node&)> visit);

/// Visits every node of the rule, in its trigger and options too. It does not follow calls.
void forEachNode(const Rule& rule, llvm::function_ref<void(const Node&)> visit);

} // namespace bsm
