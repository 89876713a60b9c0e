// The header's "Menus".

#include "runtime/api/edge.h"
#include "runtime/state/modifiers.h"

using namespace bsm;
using namespace bsm::api;

const bsm_item* bsm_game_list(bsm_game* game, bsm_kind kind, size_t* count, bsm_error** error) {
  return withGame(game, error, [&](const Game&) {
    const std::span<const bsm_item> items = game->catalog().list(kind);
    *given(count, "count") = items.size();
    return items.data();
  });
}

const bsm_item* bsm_game_find(bsm_game* game, bsm_kind kind, const char* table, const char* name,
                              bsm_error** error) {
  return withGame(game, error,
                  [&](const Game&) { return &game->catalog().find(kind, table, given(name, "name")); });
}

const bsm_item* bsm_game_item(bsm_game* game, bsm_handle handle, bsm_error** error) {
  return withGame(game, error, [&](const Game&) { return &game->catalog().item(handle); });
}

bool bsm_game_get(bsm_game* game, bsm_handle field, bsm_serial row, int64_t key, bsm_datum* value,
                  bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const FieldId id(game->catalog().indexOf(field, BSM_FIELD));
    const Field& declared = running.bundle().schema.fields[id];
    const World& world = running.world();
    const Slot slot = slotOf(running, declared.table, row);
    const uint32_t at = keyOf(running, id, key);
    const int64_t cell = declared.key ? world.get(id, slot, at) : world.get(id, slot);
    *given(value, "value") = game->catalog().toValue({declared.type, world.toLogical(declared.type, cell)});
    return true;
  });
}

const uint32_t* bsm_game_members(bsm_game* game, bsm_handle collection, bsm_serial owner, size_t* count,
                                 bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const CollectionId id(game->catalog().indexOf(collection, BSM_COLLECTION));
    const Slot row = slotOf(running, running.bundle().schema.collections[id].owner, owner);
    llvm::SmallVector<Slot, 64> members;
    running.world().members(id, row).forEach([&](Slot member) { members.push_back(member); });
    *given(count, "count") = members.size();
    return game->startAnswer(bsm_game::Answer::Members).array(members, [](Slot member) { return member; });
  });
}

const bsm_active_modifier* bsm_game_modifiers(bsm_game* game, bsm_handle table, bsm_serial row, size_t* count,
                                              bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const Catalog& catalog = game->catalog();
    const World& world = running.world();
    const TableId id(catalog.indexOf(table, BSM_TABLE));
    const Slot slot = slotOf(running, id, row);
    llvm::SmallVector<bsm_active_modifier> active;
    for (const auto& [index, fields] : llvm::enumerate(running.bundle().modifiers)) {
      if (world.column(fields.end).table != id)
        continue;
      if (const std::optional<Fixed> multiplier = multiplierOn(world, fields, slot)) {
        const int64_t end = world.get(fields.end, slot);
        active.push_back({catalog.handleOf(BSM_MODIFIER, index), multiplier->raw,
                          end == ActiveModifiers::kForever ? 0 : end});
      }
    }
    *given(count, "count") = active.size();
    return game->startAnswer(bsm_game::Answer::Modifiers).array(active, [](bsm_active_modifier each) {
      return each;
    });
  });
}

const bsm_player* bsm_game_players(bsm_game* game, size_t* count, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const std::vector<PlayerReport> players = running.players();
    *given(count, "count") = players.size();
    Arena& arena = game->startAnswer(bsm_game::Answer::Players);
    return arena.array(players, [&](const PlayerReport& player) {
      return bsm_player{arena.text(player.name), arena.text(nameOf(player.role)),
                        arena.texts(player.countries), player.countries.size()};
    });
  });
}

const char* bsm_game_spell(bsm_game* game, bsm_datum value, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    return game->views.text(running.spell(game->catalog().toTyped(value)));
  });
}
