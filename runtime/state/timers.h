#pragma once

#include "runtime/bundle/verifier.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <map>
#include <set>
#include <tuple>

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
  /// What players know a waiting event by: from 1, and never given twice in a game.
  uint64_t id = 0;
};

/// The pending timers and waiting events.
class Timers {
public:
  explicit Timers(const VerifiedBundle& bundle) : verified_(&bundle) {}

  /// How many more `timers` allows.
  uint64_t room() const { return std::max(bundle().settings.limits.timers, pending_) - pending_; }
  /// How many more saved names and options `timer_names` allows.
  uint64_t roomForNames() const { return std::max(bundle().settings.limits.timerNames, names_) - names_; }
  /// Its rows must be live. Gives it the next sequence number, and a waiting event the next id.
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
  const Timer* waitingWithId(uint64_t id) const;
  Timer takeWaiting(uint64_t sequence);

  /// All that is pending, in order.
  std::vector<Timer> all() const;
  uint64_t hash() const;

  uint64_t nextSequence = 0;
  uint64_t nextId = 1;

private:
  using RowKey = std::pair<uint32_t, uint64_t>;
  struct Tally {
    uint64_t count = 0;
    uint64_t names = 0;
    uint64_t hash = 0;
  };

  const Bundle& bundle() const { return **verified_; }
  uint64_t namesOf(const Timer& timer) const;
  RowKey keyOf(const Timer& timer) const { return {bundle().entries[timer.entry].scope.index, timer.row}; }
  RowKey countryKey(uint64_t serial) const { return {bundle().schema.playable.index, serial}; }
  uint64_t hashOf(const Timer& timer) const;
  bool isPending(const Timer& timer) const;
  void sweep();

  const VerifiedBundle* verified_;

  /// These keep what has been dropped until it is due, or swept. A waiting event has a stand-in here.
  std::map<int64_t, std::vector<Timer>> byDay_;
  std::deque<Timer> due_;
  uint64_t stored_ = 0;
  /// The names of those dropped since the last sweep.
  uint64_t droppedNames_ = 0;

  llvm::DenseMap<RowKey, Tally> timersOnRow_;
  std::map<uint64_t, Timer> waiting_;
  /// Each waiting event's sequence number, under its row and under its country.
  std::set<std::pair<RowKey, uint64_t>> waitingOnRow_;
  /// And under its country and event.
  std::set<std::tuple<uint64_t, uint32_t, uint64_t>> waitingByEvent_;
  /// And under its id.
  std::map<uint64_t, uint64_t> waitingById_;
  uint64_t pending_ = 0;
  uint64_t names_ = 0;
  uint64_t hash_ = 0;
};

} // namespace bsm
