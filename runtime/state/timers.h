#pragma once

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <map>
#include <set>

namespace bsm {

struct SavedValue {
  /// Indexes Bundle::savedNames.
  uint32_t name = 0;
  TypedValue value;
};

/// An event or action that runs on a later day, or an event that waits for a choice until that day.
struct Timer {
  EntryId entry;
  /// The serial of the row that it runs on.
  uint64_t row = 0;
  int64_t day = 0;
  std::vector<SavedValue> saved;
  /// For a waiting event, the serial of the country that chooses.
  std::optional<uint64_t> country;
  /// Its place in the order that timers were made.
  uint64_t sequence = 0;
};

/// The pending timers and waiting events.
class Timers {
public:
  explicit Timers(const Bundle& bundle);

  /// How many more the limit allows.
  uint64_t room() const { return std::max(bundle_.settings.limits.timers, pending_) - pending_; }
  bool isFull() const { return room() == 0; }
  /// Its rows must be live. Gives it the next sequence number.
  void add(Timer timer);
  /// Drops what runs on, or waits for, a row that is about to be destroyed.
  void dropRow(TableId table, uint64_t serial);

  /// Lines up what is due by `day`, with what was left over before, in the order that it was made.
  void collectDue(int64_t day);
  /// The first in that line, or null. take() removes it.
  const Timer* firstDue();
  Timer take();

  /// By sequence number.
  const std::map<uint64_t, Timer>& waiting() const { return waiting_; }
  const Timer* oldestWaiting(uint64_t country, EntryId event) const;
  Timer takeWaiting(uint64_t sequence);

  /// All that is pending, in order.
  std::vector<Timer> all() const;
  uint64_t hash() const;

  uint64_t nextSequence = 0;

private:
  using RowKey = std::pair<uint32_t, uint64_t>;
  struct Tally {
    uint64_t count = 0;
    uint64_t hash = 0;
  };

  RowKey keyOf(const Timer& timer) const { return {bundle_.entries[timer.entry].scope.index, timer.row}; }
  RowKey countryKey(uint64_t serial) const { return {bundle_.schema.playable.index, serial}; }
  uint64_t hashOf(const Timer& timer) const;
  bool isPending(const Timer& timer) const;
  void sweep();

  const Bundle& bundle_;
  IdVector<EntryId, uint64_t> entryHashes_;
  std::vector<uint64_t> nameHashes_;

  /// These keep what has been dropped until it is due, or swept. A waiting event has a stand-in here.
  std::map<int64_t, std::vector<Timer>> byDay_;
  std::deque<Timer> due_;
  uint64_t stored_ = 0;

  llvm::DenseMap<RowKey, Tally> timersOnRow_;
  std::map<uint64_t, Timer> waiting_;
  /// Each waiting event's sequence number, under its row and under its country.
  std::set<std::pair<RowKey, uint64_t>> waitingOnRow_;
  uint64_t pending_ = 0;
  uint64_t hash_ = 0;
};

} // namespace bsm
