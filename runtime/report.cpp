#include "runtime/report.h"

namespace bsm {

std::string_view nameOf(CommandResult result) {
  constexpr std::array kNames{"ok", "invalid", "observer", "not-controller", "trigger", "ironman", "taken"};
  return kNames[static_cast<size_t>(result)];
}

std::string_view nameOf(ErrorKind kind) {
  constexpr std::array kNames{"arithmetic", "loop",      "scan",        "action-depth",  "work",
                              "day-work",   "timers",    "table-rows",  "move-requests", "bad-move",
                              "steps",      "day-steps", "timer-names", "world-memory",  "mod-fuel",
                              "mod-memory", "mod-trap"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(PlayerRole role) {
  constexpr std::array kNames{"human", "ai", "observer"};
  return kNames[static_cast<size_t>(role)];
}

std::string idOf(RowRef row, const Bundle& bundle) {
  const std::vector<std::string>& names = bundle.setup.rowNames[row.table];
  return row.serial < names.size() ? names[row.serial] : '~' + std::to_string(row.serial);
}

std::string pathOf(RowRef row, const Bundle& bundle) {
  return (row.table == kWorld ? "" : bundle.schema.tables[row.table].name + ':') + idOf(row, bundle);
}

} // namespace bsm
