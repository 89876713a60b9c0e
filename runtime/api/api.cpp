#include "runtime/api/views.h"
#include "runtime/game.h"
#include "runtime/include/bsm/runtime.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/float_environment.h"
#include "support/text.h"

// NOLINTBEGIN(readability-identifier-naming): C's names.
struct bsm_error {
  std::string message;
};

struct bsm_bundle {
  bsm::SharedBundle bundle;
};

struct bsm_game {
  bsm::Game game;
  bsm::api::Views views;
  std::string save;
  /// A step has failed.
  bool broken = false;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using bsm::Failure;

/// Stands for an error that there was no memory to make.
bsm_error outOfMemory{"out of memory"};

bsm_error* currentError() noexcept try {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &outOfMemory;
  } catch (const std::exception& exception) {
    return new bsm_error{bsm::validUtf8(exception.what())};
  }
} catch (...) {
  return &outOfMemory;
}

/// The edge that no exception crosses, nor the host's floating-point modes. Gives false or null in place of
/// an exception.
template <typename Work>
auto guarded(bsm_error** error, Work work) noexcept -> decltype(work()) {
  const bsm::DefaultFloatEnvironment environment;
  try {
    return work();
  } catch (...) {
    if (error)
      *error = currentError();
    return {};
  }
}

template <typename T>
T* given(T* pointer, const char* name) {
  if (!pointer)
    throw Failure("`{}` is null", name);
  return pointer;
}

template <typename Work>
auto withGame(bsm_game* game, bsm_error** error, Work work) noexcept {
  return guarded(error, [&] {
    if (given(game, "game")->broken)
      throw Failure("the game cannot be used, because an earlier step failed");
    return work(game->game);
  });
}

std::string_view bytesAt(const void* bytes, size_t size) {
  return size == 0 ? "" : std::string_view(static_cast<const char*>(given(bytes, "bytes")), size);
}

bsm_game* restore(const bsm_bundle* bundle, std::string_view save, unsigned threads) {
  return new bsm_game{bsm::Game(given(bundle, "bundle")->bundle, save, {.threads = threads})};
}

bsm::TableId tableNamed(const bsm::Schema& schema, const char* name) {
  for (const bsm::TableId table : schema.tables.ids())
    if (schema.tables[table].name == given(name, "table"))
      return table;
  throw Failure("there is no table `{}`", name);
}

bsm::FieldId fieldNamed(const bsm::Schema& schema, const char* table, const char* name) {
  for (const bsm::FieldId field : schema.tables[tableNamed(schema, table)].fields)
    if (schema.fields[field].name == given(name, "field"))
      return field;
  throw Failure("`{}` has no field `{}`", table, given(name, "field"));
}

} // namespace

const char* bsm_version() { return BSM_VERSION; }

const char* bsm_error_message(const bsm_error* error) { return error ? error->message.c_str() : ""; }

void bsm_error_free(bsm_error* error) {
  if (error != &outOfMemory)
    delete error;
}

bsm_bundle* bsm_bundle_load(const void* bytes, size_t size, bsm_error** error) {
  return guarded(error, [&] { return new bsm_bundle{bsm::loadBundle(bytesAt(bytes, size))}; });
}

bsm_bundle* bsm_bundle_load_file(const char* path, bsm_error** error) {
  return guarded(error, [&] {
    return new bsm_bundle{bsm::loadBundle(bsm::readFile(given(path, "path"))->getBuffer())};
  });
}

void bsm_bundle_free(bsm_bundle* bundle) { delete bundle; }

bsm_game* bsm_game_create(const bsm_bundle* bundle, uint64_t seed, unsigned threads, bsm_error** error) {
  return guarded(error, [&] {
    return new bsm_game{bsm::Game(given(bundle, "bundle")->bundle, {.seed = seed, .threads = threads})};
  });
}

bsm_game* bsm_game_restore(const bsm_bundle* bundle, const void* save, size_t size, unsigned threads,
                           bsm_error** error) {
  return guarded(error, [&] { return restore(bundle, bytesAt(save, size), threads); });
}

bsm_game* bsm_game_restore_file(const bsm_bundle* bundle, const char* path, unsigned threads,
                                bsm_error** error) {
  return guarded(error,
                 [&] { return restore(bundle, bsm::readFile(given(path, "path"))->getBuffer(), threads); });
}

void bsm_game_free(bsm_game* game) {
  guarded(nullptr, [&] {
    delete game;
    return true;
  });
}

const void* bsm_game_save(bsm_game* game, size_t* size, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) -> const void* {
    game->save = running.save();
    *given(size, "size") = game->save.size();
    return game->save.data();
  });
}

bool bsm_game_save_file(bsm_game* game, const char* path, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    bsm::replaceFile(given(path, "path"), [&](llvm::raw_ostream& out) { out << running.save(); });
    return true;
  });
}

bool bsm_game_submit(bsm_game* game, const char* player, const char* type, const bsm_argument* arguments,
                     size_t argument_count, bsm_error** error) {
  return withGame(game, error, [&](bsm::Game& running) {
    bsm::Command command{given(player, "player"), given(type, "type")};
    for (size_t i = 0; i < argument_count; ++i) {
      const bsm_argument& argument = given(arguments, "arguments")[i];
      command.arguments.push_back({given(argument.name, "name"), given(argument.value, "value")});
    }
    running.submit(std::move(command));
    return true;
  });
}

bool bsm_game_step(bsm_game* game, bsm_error** error) {
  return withGame(game, error, [&](bsm::Game& running) {
    game->views.clear();
    std::string().swap(game->save);
    game->broken = true;
    running.step();
    game->broken = false;
    return true;
  });
}

bool bsm_game_checksum(bsm_game* game, uint64_t* checksum, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    *given(checksum, "checksum") = running.checksum();
    return true;
  });
}

const bsm_report* bsm_game_report(bsm_game* game, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) { return &game->views.report(running); });
}

const char* bsm_game_error_row(bsm_game* game, size_t index, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    const std::vector<bsm::ScriptError>& errors = running.report().errors;
    if (index >= errors.size())
      throw Failure("the report has no error {}", index);
    return game->views.text(running.pathOf(errors[index].row));
  });
}

bool bsm_game_rows(bsm_game* game, const char* table, bsm_rows* rows, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    const bsm::Rows& stored = running.world().rows(tableNamed(running.bundle().schema, table));
    *given(rows, "rows") = {stored.slots, stored.live.data(), stored.serials.data()};
    return true;
  });
}

bool bsm_game_column(bsm_game* game, const char* table, const char* field, bsm_column* column,
                     bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    *given(column, "column") = game->views.column(running, fieldNamed(running.bundle().schema, table, field));
    return true;
  });
}

const char* bsm_game_row_id(bsm_game* game, const char* table, size_t slot, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    const bsm::TableId id = tableNamed(running.bundle().schema, table);
    const bsm::Rows& rows = running.world().rows(id);
    if (slot >= rows.slots || !rows.isLive(slot))
      throw Failure("slot {} of `{}` holds no row", slot, table);
    return game->views.text(running.rowId(id, slot));
  });
}

bool bsm_game_find_row(bsm_game* game, const char* table, const char* id, size_t* slot, bsm_error** error) {
  return withGame(game, error, [&](const bsm::Game& running) {
    *given(slot, "slot") = running.findRow(tableNamed(running.bundle().schema, table), given(id, "id"));
    if (*slot == bsm::kNoRow)
      throw Failure("`{}` has no live row `{}`", table, id);
    return true;
  });
}
