// The requests that reach beyond cells: moves, timers, actions, draws and the log.

#include "runtime/wasm/host/requests.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::wasm {
namespace {

constexpr int64_t kMaxDelay = INT32_MAX;
constexpr int32_t kMaxLogLine = 1024;

} // namespace

int32_t Requests::readTraits(const Population& population, std::span<const bsm_trait> traits,
                             std::vector<TraitChange>& changes) const {
  for (const bsm_trait& trait : traits) {
    const FieldId field = fieldOf(trait.field);
    const auto isSame = [&](const TraitChange& change) { return change.trait == field; };
    if (!llvm::is_contained(population.traits, field) || llvm::any_of(changes, isSame))
      return BSM_BAD_HANDLE;
    const std::optional<int64_t> value = stored(schema().fields[field].type, trait.value);
    if (!value)
      return BSM_BAD_VALUE;
    changes.push_back({field, *value});
  }
  return 0;
}

int32_t Requests::queueMoves(TableId table, std::span<const bsm_move_request> moves,
                             std::span<const TraitChange> changes) {
  const Rows& groups = world_.rows(table);
  const Rows& places = world_.rows(schema().fields[schema().tables[table].population->place].type.table());
  for (const bsm_move_request& move : moves) {
    if (move.amount == 0)
      continue;
    const MoveRequest request{table, finder_.find(groups, move.row), finder_.find(places, move.to),
                              call_.entry.site, move.amount};
    if (request.source == kNoRow || request.place == kNoRow)
      return BSM_BAD_ROW;
    if (move.amount < 0)
      return BSM_BAD_VALUE;
    if (!inPortion(table, request.source))
      return BSM_OUTSIDE_PORTION;
    transaction.moves.add(request, changes);
  }
  return 0;
}

int32_t Requests::move(int32_t table, Address moves, int32_t count, Address traits, int32_t traitCount) {
  const TableId id = tableOf(table);
  if (!id || !schema().tables[id].population)
    return BSM_BAD_HANDLE;
  const auto wanted = guest.take<bsm_move_request>(moves, count);
  const auto wantedTraits = guest.take<bsm_trait>(traits, traitCount);
  if (!wanted || !wantedTraits)
    return BSM_BAD_POINTER;
  std::vector<TraitChange> changes;
  if (const int32_t rejection = readTraits(*schema().tables[id].population, *wantedTraits, changes))
    return rejection;

  MoveQueue& queue = transaction.moves;
  const size_t before = queue.size();
  if (const int32_t rejection = queueMoves(id, *wanted, changes)) {
    queue.truncate(before);
    return rejection;
  }
  halted_ = inSystem() && queue.size() > call_.state.limits().moveRequests;
  if (halted_)
    queue.truncate(call_.state.limits().moveRequests);
  return 0;
}

int32_t Requests::parameter(Address name, int32_t length, Address value) {
  const std::optional<std::string_view> wanted = guest.text(name, length);
  const auto out = guest.take<bsm_value>(value, 1);
  if (!wanted || !out)
    return BSM_BAD_POINTER;
  if (call_.entry.kind == EntryPoint::Kind::Timer && wanted == "row") {
    out->front() = world_.toLogical(Type::link(call_.entry.scope), call_.begin);
    return 0;
  }
  for (const SavedValue& saved : call_.saved) {
    if (call_.state.bundle.savedNames[saved.name] == wanted) {
      const auto [type, logical] = saved.value;
      out->front() = type.kind == Type::Kind::Int ? Fixed{logical}.toInteger() : logical;
      return 0;
    }
  }
  return BSM_UNKNOWN_NAME;
}

int32_t Requests::startTimer(Address name, int32_t length, bsm_row row, int64_t days, int64_t value) {
  if (inSystem())
    return BSM_NOT_IN_SYSTEM;
  const int32_t found = lookUp(call_.names.timers[call_.entry.wasm->module], name, length);
  if (found < 0)
    return found;
  const EntryPoint& timer = call_.state.bundle.entries[EntryId(found)];
  if (slotOf(timer.scope, row) == kNoRow)
    return BSM_BAD_ROW;
  if (days < 1 || days > kMaxDelay)
    return BSM_BAD_VALUE;
  if (transaction.timers.size() >= std::min(call_.state.timers.room(), call_.state.timers.roomForNames()))
    return BSM_TOO_MANY_TIMERS;
  transaction.timers.push_back({.entry = EntryId(found),
                                .row = static_cast<uint64_t>(row),
                                .day = day() + days,
                                .saved = {{timer.parameters.front().name, {Type{}, value}}}});
  return 0;
}

int32_t Requests::fireAction(Address name, int32_t length, bsm_row row) {
  if (inSystem())
    return BSM_NOT_IN_SYSTEM;
  const int32_t found = lookUp(call_.names.actions, name, length);
  if (found < 0)
    return found;
  if (slotOf(call_.state.bundle.entries[EntryId(found)].scope, row) == kNoRow)
    return BSM_BAD_ROW;
  transaction.actions.push_back({EntryId(found), static_cast<uint64_t>(row)});
  return 0;
}

int64_t Requests::random(int64_t bound) {
  return bound < 1 ? int64_t{BSM_BAD_VALUE} : static_cast<int64_t>(call_.draws.below(bound));
}

int32_t Requests::log(Address text, int32_t length) {
  const std::optional<std::string_view> line = guest.text(text, length);
  if (!line)
    return BSM_BAD_POINTER;
  if (length > kMaxLogLine)
    return BSM_BAD_VALUE;
  transaction.journal.log(*line);
  return 0;
}

} // namespace bsm::wasm
