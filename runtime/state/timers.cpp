#include "runtime/state/timers.h"

#include "runtime/stable_hash.h"

#include <algorithm>

namespace bsm {

Timers::Timers(const Bundle& bundle) : bundle_(bundle) {
  for (const EntryPoint& entry : bundle.entries)
    entryHashes_.push_back(hashEntry(entry));
  for (const std::string& name : bundle.savedNames)
    nameHashes_.push_back(hashText(name));
}

uint64_t Timers::hashOf(const Timer& timer) const {
  uint64_t saved = 0;
  for (const auto& [name, value] : timer.saved)
    saved += stableHash(nameHashes_[name], value.type.kind, value.type.index, value.value);
  return stableHash(entryHashes_[timer.entry], timer.row, timer.day, saved,
                    timer.country.value_or(UINT64_MAX), timer.sequence);
}

uint64_t Timers::hash() const { return hash_ + scramble(nextSequence); }

void Timers::add(Timer timer) {
  timer.sequence = nextSequence++;
  const uint64_t hash = hashOf(timer);
  hash_ += hash;
  ++pending_;
  if (timer.country) {
    waitingOnRow_.insert({{keyOf(timer), timer.sequence}, {countryKey(*timer.country), timer.sequence}});
    waiting_.emplace(timer.sequence, timer);
    timer.saved = {};
  } else {
    Tally& tally = timersOnRow_[keyOf(timer)];
    tally = {tally.count + 1, tally.hash + hash};
  }
  byDay_[timer.day].push_back(std::move(timer));
  if (++stored_ > 2 * pending_ + 1024)
    sweep();
}

void Timers::dropRow(TableId table, uint64_t serial) {
  const RowKey key{table.index, serial};
  if (const auto found = timersOnRow_.find(key); found != timersOnRow_.end()) {
    pending_ -= found->second.count;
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
  tally->second.hash -= hash;
  if (--tally->second.count == 0)
    timersOnRow_.erase(tally);
  return timer;
}

const Timer* Timers::oldestWaiting(uint64_t country, EntryId event) const {
  const RowKey key = countryKey(country);
  for (auto found = waitingOnRow_.lower_bound({key, 0}); found != waitingOnRow_.end() && found->first == key;
       ++found)
    if (const Timer& timer = waiting_.at(found->second); timer.entry == event && timer.country == country)
      return &timer;
  return nullptr;
}

Timer Timers::takeWaiting(uint64_t sequence) {
  Timer timer = std::move(waiting_.extract(sequence).mapped());
  waitingOnRow_.erase({keyOf(timer), sequence});
  waitingOnRow_.erase({countryKey(*timer.country), sequence});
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
