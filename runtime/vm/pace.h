#pragma once

#include "runtime/batch/lanes.h"

#include <utility>

namespace bsm {

/// Learns, in one run over rows, how large batches should be and when they do not pay. It changes no result.
class BatchPace {
public:
  /// Fewer rows are quicker one at a time.
  static constexpr size_t kFewestLanes = 24;

  explicit BatchPace(size_t rows = 0, size_t lanes = kLanes) : lanes_(lanes), horizon_(rows) {}

  size_t lanes() const { return lanes_; }
  /// How many rows are likely to be run before batches are next interrupted.
  double horizon() const { return std::max(horizon_, streak_); }

  void wentOn(size_t rows) {
    streak_ += rows;
    lanes_ = std::min(2 * lanes_, kLanes);
  }

  /// A batch stopped after `rows`. Gives how many to run one at a time now, which grows while batches stop
  /// early.
  size_t stoppedAfter(size_t rows) {
    constexpr size_t kLongestRest = 1 << 16;
    horizon_ = std::exchange(streak_, 0) + rows;
    lanes_ = std::clamp(std::bit_ceil(horizon_), kWordLanes, kLanes);
    return rest_ = horizon_ < 2 * kFewestLanes ? std::min(4 * rest_, kLongestRest) : 1;
  }

private:
  size_t lanes_;
  size_t horizon_;
  size_t streak_ = 0;
  size_t rest_ = 1;
};

/// Remembers from one run of a rule or scan to the next whether its batches paid. After each run in which
/// they did not, it sits out twice as many. It changes no result.
class BatchRecord {
public:
  void beginRun() {
    constexpr unsigned kLongestRest = 255;
    if (tried_ > 0)
      resting_ = rest_ = kept_ * 4 < tried_ ? std::min(2 * rest_ + 1, kLongestRest) : 0;
    else if (resting_ > 0)
      --resting_;
    tried_ = kept_ = 0;
  }
  bool isResting() const { return resting_ > 0; }
  /// Of a batch's lanes, `kept` were committed.
  void note(size_t lanes, size_t kept) {
    tried_ += lanes;
    kept_ += kept;
  }

private:
  size_t tried_ = 0;
  size_t kept_ = 0;
  unsigned rest_ = 0;
  unsigned resting_ = 0;
};

} // namespace bsm
