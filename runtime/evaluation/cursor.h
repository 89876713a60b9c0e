#pragma once

#include "runtime/world/world.h"

#include <algorithm>
#include <functional>

namespace bsm {

/// Walks the live members of a collection in order. Rows that are created meanwhile are not among them.
class Cursor {
public:
  Cursor() = default;
  /// The slots [first, end) of a table.
  Cursor(const Rows& rows, Slot first, Slot end) : rows_(&rows), at_(std::min(first, end)), end_(end) {}
  /// The slots must stay as they are.
  Cursor(const Rows& rows, std::span<const Slot> slots) : rows_(&rows) { enter(slots); }

  /// A linked collection or a list must stay as it is.
  Cursor(const World& world, CollectionId id, Slot owner) {
    const Collection& collection = world.schema().collections[id];
    rows_ = &world.rows(collection.members);
    if (collection.kind == Collection::Kind::Table) {
      at_ = rows_->firstLive;
      end_ = rows_->slots;
    } else {
      chunks_ = world.members(id, owner).chunks();
      nextChunk();
    }
  }

  /// kNoRow after the last.
  [[gnu::always_inline]] Slot next() {
    if (at_ != end_) [[likely]]
      if (const Slot member = take(); rows_->isLive(member)) [[likely]]
        return member;
    return search();
  }

  /// Slots that follow one another in a cursor, live or not: those of `slots`, or without any, those from
  /// `first` on.
  struct Run {
    const Slot* slots = nullptr;
    Slot first = 0;
    size_t count = 0;

    Slot operator[](size_t position) const { return slots ? slots[position] : first + position; }
  };

  /// At most `most`, and none only after the last. skip() passes over some of them.
  Run peek(size_t most) {
    if (at_ == end_)
      nextChunk();
    const size_t count = std::min<size_t>(most, end_ - at_);
    return slots_ ? Run{slots_ + at_, 0, count} : Run{nullptr, at_, count};
  }
  void skip(size_t count) { at_ += count; }
  /// Roughly.
  size_t left() const { return end_ - at_ + (chunks_.empty() ? 0 : chunks_.size() * chunks_.front().size()); }

  /// Goes on from a copy in `storage`, so that the collection may change. False if it needs none.
  bool detach(std::vector<Slot>& storage) {
    if (!slots_)
      return false;
    storage.clear();
    do
      storage.insert(storage.end(), slots_ + at_, slots_ + end_);
    while (nextChunk());
    enter(storage);
    return true;
  }

  /// Whether it walks a whole table that has far more gaps than rows.
  bool isThin() const { return !slots_ && rows_->isThin(); }

  /// Follows a compaction of `rows`. One that walks a collection must be at its end, or walk `copy`.
  void renumber(const Rows& rows, const Renumbering& renumbered, std::vector<Slot>& copy) {
    if (rows_ != &rows || at_ == end_)
      return;
    if (!slots_) {
      at_ = renumbered.boundaries[at_];
      end_ = renumbered.boundaries[end_];
    } else if (slots_ == copy.data()) {
      std::ranges::transform(copy, copy.begin(), std::cref(renumbered));
    }
  }

private:
  Slot take() { return slots_ ? slots_[at_++] : at_++; }

  [[gnu::noinline]] Slot search() {
    if (!slots_)
      at_ = std::min(end_, rows_->liveFrom(at_));
    while (at_ != end_ || nextChunk())
      if (const Slot member = take(); rows_->isLive(member))
        return member;
    return kNoRow;
  }

  void enter(std::span<const Slot> slots) {
    slots_ = slots.data();
    at_ = 0;
    end_ = slots.size();
  }

  bool nextChunk() {
    if (chunks_.empty())
      return false;
    enter(chunks_.front());
    chunks_ = chunks_.subspan(1);
    return true;
  }

  const Rows* rows_ = nullptr;
  /// [at_, end_) are positions in these, or without any, slots.
  const Slot* slots_ = nullptr;
  Slot at_ = 0;
  Slot end_ = 0;
  std::span<const RowSet::Chunk> chunks_;
};

} // namespace bsm
