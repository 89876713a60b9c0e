#include "runtime/save/restoration.h"

namespace bsm {
namespace {

class TimerRestorer {
public:
  explicit TimerRestorer(Restoration& restoration)
      : restoration_(restoration), save_(restoration.save), state_(restoration.state) {}

  void run() {
    matchNames();
    for (const SaveFile::Rule& rule : save_.rules)
      entries_.push_back(state_.findEntry(rule.kind, rule.name));
    Timers& timers = state_.timers;
    requireSound(save_.nextTimer < kLargestSavedCount && save_.nextWaitingId > 0 &&
                     save_.nextWaitingId < kLargestSavedCount,
                 "the count of timers");
    for (Timer& timer : save_.timers) {
      requireSound(timer.entry.index < entries_.size() && timer.sequence >= timers.nextSequence &&
                       timer.sequence < save_.nextTimer &&
                       (!timer.country || (timer.id >= timers.nextId && timer.id < save_.nextWaitingId)),
                   "a timer");
      if (const char* reason = whyLost(timer)) {
        ++restoration_.losses.count(timer.country ? "waiting" : "timer", save_.rules[timer.entry.index].name,
                                    reason);
        continue;
      }
      timer.entry = entries_[timer.entry.index];
      carryNames(timer.saved);
      timers.nextSequence = timer.sequence;
      if (timer.country)
        timers.nextId = timer.id;
      timers.add(std::move(timer));
    }
    timers.nextSequence = save_.nextTimer;
    timers.nextId = save_.nextWaitingId;
  }

private:
  /// What has become of one of the save's names.
  struct Name {
    uint32_t id = 0;
    Type type;
    ValueMatch values;
    /// Null unless the name is lost.
    uint64_t* lost = nullptr;
  };

  void matchNames() {
    llvm::StringMap<uint32_t> ids;
    for (const auto& [position, name] : llvm::enumerate(state_.bundle.savedNames))
      ids[name] = position;
    for (const auto& [name, savedType] : save_.savedNames) {
      const auto id = ids.find(name);
      const std::optional<Type> type = restoration_.findType(savedType);
      if (id != ids.end() && type)
        names_.push_back({id->second, *type, *restoration_.match(savedType, *type, "scope:" + name)});
      else
        names_.push_back({.lost = &restoration_.losses.count("name", "scope:" + name,
                                                             type ? kRemoved : "its type is gone")});
    }
  }

  /// Null if it can be carried.
  const char* whyLost(const Timer& timer) const {
    const EntryId id = entries_[timer.entry.index];
    if (!id)
      return kRemoved;
    const EntryPoint& entry = state_.bundle.entries[id];
    requireSound(entry.canBeTimed() || entry.kind == EntryPoint::Kind::Timer, "a timer");
    if (entry.scope != restoration_.findTable(save_.rules[timer.entry.index].table))
      return "its scope has changed";
    if (restoration_.rows[entry.scope].find(timer.row) == kNoRow)
      return "its row is lost";
    if (!timer.country)
      return nullptr;
    if (!entry.chooser)
      return "it no longer has options";
    const TableId playable = restoration_.schema.playable;
    const bool hasCountry = playable && playable == restoration_.findTable(save_.playable) &&
                            restoration_.rows[playable].find(*timer.country) != kNoRow;
    return hasCountry ? nullptr : "its country is lost";
  }

  /// A name whose row is lost stays, and is empty, as when a row is destroyed.
  void carryNames(std::vector<SavedValue>& saved) const {
    size_t carried = 0;
    for (const auto& [id, old] : saved) {
      requireSound(id < names_.size(), "a saved name");
      const Name& name = names_[id];
      if (name.lost)
        ++*name.lost;
      else if (const std::optional<int64_t> value = name.values(old.value); value || name.type.isLink())
        saved[carried++] = {name.id, {name.type, value.value_or(Setup::kEmptyLink)}};
    }
    saved.resize(carried);
  }

  Restoration& restoration_;
  SaveFile& save_;
  GameState& state_;
  std::vector<EntryId> entries_;
  std::vector<Name> names_;
};

} // namespace

void restoreTimers(Restoration& restoration) { TimerRestorer(restoration).run(); }

} // namespace bsm
