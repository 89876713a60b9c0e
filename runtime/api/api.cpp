// The header's "Games", "Columns" and "The host's own changes".

#include "runtime/api/edge.h"
#include "runtime/stable_hash.h"
#include "support/files.h"

using namespace bsm;
using namespace bsm::api;

namespace {

std::string_view bytesAt(const void* bytes, size_t size) {
  return size == 0 ? "" : std::string_view(static_cast<const char*>(given(bytes, "bytes")), size);
}

bsm_bundle* load(std::string_view bytes) { return new bsm_bundle{loadBundle(bytes), hashText(bytes)}; }

bsm_game* restore(const bsm_bundle* bundle, std::string_view save, unsigned threads) {
  Game game(given(bundle, "bundle")->bundle, save, {.threads = threads});
  return new bsm_game(std::move(game), *bundle, threads);
}

TableId tableNamed(const Schema& schema, const char* name) {
  for (const TableId table : schema.tables.ids())
    if (schema.tables[table].name == given(name, "table"))
      return table;
  throw Failure("there is no table `{}`", name);
}

FieldId fieldNamed(const Schema& schema, const char* table, const char* name) {
  for (const FieldId field : schema.tables[tableNamed(schema, table)].fields)
    if (schema.fields[field].name == given(name, "field"))
      return field;
  throw Failure("`{}` has no field `{}`", table, given(name, "field"));
}

} // namespace

const char* bsm_version() { return BSM_VERSION; }

bsm_bundle* bsm_bundle_load(const void* bytes, size_t size, bsm_error** error) {
  return guarded(error, [&] { return load(bytesAt(bytes, size)); });
}

bsm_bundle* bsm_bundle_load_file(const char* path, bsm_error** error) {
  return guarded(error, [&] { return load(readFile(given(path, "path"))->getBuffer()); });
}

void bsm_bundle_free(bsm_bundle* bundle) { delete bundle; }

bsm_game* bsm_game_create(const bsm_bundle* bundle, uint64_t seed, unsigned threads, bsm_error** error) {
  return guarded(error, [&] {
    Game game(given(bundle, "bundle")->bundle, {.seed = seed, .threads = threads});
    return new bsm_game(std::move(game), *bundle, threads);
  });
}

bsm_game* bsm_game_restore(const bsm_bundle* bundle, const void* save, size_t size, unsigned threads,
                           bsm_error** error) {
  return guarded(error, [&] { return restore(bundle, bytesAt(save, size), threads); });
}

bsm_game* bsm_game_restore_file(const bsm_bundle* bundle, const char* path, unsigned threads,
                                bsm_error** error) {
  return guarded(error, [&] { return restore(bundle, readFile(given(path, "path"))->getBuffer(), threads); });
}

void bsm_game_free(bsm_game* game) {
  guarded(nullptr, [&] {
    delete game;
    return true;
  });
}

const void* bsm_game_save(bsm_game* game, size_t* size, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) -> const void* {
    game->save = running.save();
    *given(size, "size") = game->save.size();
    return game->save.data();
  });
}

bool bsm_game_save_file(bsm_game* game, const char* path, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    replaceFile(given(path, "path"), [&](llvm::raw_ostream& out) { out << running.save(); });
    return true;
  });
}

bool bsm_game_submit(bsm_game* game, const char* player, const char* type, const bsm_argument* arguments,
                     size_t argument_count, bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    const bsm_command command{player, type, arguments, argument_count};
    running.submit(takeCommand(*game, &command));
    return true;
  });
}

bool bsm_game_step(bsm_game* game, bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    game->change([&] { running.step(); });
    return true;
  });
}

bool bsm_game_checksum(bsm_game* game, uint64_t* checksum, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    *given(checksum, "checksum") = running.checksum();
    return true;
  });
}

const bsm_report* bsm_game_report(bsm_game* game, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) { return &game->views.report(running); });
}

const char* bsm_game_error_row(bsm_game* game, size_t index, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const std::vector<ScriptError>& errors = running.report().errors;
    if (index >= errors.size())
      throw Failure("the report has no error {}", index);
    return game->views.text(running.pathOf(errors[index].row));
  });
}

const char* bsm_game_command_reason(bsm_game* game, size_t index, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const std::vector<DayReport::Outcome>& commands = running.report().commands;
    if (index >= commands.size())
      throw Failure("the report has no command {}", index);
    return game->views.text(commands[index].reason);
  });
}

bool bsm_game_rows(bsm_game* game, const char* table, bsm_rows* rows, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const Rows& stored = running.world().rows(tableNamed(running.bundle().schema, table));
    *given(rows, "rows") = {stored.slots, stored.live.data(), stored.serials.data()};
    return true;
  });
}

bool bsm_game_column(bsm_game* game, const char* table, const char* field, bsm_column* column,
                     bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const FieldId id = fieldNamed(running.bundle().schema, table, field);
    if (running.bundle().schema.fields[id].key)
      throw Failure("`{}.{}` is a keyed field, which bsm_game_get reads", table, field);
    *given(column, "column") = game->views.column(running, id);
    return true;
  });
}

const char* bsm_game_row_id(bsm_game* game, const char* table, size_t slot, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const TableId id = tableNamed(running.bundle().schema, table);
    const Rows& rows = running.world().rows(id);
    if (slot >= rows.slots || !rows.isLive(slot))
      throw Failure("slot {} of `{}` holds no row", slot, table);
    return game->views.text(running.rowId(id, slot));
  });
}

bool bsm_game_find_row(bsm_game* game, const char* table, const char* id, size_t* slot, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    *given(slot, "slot") = running.findRow(tableNamed(running.bundle().schema, table), given(id, "id"));
    if (*slot == kNoRow)
      throw Failure("`{}` has no live row `{}`", table, id);
    return true;
  });
}

bool bsm_game_write_column(bsm_game* game, bsm_handle field, int64_t key, const void* cells, size_t count,
                           bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    const FieldId id(game->catalog().indexOf(field, BSM_FIELD));
    requireSlots(running, running.bundle().schema.fields[id].table, count);
    running.writeColumn(id, keyOf(running, id, key), given(cells, "cells"));
    game->forget();
    return true;
  });
}

bsm_game* bsm_game_migrate(const bsm_bundle* bundle, const void* save, size_t size, unsigned threads,
                           bsm_error** error) {
  return guarded(error, [&] {
    Game game = Game::migrate(given(bundle, "bundle")->bundle, bytesAt(save, size), {.threads = threads});
    return new bsm_game(std::move(game), *bundle, threads);
  });
}

bool bsm_game_swap(bsm_game* game, const bsm_bundle* bundle, bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    Game next = Game::migrate(given(bundle, "bundle")->bundle, running.save(), {.threads = game->threads});
    if (const std::vector<std::string>& languages = running.bundle().languages;
        !languages.empty() && llvm::is_contained(next.bundle().languages, languages[running.language()]))
      next.setLanguage(languages[running.language()]);
    game->forget();
    game->madeCatalog.reset();
    game->tag = bundle->tag;
    std::swap(running, next);
    return true;
  });
}

const bsm_loss* bsm_game_losses(bsm_game* game, size_t* count, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    std::span<const Migration::Loss> losses;
    if (const Migration* migration = running.migration())
      losses = migration->losses;
    *given(count, "count") = losses.size();
    Arena& arena = game->startAnswer(bsm_game::Answer::Losses);
    return arena.array(losses, [&](const Migration::Loss& loss) {
      return bsm_loss{arena.text(loss.kind), arena.text(loss.name), loss.count, arena.text(loss.reason)};
    });
  });
}
