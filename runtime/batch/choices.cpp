// Draws, and what a batch's lanes choose among: options, outcomes, and the members of `random_` and
// `ordered_`.

#include "runtime/batch/executor.h"

namespace bsm {

void Executor::startDraws(const Frame& frame) {
  const Mask fresh = frame.active - drawn_;
  if (!fresh.any())
    return;
  Lanes serials;
  gather(frame, serials, world_.rows(table_).serials.data(), *ownRows_);
  kernels_.startDraws(draws_.data(), job_.drawSource, serials.as<uint64_t>(), fresh);
  drawn_ |= fresh;
}

bool Executor::draw(Frame& frame, const Instruction& i) {
  const Values low = frame.registers[i.b];
  const Values high = frame.registers[i.c];
  startDraws(frame);
  int64_t* drawn = target(frame, i.a);
  frame.active.forEach([&](size_t lane) {
    drawn[lane] =
        draws_[lane].between({low.at<int64_t>(lane)}, {high.at<int64_t>(lane)}, /*cutBounds=*/i.x == 0).raw;
  });
  return true;
}

bool Executor::chance(Frame& frame, const Instruction& i) {
  startDraws(frame);
  const Buffer drawn = pool_.take();
  kernels_.drawPercentiles(drawn.as(), draws_.data(), frame.active);
  park(frame, i.y, compare(Opcode::IfLessEqual, frame.registers[i.a], {drawn.get()}, frame.active));
  return true;
}

bool Executor::offer(Frame& frame, const Instruction& i) {
  if (offered_.size() >= BatchResult::kMostColumns)
    return false;
  OfferedLanes& offered = offered_.emplace_back(typeOf(frame, i.a), frame.active, copyOf(frame, i.a));
  kernels_.blend(counter(offered.weights, frame.group.count), frame.registers[i.b], frame.active);
  offering_ |= frame.active;
  return true;
}

bool Executor::takeOffers(Frame& frame, Type type) {
  if (llvm::any_of(offered_, [&](const OfferedLanes& each) { return each.type != type; }))
    return false;
  // All offers are used up here, even those of lanes that have jumped past.
  frame.group.deferred |= std::exchange(offering_, {}) - frame.active;
  return true;
}

bool Executor::pick(Frame& frame, const Instruction& i) {
  if (!takeOffers(frame, typeOf(frame, i.a)))
    return false;
  startDraws(frame);
  Lanes& to = frame.registers[i.a];
  const std::span offers = offered_;
  const Mask none = withCellType(to.size, [&]<typename Cell>(Cell) {
    Cell* picked = writable<Cell>(to, frame.group.count, /*keep=*/true);
    return frame.active.where([&](size_t lane) {
      const size_t position =
          draws_[lane].pick(offers.size(), [=](size_t offer) { return offers[offer].weights.as()[lane]; });
      picked[lane] = position < offers.size() ? offers[position].values.template at<Cell>(lane) : 0;
      return position == offers.size();
    });
  });
  offered_.clear();
  // Which offer was a lane's first is not kept.
  i.x == 1 ? defer(frame, none) : park(frame, i.y, none);
  return true;
}

/// Only for the single best, so that the scan's body runs once and its Next has nothing to do.
bool Executor::scanBest(Frame& frame, const Instruction& i) {
  const Values most = frame.registers[i.b];
  if (most.cells || Fixed{most.uniform}.toInteger() != 1 || !takeOffers(frame, typeOf(frame, i.a)))
    return false;
  Lanes best({.size = sizeof(Slot)});
  Lanes ranks;
  Mask seen;
  for (const OfferedLanes& each : offered_) {
    const Mask better =
        (each.lanes - seen) | compare(Opcode::IfLess, ranks, {each.weights.get()}, each.lanes & seen);
    blend(ranks, {each.weights.get()}, better, frame.group.count);
    blend(best, each.values, better, frame.group.count);
    seen |= each.lanes;
  }
  offered_.clear();
  // The interpreter takes no more members than have been charged since it last ranked any.
  defer(frame, (frame.active & seen) - chargedSinceRanking_);
  chargedSinceRanking_ -= frame.active;
  park(frame, i.y, emptyRows(frame, best, TableId(i.x)));
  assign(frame, i.a, best);
  return true;
}

} // namespace bsm
