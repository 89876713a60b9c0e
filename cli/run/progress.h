#pragma once

#include "support/format.h"
#include "support/stopwatch.h"

#include <llvm/Support/raw_ostream.h>

namespace bsm {

/// Keeps a line on a terminal's standard error that tells how far a long run has come.
class Progress {
public:
  /// It is not `wanted` where each day prints its own line to the terminal.
  Progress(uint64_t days, bool wanted) : days_(days), enabled_(wanted && llvm::errs().is_displayed()) {}
  ~Progress() { show(""); }

  void update(uint64_t done) {
    constexpr double kIntervalMs = 250;
    if (!enabled_ || clock_.ms() < shownAtMs_ + kIntervalMs)
      return;
    shownAtMs_ = clock_.ms();
    show(formatted("day {} of {}, about {:.0f} s left", done, days_,
                   shownAtMs_ / 1000 * (days_ - done) / done));
  }

private:
  void show(const std::string& text) {
    if (width_ > 0 || !text.empty())
      (llvm::errs() << '\r').indent(std::exchange(width_, text.size())) << '\r' << text;
  }

  const uint64_t days_;
  const bool enabled_;
  const Stopwatch clock_;
  double shownAtMs_ = 0;
  size_t width_ = 0;
};

} // namespace bsm
