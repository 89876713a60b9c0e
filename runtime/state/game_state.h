#pragma once

#include "runtime/bundle/verifier.h"
#include "runtime/state/group_finder.h"
#include "runtime/state/journal.h"
#include "runtime/state/modifiers.h"
#include "runtime/state/players.h"
#include "runtime/state/timers.h"

#include <llvm/ADT/StringMap.h>

namespace bsm {

/// A bundle, and all that a save holds.
struct GameState {
  /// Its world has no rows yet.
  explicit GameState(SharedBundle shared);
  GameState(GameState&&) = delete;
  /// Makes it as new, in a time that does not depend on how many rules the bundle has.
  void clear();

  const Limits& limits() const { return bundle.settings.limits; }
  /// Whether `world_mb` allows this many bytes more.
  bool hasRoomFor(uint64_t bytes) const { return world.bytes() + bytes <= limits().worldMb << 20; }
  /// The limit that one more row would pass, if any.
  std::optional<ErrorKind> limitOnNewRow(TableId table) const;
  bool isStopped(const WasmModule& module) const { return world.get(module.stopped, kWorldRow) != 0; }
  /// With its timers and waiting events. Does nothing to a row that is not live.
  void destroy(TableId table, Slot row);

  /// Its name in the setup, or `~` and its serial.
  std::string rowId(TableId table, uint64_t serial) const;
  /// As a script names it: `country:blue`, or `world`.
  std::string pathOf(RowRef row) const;
  /// A logical value as a command's argument is written: `1.5`, `yes`, `farmer`, `blue` or `none`.
  std::string spell(TypedValue typed) const;
  /// The same, as an explanation has it: a row as its path, and nothing as `empty`.
  std::string show(std::optional<TypedValue> value) const;
  /// kNoRow unless a live row has that id.
  Slot findRow(TableId table, std::string_view id);
  /// None if there is none.
  EntryId findEntry(EntryPoint::Kind kind, std::string_view name) const;

  const SharedBundle verified;
  const Bundle& bundle;
  uint64_t seed = 0;
  int64_t day = 0;
  World world;
  ActiveModifiers modifiers;
  Timers timers;
  Players players;
  /// For the next day.
  std::vector<Command> commands;
  /// How many commands have run since the day ended, which tells their draws apart.
  uint64_t appliedToday = 0;
  /// For each table that has a population.
  IdVector<TableId, std::optional<GroupFinder>> groupFinders;

private:
  void makeGroupFinders();

  /// A table's is filled when it is first needed.
  IdVector<TableId, llvm::StringMap<uint32_t>> positionsByName_;
  std::map<std::pair<EntryPoint::Kind, std::string_view>, EntryId> entriesByName_;
};

} // namespace bsm
