#include "runtime/state/timers.h"

#include "runtime/stable_hash.h"

#include <algorithm>

namespace bsm {

uint64_t Timers::namesOf(const Timer& timer) const {
  return timer.saved.size() + (timer.country ? bundle().entries[timer.entry].options.size() : 0);
}

uint64_t Timers::hashOf(const Timer& timer) const {
  uint64_t saved = 0;
  for (const auto& [name, value] : timer.saved)
    saved += stableHash(verified_->nameHashes[name], value.type.kind, value.type.index, value.value);
  return stableHash(verified_->entryHashes[timer.entry], timer.row, timer.day, saved,
                    timer.country.value_or(UINT64_MAX), timer.sequence);
}

uint64_t Timers::hash() const { return hash_ + scramble(nextSequence); }

void Timers::add(Timer timer) {
  timer.sequence = nextSequence++;
  const uint64_t hash = hashOf(timer);
  hash_ += hash;
  ++pending_;
  names_ += namesOf(timer);
  if (timer.country) {
    timer.id = nextId++;
    waitingById_.emplace(timer.id, timer.sequence);
    waitingOnRow_.insert({{keyOf(timer), timer.sequence}, {countryKey(*timer.country), timer.sequence}});
    waitingByEvent_.emplace(*timer.country, timer.entry.index, timer.sequence);
    std::vector<SavedValue> saved = std::exchange(timer.saved, {});
    waiting_.emplace(timer.sequence, timer).first->second.saved = std::move(saved);
  } else {
    Tally& tally = timersOnRow_[keyOf(timer)];
    tally = {tally.count + 1, tally.names + namesOf(timer), tally.hash + hash};
  }
  byDay_[timer.day].push_back(std::move(timer));
  ++stored_;
  if (stored_ > 2 * pending_ + 1024 || droppedNames_ > 2 * stored_ + 65'536)
    sweep();
}

void Timers::dropRow(TableId table, uint64_t serial) {
  const RowKey key{table.index, serial};
  if (const auto found = timersOnRow_.find(key); found != timersOnRow_.end()) {
    pending_ -= found->second.count;
    names_ -= found->second.names;
    droppedNames_ += found->second.names;
    hash_ -= found->second.hash;
    timersOnRow_.erase(found);
  }
  for (auto found = waitingOnRow_.lower_bound({key, 0}); found != waitingOnRow_.end() && found->first == key;
       found = waitingOnRow_.lower_bound({key, 0}))
    takeWaiting(found->second);
}

bool Timers::isPending(const Timer& timer) const {
  return timer.country ? waiting_.contains(timer.sequence) : timersOnRow_.contains(keyOf(timer));
}

void Timers::sweep() {
  for (auto& [day, timers] : byDay_)
    std::erase_if(timers, [&](const Timer& timer) { return !isPending(timer); });
  std::erase_if(byDay_, [](const auto& each) { return each.second.empty(); });
  std::erase_if(due_, [&](const Timer& timer) { return !isPending(timer); });
  stored_ = pending_;
  droppedNames_ = 0;
}

void Timers::collectDue(int64_t day) {
  for (; !byDay_.empty() && byDay_.begin()->first <= day; byDay_.erase(byDay_.begin())) {
    const size_t leftOver = due_.size();
    std::ranges::move(byDay_.begin()->second, std::back_inserter(due_));
    std::ranges::inplace_merge(due_, due_.begin() + leftOver, {}, &Timer::sequence);
  }
}

const Timer* Timers::firstDue() {
  for (; !due_.empty() && !isPending(due_.front()); --stored_)
    due_.pop_front();
  return due_.empty() ? nullptr : &due_.front();
}

Timer Timers::take() {
  Timer timer = std::move(due_.front());
  due_.pop_front();
  --stored_;
  if (timer.country)
    return takeWaiting(timer.sequence);
  const uint64_t hash = hashOf(timer);
  hash_ -= hash;
  --pending_;
  const auto tally = timersOnRow_.find(keyOf(timer));
  names_ -= namesOf(timer);
  tally->second.names -= namesOf(timer);
  tally->second.hash -= hash;
  if (--tally->second.count == 0)
    timersOnRow_.erase(tally);
  return timer;
}

const Timer* Timers::oldestWaiting(uint64_t country, EntryId event) const {
  const auto found = waitingByEvent_.lower_bound({country, event.index, 0});
  if (found == waitingByEvent_.end())
    return nullptr;
  const Timer& timer = waiting_.at(std::get<2>(*found));
  return timer.entry == event && timer.country == country ? &timer : nullptr;
}

const Timer* Timers::waitingWithId(uint64_t id) const {
  const auto found = waitingById_.find(id);
  return found == waitingById_.end() ? nullptr : &waiting_.at(found->second);
}

Timer Timers::takeWaiting(uint64_t sequence) {
  Timer timer = std::move(waiting_.extract(sequence).mapped());
  waitingOnRow_.erase({keyOf(timer), sequence});
  waitingOnRow_.erase({countryKey(*timer.country), sequence});
  waitingByEvent_.erase({*timer.country, timer.entry.index, sequence});
  waitingById_.erase(timer.id);
  names_ -= namesOf(timer);
  hash_ -= hashOf(timer);
  --pending_;
  return timer;
}

std::vector<Timer> Timers::all() const {
  std::vector<Timer> timers;
  const auto collect = [&](const auto& stored) {
    for (const Timer& timer : stored)
      if (isPending(timer))
        timers.push_back(timer.country ? waiting_.at(timer.sequence) : timer);
  };
  collect(due_);
  for (const auto& [day, stored] : byDay_)
    collect(stored);
  std::ranges::sort(timers, {}, &Timer::sequence);
  return timers;
}

} // namespace bsm
