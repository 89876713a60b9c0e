#pragma once

#include "runtime/evaluation/random.h"
#include "runtime/include/bsm/mod.h"
#include "runtime/state/moves.h"
#include "runtime/wasm/host/cells.h"
#include "runtime/wasm/host/guest.h"
#include "runtime/wasm/host/names.h"
#include "runtime/wasm/host/pending_writes.h"

namespace bsm::wasm {

/// What one call into a mod is for. Nothing that it refers to changes while the call runs.
struct Call {
  const GameState& state;
  const Names& names;
  const EntryPoint& entry;
  /// The rows of its scope that it runs on: a system's portion, or one row.
  Slot begin;
  Slot end;
  Draws draws;
  /// A command's parameters, or a timer's value.
  std::span<const SavedValue> saved;
};

/// All that a call has asked for. None of it happens unless the call returns.
struct Transaction {
  struct Action {
    EntryId entry;
    /// Not a slot, which an earlier action may change.
    uint64_t serial;
  };

  PendingWrites writes;
  MoveQueue moves;
  std::vector<Timer> timers;
  std::vector<Action> actions;
  /// The log lines.
  Journal journal;
};

/// Serves the imports of one call; <bsm/mod.h> says what each does. Every argument is the mod's, and so is
/// checked here. What a request costs in fuel depends only on logical state, never on slots.
class Requests {
public:
  explicit Requests(Call call) : call_(call), world_(call.state.world) {}

  int32_t table(Address name, int32_t length);
  int32_t field(Address name, int32_t length);
  int32_t collection(Address name, int32_t length);
  int32_t enumValue(int32_t field, Address name, int32_t length);
  bsm_row findRow(int32_t table, Address name, int32_t length);

  int32_t listRows(int32_t table, bsm_row from, Address rows, int32_t capacity);
  int32_t listMarked(int32_t marker, bsm_row from, Address rows, int32_t capacity);
  int32_t listMembers(int32_t collection, bsm_row owner, bsm_row from, Address rows, int32_t capacity);
  int32_t read(int32_t field, Address rows, Address values, int32_t count);
  int32_t write(int32_t field, Address rows, Address values, int32_t count);
  bsm_value key(int32_t field, Address name, int32_t length);
  int32_t readKeyed(int32_t field, bsm_value key, Address rows, Address values, int32_t count);
  int32_t writeKeyed(int32_t field, bsm_value key, Address rows, Address values, int32_t count);

  int32_t move(int32_t table, Address moves, int32_t count, Address traits, int32_t traitCount);
  int32_t parameter(Address name, int32_t length, Address value);
  int32_t startTimer(Address name, int32_t length, bsm_row row, int64_t days, int64_t value);
  int32_t fireAction(Address name, int32_t length, bsm_row row);
  int64_t day() const { return call_.state.day; }
  int64_t random(int64_t bound);
  int32_t log(Address text, int32_t length);

  /// Whether the portion has passed `move_requests`, which ends the call.
  bool halted() const { return halted_; }

  Guest guest;
  Transaction transaction;

private:
  const Schema& schema() const { return world_.schema(); }
  bool inSystem() const { return call_.entry.kind == EntryPoint::Kind::System; }
  bool mayRead(FieldId field) const;
  bool inPortion(TableId table, Slot row) const;

  /// None for a bad handle.
  TableId tableOf(int32_t handle) const;
  FieldId fieldOf(int64_t handle, bool keyed = false) const;
  template <typename Key>
  int32_t lookUp(const llvm::StringMap<Key>& names, Address name, int32_t length) {
    const std::optional<std::string_view> text = guest.text(name, length);
    if (!text)
      return BSM_BAD_POINTER;
    const Key found = names.lookup(*text);
    return found ? static_cast<int32_t>(found.index) : BSM_UNKNOWN_NAME;
  }
  /// kNoRow unless the row is live.
  Slot slotOf(TableId table, bsm_row row) const { return world_.fromLogical(Type::link(table), row); }
  /// A value as the world stores it; nothing if the type cannot hold it.
  std::optional<int64_t> stored(Type type, bsm_value value) const;
  int32_t list(TableId table, const uint8_t* marks, bsm_row from, Address rows, int32_t capacity);
  /// `key` is as the world stores it, and 0 for a field that has none.
  int32_t readCells(FieldId id, uint32_t key, Address rows, Address values, int32_t count);
  int32_t writeCells(FieldId id, uint32_t key, Address rows, Address values, int32_t count);
  int32_t readTraits(const Population& population, std::span<const bsm_trait> traits,
                     std::vector<TraitChange>& changes) const;
  int32_t queueMoves(TableId table, std::span<const bsm_move_request> moves,
                     std::span<const TraitChange> changes);

  Call call_;
  const World& world_;
  bool halted_ = false;
  RowFinder finder_;
  /// Room for the request being served.
  llvm::SmallVector<Slot, 1024> slots_;
  std::vector<int64_t> values_;
};

} // namespace bsm::wasm
