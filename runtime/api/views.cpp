#include "runtime/api/views.h"

#include "support/text.h"

namespace bsm::api {

const bsm_script_error* writeErrors(Arena& arena, const Bundle& bundle, std::span<const ScriptError> errors) {
  return arena.array(errors, [&](const ScriptError& error) {
    const Site& site = bundle.sites[error.site];
    return bsm_script_error{arena.text(nameOf(error.kind)),
                            arena.text(error.message),
                            arena.text(bundle.files[site.file]),
                            site.line,
                            site.column,
                            error.count};
  });
}

const char* Views::text(std::string_view text) { return texts_.insert(validUtf8(text)).first->getKeyData(); }

const bsm_report& Views::report(const Game& game) {
  if (report_)
    return *report_;
  const auto shared = [&](std::string_view each) { return text(each); };
  const auto command = [&](const DayReport::Outcome& outcome) {
    return bsm_command_result{text(outcome.player), text(outcome.type), text(nameOf(outcome.result))};
  };
  const auto event = [&](const WaitingEvent& event) {
    const std::vector<std::string_view> options = event.availableOptions();
    return bsm_waiting_event{text(game.spell(event.country)), text(game.bundle().entries[event.event].name),
                             arena_.array(options, shared), options.size(), event.timeoutDay};
  };
  const DayReport& day = game.report();
  const std::vector<WaitingEvent> waiting = game.waitingEvents();
  return report_.emplace(bsm_report{
      .day = game.day(),
      .commands = arena_.array(day.commands, command),
      .command_count = day.commands.size(),
      .errors = writeErrors(arena_, game.bundle(), day.errors),
      .error_count = day.errors.size(),
      .log = arena_.array(day.log, shared),
      .log_count = day.log.size(),
      .waiting = arena_.array(waiting, event),
      .waiting_count = waiting.size(),
  });
}

bsm_column Views::column(const Game& game, FieldId field) {
  const Schema& schema = game.bundle().schema;
  const Column& column = game.world().column(field);
  switch (column.type.kind) {
  case Type::Kind::Number: return {BSM_NUMBER, column.data};
  case Type::Kind::Int: return {BSM_INT, column.data};
  case Type::Kind::Bool: return {BSM_BOOL, column.data};
  case Type::Kind::Link:
    return {.type = BSM_LINK,
            .cells = column.data,
            .linked_table = text(schema.tables[column.type.table()].name)};
  case Type::Kind::Enum: break;
  }
  const std::vector<std::string>& values = schema.enums[column.type.enumId()].values;
  const char* const*& names = enums_[column.type.enumId()];
  if (!names)
    names = arena_.texts(values);
  return {BSM_ENUM, column.data, names, values.size()};
}

} // namespace bsm::api
