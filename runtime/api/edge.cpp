#include "runtime/api/edge.h"

#include "runtime/bundle/verify_data.h"

namespace bsm::api {
namespace {

/// Stands for an error that there was no memory to make.
bsm_error outOfMemory{"out of memory"};

} // namespace

bsm_error* currentError() noexcept try {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &outOfMemory;
  } catch (const std::exception& exception) {
    return new bsm_error{validUtf8(exception.what())};
  }
} catch (...) {
  return &outOfMemory;
}

Slot slotOf(const Game& game, TableId table, bsm_serial row) {
  const Slot slot = game.world().fromLogical(Type::link(table), row);
  if (slot == kNoRow)
    throw Failure("`{}` has no live row with the serial {}", game.bundle().schema.tables[table].name, row);
  return slot;
}

uint32_t keyOf(const Game& game, FieldId field, int64_t key) {
  const Schema& schema = game.bundle().schema;
  const std::optional<Type> type = schema.fields[field].key;
  if (type && type->isLink())
    return slotOf(game, type->table(), key);
  if (type ? !canHold(schema, *type, key) : key != 0)
    throw Failure("`{}` has no key {}", qualifiedName(schema, field), key);
  return key;
}

void requireSlots(const Game& game, TableId table, size_t count) {
  if (const Slot slots = game.world().rows(table).slots; count != slots)
    throw Failure("`count` is {}, but `{}` has {} slots", count, game.bundle().schema.tables[table].name,
                  slots);
}

const Command& takeCommand(bsm_game& game, const bsm_command* command) {
  Command& copy = game.command;
  copy.player = given(given(command, "command")->player, "player");
  copy.type = given(command->type, "type");
  copy.arguments.clear();
  for (size_t i = 0; i < command->argument_count; ++i) {
    const bsm_argument& argument = given(command->arguments, "arguments")[i];
    copy.arguments.push_back({given(argument.name, "name"), given(argument.value, "value")});
  }
  return copy;
}

} // namespace bsm::api

const char* bsm_error_message(const bsm_error* error) { return error ? error->message.c_str() : ""; }

void bsm_error_free(bsm_error* error) {
  if (error != &bsm::api::outOfMemory)
    delete error;
}
