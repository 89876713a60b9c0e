#include "runtime/api/views.h"

#include "support/text.h"

#include <algorithm>

namespace bsm::api {

const auto* Views::array(const auto& items, auto convert) {
  auto* result = arena_.Allocate<decltype(convert(items.front()))>(items.size());
  std::ranges::transform(items, result, convert);
  return result;
}

const char* Views::text(std::string_view text) { return texts_.insert(validUtf8(text)).first->getKeyData(); }

const char* const* Views::texts(const auto& items) {
  return array(items, [&](std::string_view item) { return text(item); });
}

const bsm_report& Views::report(const Game& game) {
  if (report_)
    return *report_;
  const auto command = [&](const DayReport::Outcome& outcome) {
    return bsm_command_result{text(outcome.player), text(outcome.type), text(nameOf(outcome.result))};
  };
  const auto error = [&](const ScriptError& error) {
    const Site& site = game.bundle().sites[error.site];
    return bsm_script_error{text(nameOf(error.kind)),
                            text(error.message),
                            text(game.bundle().files[site.file]),
                            site.line,
                            site.column,
                            error.count};
  };
  const auto event = [&](const WaitingEvent& event) {
    return bsm_waiting_event{text(event.country), text(event.event), texts(event.options),
                             event.options.size(), event.timeoutDay};
  };
  const DayReport& day = game.report();
  const std::vector<WaitingEvent> waiting = game.waitingEvents();
  return report_.emplace(bsm_report{
      .day = game.day(),
      .commands = array(day.commands, command),
      .command_count = day.commands.size(),
      .errors = array(day.errors, error),
      .error_count = day.errors.size(),
      .log = texts(day.log),
      .log_count = day.log.size(),
      .waiting = array(waiting, event),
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
    names = texts(values);
  return {BSM_ENUM, column.data, names, values.size()};
}

} // namespace bsm::api
