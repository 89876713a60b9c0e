#pragma once

#include "runtime/world/world.h"

namespace bsm {

/// Walks the live members of a collection in order. Rows that are created meanwhile are not among them.
class Cursor {
public:
  Cursor() = default;
  /// The slots [first, end) of a table.
  Cursor(const Rows& rows, Slot first, Slot end) : rows_(&rows), slot_(first), endSlot_(end) {}
  /// The slots must stay as they are.
  Cursor(const Rows& rows, std::span<const Slot> slots)
      : rows_(&rows), at_(slots.data()), end_(slots.data() + slots.size()) {}

  /// A linked collection or a list must stay as it is.
  Cursor(const World& world, CollectionId id, Slot owner) {
    const Collection& collection = world.schema().collections[id];
    rows_ = &world.rows(collection.members);
    if (collection.kind == Collection::Kind::Table) {
      slot_ = rows_->firstLive;
      endSlot_ = rows_->slots;
    } else {
      chunks_ = world.members(id, owner).chunks();
    }
  }

  /// kNoRow after the last.
  [[gnu::always_inline]] Slot next() {
    do {
      while (at_ != end_)
        if (const Slot member = *at_++; rows_->isLive(member))
          return member;
    } while (nextChunk());
    while (slot_ < endSlot_)
      if (const Slot member = slot_++; rows_->isLive(member))
        return member;
    return kNoRow;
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
    if (at_ != end_ || nextChunk())
      return {at_, 0, std::min<size_t>(most, end_ - at_)};
    return {nullptr, slot_, std::min<size_t>(most, endSlot_ - slot_)};
  }
  void skip(size_t count) {
    if (at_ != end_)
      at_ += count;
    else
      slot_ += count;
  }
  /// Roughly.
  size_t left() const {
    return (end_ - at_) + (chunks_.empty() ? 0 : chunks_.size() * chunks_.front().size()) +
           (endSlot_ - slot_);
  }

  /// Goes on from a copy in `storage`, so that the collection may change.
  void detach(std::vector<Slot>& storage) {
    storage.clear();
    while (nextChunk())
      storage.insert(storage.end(), at_, end_);
    at_ = storage.data();
    end_ = at_ + storage.size();
  }

private:
  bool nextChunk() {
    if (chunks_.empty())
      return false;
    at_ = chunks_.front().data();
    end_ = at_ + chunks_.front().size();
    chunks_ = chunks_.subspan(1);
    return true;
  }

  const Rows* rows_ = nullptr;
  const Slot* at_ = nullptr;
  const Slot* end_ = nullptr;
  std::span<const RowSet::Chunk> chunks_;
  Slot slot_ = 0;
  Slot endSlot_ = 0;
};

} // namespace bsm
