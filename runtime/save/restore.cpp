#include "runtime/save/restoration.h"
#include "runtime/save/save.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

/// A save, and how the bundle's mod set differs from its own.
struct OpenedSave {
  OpenedSave(std::string_view bytes, const Bundle& bundle) {
    ArchiveReader reader(kSaveFormat, bytes);
    isFirstFormat = reader.version() == 1;
    file = isFirstFormat ? decodeFirstFormat(reader, bundle) : decodeSaveFile(reader);
    changes = ModSet::of(bundle).differencesFrom(file.modSet);
    const auto gameOf = [](const ContentDigests& packages) {
      return packages.empty() ? "" : packages.front().name;
    };
    if (gameOf(file.modSet.packages) != gameOf(bundle.packages))
      throw Failure("the save was made with another mod set: it is of the game `{}`, and this is `{}`",
                    gameOf(file.modSet.packages), gameOf(bundle.packages));
  }

  [[noreturn]] void refuse() const {
    throw Failure("the save was made with another mod set: {}. {}", llvm::join(changes, "; "),
                  isFirstFormat
                      ? "It has format 1: load it with the content that made it and save it again, and "
                        "`bsm run --migrate` can then carry it over"
                      : "`bsm run --migrate` carries it over");
  }

  SaveFile file;
  bool isFirstFormat = false;
  std::vector<std::string> changes;
};

void restorePlayers(Restoration& restoration) {
  Players& players = restoration.state.players = std::move(restoration.save.players);
  const TableId playable = restoration.schema.playable;
  const bool isSameTable = playable && playable == restoration.findTable(restoration.save.playable);
  requireSound(players.byName.contains(kAiPlayer), "the list of players");
  for (auto& [name, player] : players.byName) {
    requireSound(player.role <= PlayerRole::Observer &&
                     (player.role == PlayerRole::Ai) == (name == kAiPlayer),
                 "a player");
    if (!isSameTable)
      player.countries.clear();
  }
  for (const auto& [country, name] : players.controllers) {
    requireSound(players.byName.contains(name), "a country's controller");
    if (!isSameTable || restoration.rows[playable].isLost(country))
      ++restoration.losses.count("control", name, "the player's country is lost");
    else
      restoration.world.set(restoration.state.bundle.human, restoration.world.rows(playable).find(country),
                            1);
  }
  if (!isSameTable)
    players.controllers.clear();
}

std::vector<Migration::Loss> restore(GameState& state, SaveFile save, bool hasChanged) {
  requireSound(save.day >= 0 && save.day < kLargestSavedCount, "the day");
  state.seed = save.seed;
  state.day = save.day;
  state.appliedToday = save.appliedToday;
  state.commands = std::move(save.commands);
  Restoration restoration(state, std::move(save), hasChanged);
  restoreCells(restoration);
  restoreHiddenFields(restoration);
  restoreTimers(restoration);
  restorePlayers(restoration);
  std::vector<Migration::Loss> losses = restoration.losses.list();
  if (!hasChanged && !losses.empty())
    requireSound(false, losses.front().kind, losses.front().name);
  return losses;
}

} // namespace

void restoreSave(GameState& state, std::string_view bytes) {
  OpenedSave save(bytes, state.bundle);
  if (!save.changes.empty())
    save.refuse();
  restore(state, std::move(save.file), /*hasChanged=*/false);
}

Migration migrateSave(GameState& state, std::string_view bytes) {
  OpenedSave save(bytes, state.bundle);
  const bool hasChanged = !save.changes.empty();
  if (hasChanged && save.isFirstFormat)
    save.refuse();
  Migration migration{.changes = std::move(save.changes)};
  const std::set<std::string> known(save.file.migrationActions.begin(), save.file.migrationActions.end());
  for (const EntryPoint& entry : state.bundle.entries)
    if (hasChanged && entry.onMigrate && entry.kind == EntryPoint::Kind::Action &&
        !known.contains(entry.name))
      migration.actions.push_back(entry.name);
  migration.losses = restore(state, std::move(save.file), hasChanged);
  return migration;
}

} // namespace bsm
