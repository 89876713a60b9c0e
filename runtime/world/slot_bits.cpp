#include "runtime/world/slot_bits.h"

#include <bit>
#include <utility>

namespace bsm {
namespace {

constexpr size_t kBitsInAWord = 64;

uint64_t bitOf(size_t position) { return uint64_t{1} << position % kBitsInAWord; }

} // namespace

void SlotBits::resize(size_t count) {
  for (std::vector<uint64_t>& level : levels_) {
    count = count / kBitsInAWord + 1;
    level.resize(count);
  }
}

void SlotBits::insert(Slot slot) {
  for (std::vector<uint64_t>& level : levels_) {
    uint64_t& word = level[slot / kBitsInAWord];
    if (std::exchange(word, word | bitOf(slot)) != 0)
      return;
    slot /= kBitsInAWord;
  }
}

void SlotBits::erase(Slot slot) {
  for (std::vector<uint64_t>& level : levels_) {
    uint64_t& word = level[slot / kBitsInAWord];
    word &= ~bitOf(slot);
    if (word != 0)
      return;
    slot /= kBitsInAWord;
  }
}

Slot SlotBits::firstFrom(Slot slot) const {
  size_t position = slot;
  for (size_t level = 0; level < levels_.size() && position / kBitsInAWord < levels_[level].size(); ++level) {
    if (const uint64_t rest = levels_[level][position / kBitsInAWord] >> position % kBitsInAWord) {
      position += std::countr_zero(rest);
      while (level-- > 0)
        position = position * kBitsInAWord + std::countr_zero(levels_[level][position]);
      return position;
    }
    position = position / kBitsInAWord + 1;
  }
  return kNone;
}

} // namespace bsm
