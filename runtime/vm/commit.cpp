// How the lanes of a batch come to have happened.

#include "runtime/vm/batcher.h"
#include "runtime/vm/effects.h"

#include <numeric>

namespace bsm {
namespace {

/// Calls `use(Is<op>())`, for an instruction that a batch postpones.
void withPostponed(Opcode op, auto use) {
  using enum Opcode;
  [&]<Opcode... each>(Is<each>...) {
    [[maybe_unused]] const bool known = ((op == each && (use(Is<each>()), true)) || ...);
    assert(known);
  }(Is<Move>(), Is<AddTo>(), Is<Offer>(), Is<StoreNumber>(), Is<StoreWord>(), Is<StoreByte>(),
    Is<StoreLink>(), Is<Trait>(), Is<RejectMove>(), Is<Log>(), Is<Say>(), Is<SayValue>(), Is<StoreKeyed>());
}

} // namespace

size_t Batcher::commit(const BatchResult& batch, Cursor::Run rows, size_t first, Budget& budget) {
  // Near `world_mb`, it is for the interpreter to say which row's cooldown passes it.
  const auto isHidden = [&](const BatchResult::Shadow& shadow) {
    return vm_.world_.column(shadow.field).isHidden;
  };
  if (const size_t hidden = llvm::count_if(batch.shadows, isHidden);
      hidden > 0 && !vm_.state_.hasRoomFor(hidden * kLanes * World::kHiddenCellBytes))
    return first;
  size_t end = firstUnsafeAddition(batch, first, std::min(batch.deferred.next(first), rows.count));
  Budget after = budget;
  end = afford(batch, first, end, after);
  if (const size_t replayed = replay(batch, first, end, budget.areEvaluations ? &rows : nullptr);
      replayed < end) {
    after = budget;
    end = afford(batch, first, replayed, after);
  }
  budget = after;
  vm_.stepsLeft_ -= budget.steps;
  const Mask lanes = Mask::range(first, end);
  applyShadows(batch, rows, lanes);
  applyAdditions(batch, lanes);
  return end;
}

size_t Batcher::firstUnsafeAddition(const BatchResult& batch, size_t first, size_t end) const {
  constexpr int64_t kLargest = BatchResult::Addition::kLargestCell;
  for (const BatchResult::Addition& addition : batch.additions) {
    if (vm_.additions && vm_.additions->of(addition.field))
      continue;
    const int64_t* column = vm_.world_.column(addition.field).cells<int64_t>();
    const Slot* cells = addition.cells.as<Slot>();
    end = std::min(end, (addition.lanes & Mask::range(first, end)).findIf([=](size_t lane) {
      return column[cells[lane]] < -kLargest || column[cells[lane]] > kLargest;
    }));
  }
  return end;
}

[[gnu::flatten]] void Batcher::applyAdditions(const BatchResult& batch, const Mask& committed) {
  for (const BatchResult::Addition& addition : batch.additions) {
    const Mask lanes = addition.lanes & committed;
    const Slot* cells = addition.cells.as<Slot>();
    const int64_t* amounts = addition.amounts.as();
    if (Totals* totals = vm_.additions ? vm_.additions->of(addition.field) : nullptr) {
      totals->addAll([&](auto add) { lanes.forEach([=](size_t lane) { add(cells[lane], amounts[lane]); }); });
    } else {
      int64_t* column = vm_.world_.open(addition.field).cells<int64_t>();
      lanes.forEach([=](size_t lane) { column[cells[lane]] += amounts[lane]; });
    }
  }
}

void Batcher::applyShadows(const BatchResult& batch, Cursor::Run rows, const Mask& committed) {
  const auto write = [&](const Column& column, Cursor::Run to, const Values& keys, const void* cells,
                         const Mask& lanes) {
    if (!to.slots && !keys.cells && to.count % kWordLanes == 0)
      return kernels_.blend(column.address(column.cellOf(to.first, keys.uniform)), {cells, 0, column.size},
                            lanes);
    withCellType(column.size, [&]<typename Cell>(Cell) {
      const auto* from = static_cast<const Cell*>(cells);
      Cell* out = column.cells<Cell>();
      if (to.slots && !column.isKeyed())
        lanes.forEach([=](size_t lane) { out[to.slots[lane]] = from[lane]; });
      else
        lanes.forEach([&](size_t lane) { out[column.cellOf(to[lane], keys.at<Slot>(lane))] = from[lane]; });
    });
  };
  for (const BatchResult::KeyedShadow& shadow : batch.keyedShadows)
    write(vm_.world_.open(shadow.field), rows, shadow.keys, shadow.cells.get(), shadow.written & committed);
  for (const BatchResult::Shadow& shadow : batch.shadows) {
    const Column& column = vm_.world_.column(shadow.field);
    const Cursor::Run to = shadow.isShared ? Cursor::Run{batch.sharedRows.as<Slot>(), 0, rows.count} : rows;
    const Values values{shadow.cells.get(), 0, column.size};
    Mask lanes = shadow.written & committed;
    if (shadow.isShared && batch.isCarried && lanes.any())
      lanes = Mask::range(lanes.last(), lanes.last() + 1);
    if (column.isGuarded())
      lanes.forEach([&](size_t lane) { vm_.world_.set(shadow.field, to[lane], values[lane]); });
    else
      write(vm_.world_.open(shadow.field), to, {}, values.cells, lanes);
  }
}

size_t Batcher::afford(const BatchResult& batch, size_t first, size_t end, Budget& budget) const {
  // All at once, as is usual; failing that, a lane at a time, to find the one that does not fit.
  const auto take = [&](size_t from, size_t to) {
    int64_t cost = budget.base * kernels_.count(batch.started & Mask::range(from, to));
    for (const int64_t* used : {batch.members.as(), batch.work.as()})
      cost = used ? std::reduce(used + from, used + to, cost) : cost;
    uint64_t sum = budget.sum;
    uint64_t unsafe = 0;
    if (const int64_t* shares = batch.sum.as()) {
      unsafe = excessOf(sum);
      for (size_t lane = from; lane < to; ++lane)
        unsafe |= excessOf(sum += shares[lane]);
    }
    const int64_t* ownSteps = batch.steps.as();
    const int64_t steps = ownSteps ? std::reduce(ownSteps + from, ownSteps + to, budget.steps) : 0;
    if (cost > budget.left || unsafe != 0 || (steps > 0 && steps > vm_.stepsLeft_))
      return false;
    budget.steps = steps;
    budget.left -= cost;
    budget.sum = sum;
    return true;
  };
  if (take(first, end))
    return end;
  while (first < end && take(first, first + 1))
    ++first;
  return first;
}

/// Whether the lane's postponed instructions are sure not to stop its evaluation.
bool Batcher::canReplay(std::span<const BatchResult::Postponed> postponed, size_t lane) const {
  if (vm_.portion && vm_.portion->requests + postponed.size() > vm_.limits_.moveRequests)
    return false;
  return llvm::all_of(postponed, [&](const BatchResult::Postponed& each) {
    const Opcode op = each.operation->op;
    if ((op != Opcode::AddTo && op != Opcode::StoreNumber) || !each.lanes.has(lane))
      return true;
    // An AddTo starts from what its cell holds now, or from what the lane has stored there before it. Either
    // must be small enough that every postponed instruction could add as much.
    constexpr int64_t kSmall = kSafeSum / 4;
    const int64_t amount = each.operands[0].at<int64_t>(lane);
    return std::clamp(amount, -kSmall, kSmall) == amount &&
           (op == Opcode::StoreNumber ||
            excessOf(each.operation->column->cells<int64_t>()[each.operands[1].at<Slot>(lane)]) == 0);
  });
}

[[gnu::flatten]] size_t Batcher::replayMoves(const BatchResult::Postponed& moves, size_t first, size_t end,
                                             Cursor::Run rows) {
  const Effects effects{vm_};
  const Operation* move = moves.operation;
  const std::array<Values, 3> operands = moves.operands;
  const TableId table(move->x);
  const SiteId site = vm_.siteOf(move);
  return std::min(end, (moves.lanes & Mask::range(first, end)).findIf([&](size_t lane) {
    if (vm_.portion->requests >= vm_.limits_.moveRequests)
      return true;
    vm_.row_ = rows[lane];
    const auto& [source, place, people] = operands;
    effects.request(move, {table, source.at<Slot>(lane), place.at<Slot>(lane), site,
                           Fixed{people.at<int64_t>(lane)}.toInteger()});
    return false;
  }));
}

[[gnu::flatten]] size_t Batcher::replay(const BatchResult& batch, size_t first, size_t end,
                                        const Cursor::Run* evaluated) {
  if (batch.postponed.empty())
    return end;
  if (batch.postponed.size() == 1 && batch.postponed[0].operation->op == Opcode::Move)
    return replayMoves(batch.postponed[0], first, end, *evaluated);
  const Effects effects{vm_};
  std::array<int64_t, kMostBatchRegisters> r;
  const auto run = [&]<Opcode op>(Is<op>, const BatchResult::Postponed& each, size_t lane) {
    // An operand that is not used names register 0, so those that are come last.
    r[each.operation->c] = each.operands[2][lane];
    r[each.operation->b] = each.operands[1][lane];
    r[each.operation->a] = each.operands[0][lane];
    [[maybe_unused]] const Operation* next = effects.execute(Is<op>(), each.operation, r.data());
    assert(next != &kStop && "canReplay() has ruled out every error");
  };
  const auto runLanes = [&](const Mask& lanes, std::span<const BatchResult::Postponed> postponed,
                            auto runLane) {
    return (lanes & Mask::range(first, end)).findIf([&](size_t lane) {
      // For an error to name.
      if (evaluated)
        vm_.row_ = (*evaluated)[lane];
      return !canReplay(postponed, lane) || (runLane(lane), false);
    });
  };

  size_t stop = kLanes;
  if (const BatchResult::Postponed& only = batch.postponed.front(); batch.postponed.size() == 1) {
    withPostponed(only.operation->op, [&](auto op) {
      stop = runLanes(only.lanes, {&only, 1}, [&](size_t lane) { run(op, only, lane); });
    });
  } else {
    Mask lanes;
    for (const BatchResult::Postponed& each : batch.postponed)
      lanes |= each.lanes;
    stop = runLanes(lanes, batch.postponed, [&](size_t lane) {
      for (const BatchResult::Postponed& each : batch.postponed)
        if (each.lanes.has(lane))
          withPostponed(each.operation->op, [&](auto op) { run(op, each, lane); });
    });
  }
  return std::min(stop, end);
}

} // namespace bsm
