#pragma once

#include "runtime/batch/lanes.h"

namespace bsm {

/// Finds the lanes of a batch whose row an earlier lane has claimed. In a very large table it finds a few
/// more.
class Claims {
public:
  /// The lanes in `claiming` claim their rows. Sets `late` to 1 or 0 for each of `count` lanes.
  void findLate(uint8_t* late, const Slot* rows, const Mask& claiming, size_t count) {
    if (++batch_ == 0 || claimedIn_.empty()) {
      claimedIn_.assign(kPlaces, 0);
      batch_ = 1;
    }
    uint8_t* places = claimedIn_.data();
    const uint8_t batch = batch_;
    for (size_t first = 0; first < count; first += kWordLanes) {
      uint64_t claims = claiming.words[first / kWordLanes];
      for (size_t lane = first, end = std::min(count, first + kWordLanes); lane < end; ++lane, claims >>= 1) {
        uint8_t& place = places[rows[lane] % kPlaces];
        const uint8_t last = place;
        // Batches count up, so this needs no branch on the lane.
        place = std::max<uint8_t>(last, batch * (claims & 1));
        late[lane] = last == batch;
      }
    }
  }

private:
  static constexpr size_t kPlaces = 1 << 16;

  /// By the low bits of a slot, the last batch in which a lane held it.
  std::vector<uint8_t> claimedIn_;
  uint8_t batch_ = 0;
};

} // namespace bsm
