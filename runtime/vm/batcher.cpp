#include "runtime/vm/batcher.h"

#include "runtime/bytecode/arithmetic.h"
#include "runtime/vm/effects.h"

#include <numeric>

namespace bsm {
namespace {

constexpr size_t kNever = SIZE_MAX;

/// A short body needs many members to make up for starting a batch, and gains nothing if each has a write to
/// another row, which would be run a row at a time anyway.
bool pays(std::span<const Instruction> body, Register member, size_t members) {
  constexpr size_t kShortBody = 8;
  constexpr size_t kManyMembers = 96;
  const auto isDear = [](const Instruction& i) { return i.op == Opcode::Fold || i.op == Opcode::Call; };
  const auto waits = [&](const Instruction& i) {
    return info(i.op).effect == Effect::Stores && i.b != member;
  };
  const auto filters = [](const Instruction& i) { return isComparison(i.op); };
  if (body.size() > kShortBody || llvm::any_of(body, isDear))
    return true;
  return members >= kManyMembers && (llvm::none_of(body, waits) || llvm::any_of(body, filters));
}

/// Calls `use(Is<op>())`, for an instruction that a batch postpones.
void withPostponed(Opcode op, auto use) {
  using enum Opcode;
  [&]<Opcode... each>(Is<each>...) {
    [[maybe_unused]] const bool known = ((op == each && (use(Is<each>()), true)) || ...);
    assert(known);
  }(Is<Move>(), Is<AddTo>(), Is<Offer>(), Is<StoreNumber>(), Is<StoreWord>(), Is<StoreByte>(),
    Is<StoreLink>(), Is<Trait>(), Is<RejectMove>(), Is<Log>(), Is<Say>(), Is<SayValue>());
}

} // namespace

Batcher::Batcher(Interpreter& interpreter, const Kernels& kernels)
    : vm_(interpreter), kernels_(kernels),
      rowExecutor_(vm_.state_, vm_.linkage_, kernels, vm_.measure_ ? &vm_.costs : nullptr),
      memberExecutor_(vm_.state_, vm_.linkage_, kernels, nullptr) {}

const Plan& Batcher::planOf(Executor& executor, const void* key, const auto&... subject) {
  const auto [found, isNew] = plans_.try_emplace(key, vm_.bundle_, subject...);
  if (isNew)
    executor.spendOn(found->second.access);
  return found->second;
}

size_t Batcher::runRows(Cursor& rows, uint64_t& spent, uint64_t allowance) {
  const EntryPoint& entry = vm_.bundle_.entries[vm_.entry_];
  const Limits& limits = vm_.limits_;
  if (rows.left() < 2 || !rowExecutor_.hasEffortLeft())
    return kNever;
  const Plan& plan = planOf(rowExecutor_, &entry, entry);
  if ((rows.left() < BatchPace::kFewestLanes && !plan.scans) || limits.work == 0 || limits.actionDepth == 0 ||
      !rowExecutor_.canEnter(entry.body))
    return kNever;
  if (const std::pair now(vm_.entry_, vm_.state_.day); std::exchange(running_, now) != now) {
    rowExecutor_.forget();
    rowPace_ = BatchPace(vm_.world_.rows(entry.scope).liveCount / (vm_.portion ? vm_.portion->threads : 1));
  }
  const Cursor::Run run = rows.peek(rowPace_.lanes());
  const int64_t left = allowance - spent;
  const BatchResult batch =
      rowExecutor_.runEntry({&plan, rowPace_.horizon(), left, static_cast<int64_t>(limits.dayWork),
                             vm_.drawSource_, vm_.portion != nullptr, nullptr, vm_.additions},
                            vm_.entry_, run);

  const uint64_t revision = vm_.world_.revision();
  const bool goesOn = plan.isIndependent && kernels_.count(batch.deferred) <= run.count / 4 * 3;
  size_t lane = 0;
  do {
    Budget budget{.left = static_cast<int64_t>(allowance - spent),
                  .base = entry.canBeTimed() ? 1 : 0,
                  .areEvaluations = true};
    const size_t first = std::exchange(lane, commit(batch, run, lane, budget));
    spent = allowance - budget.left;
    if (vm_.measure_)
      addCosts(batch, batch.started & Mask::range(first, lane));
    if (lane == run.count || !goesOn)
      break;
    spent += vm_.run(run[lane++]);
  } while (lane < run.count && spent <= allowance && vm_.world_.revision() == revision && !vm_.isHalted());
  rows.skip(lane);

  if (lane == run.count && vm_.world_.revision() == revision) {
    rowPace_.wentOn(lane);
    return 0;
  }
  // What the interpreter runs next may change anything, unless this is a system.
  if (!vm_.portion)
    rowExecutor_.forget();
  return rowPace_.stoppedAfter(lane);
}

size_t Batcher::startFold(uint32_t position, Interpreter::RunningScan& scan) {
  constexpr size_t kLikelyToEndWithin = 32;
  const Instruction* fold = &vm_.bundle_.code[position];
  const FunctionId function = vm_.frame_.function;
  if (!memberExecutor_.hasEffortLeft() || !memberExecutor_.canEnter(function))
    return kNever;
  const Region& region = memberExecutor_.regionOf(function, fold);
  if (region.defersAll || !pays(std::span(vm_.bundle_.code).subspan(region.begin, region.end - region.begin),
                                fold->a, scan.cursor.left()))
    return kNever;
  scan.pace = region.exits ? BatchPace(0, kWordLanes) : BatchPace(scan.cursor.left());
  return region.exits ? kLikelyToEndWithin : 0;
}

size_t Batcher::runMembers(uint32_t position, Interpreter::RunningScan& scan, int64_t* registers) {
  const Instruction* fold = &vm_.bundle_.code[position];
  const FunctionId function = vm_.frame_.function;
  const Region& region = memberExecutor_.regionOf(function, fold);
  if (region.changesSum && excessOf(registers[fold->c]) != 0)
    return kNever;
  const Plan& plan = planOf(memberExecutor_, fold, region, fold->a);
  memberExecutor_.forget();
  for (;;) {
    const Cursor::Run run = scan.cursor.peek(scan.pace.lanes());
    if (run.count == 0)
      return kNever;
    const int64_t left = vm_.membersLeft_;
    const BatchResult batch = memberExecutor_.runFold({.plan = &plan,
                                                       .horizon = scan.pace.horizon(),
                                                       .fuel = left,
                                                       .memoFuel = left,
                                                       .saved = &vm_.saved_,
                                                       .additions = vm_.additions},
                                                      function, fold, registers, run);
    Budget budget{left, 1, registers[fold->c]};
    const size_t done = commit(batch, run, 0, budget);
    vm_.membersLeft_ = budget.left;
    registers[fold->c] = budget.sum;
    scan.cursor.skip(done);
    if (done < run.count)
      return scan.pace.stoppedAfter(done);
    scan.pace.wentOn(done);
  }
}

size_t Batcher::commit(const BatchResult& batch, Cursor::Run rows, size_t first, Budget& budget) {
  // Near `world_mb`, it is for the interpreter to say which row's cooldown passes it.
  const auto isHidden = [&](const BatchResult::Shadow& shadow) {
    return vm_.world_.column(shadow.field).isHidden;
  };
  if (const size_t hidden = llvm::count_if(batch.shadows, isHidden);
      hidden > 0 && !vm_.state_.hasRoomFor(hidden * kLanes * World::kHiddenCellBytes))
    return first;
  size_t end = std::min(batch.deferred.next(first), rows.count);
  Budget after = budget;
  end = afford(batch, first, end, after);
  if (const size_t replayed = replay(batch, first, end, budget.areEvaluations ? &rows : nullptr);
      replayed < end) {
    after = budget;
    end = afford(batch, first, replayed, after);
  }
  budget = after;
  vm_.stepsLeft_ -= budget.steps;
  for (const BatchResult::Shadow& shadow : batch.shadows) {
    const Column& column = vm_.world_.column(shadow.field);
    const Values values{shadow.cells.get(), 0, column.size};
    const Mask lanes = shadow.written & Mask::range(first, end);
    if (column.isGuarded()) {
      lanes.forEach([&](size_t lane) { vm_.world_.set(shadow.field, rows[lane], values[lane]); });
      continue;
    }
    vm_.world_.open(shadow.field);
    if (rows.slots || rows.count % kWordLanes != 0)
      lanes.forEach([&](size_t lane) { column.put(rows[lane], values[lane]); });
    else
      kernels_.blend(column.address(rows.first), values, lanes);
  }
  return end;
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

[[gnu::flatten]] size_t Batcher::replay(const BatchResult& batch, size_t first, size_t end,
                                        const Cursor::Run* evaluated) {
  if (batch.postponed.empty())
    return end;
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

void Batcher::addCosts(const BatchResult& batch, const Mask& lanes) {
  const auto add = [&](EntryId entry, const Mask& entered, const int64_t* members) {
    ScriptCost& cost = vm_.costs[entry];
    cost.calls += kernels_.count(entered);
    if (members)
      entered.forEach([&](size_t lane) { cost.addMembers(members[lane]); });
  };
  add(vm_.entry_, lanes, batch.members.as());
  for (const BatchResult::Fired& fired : batch.fired)
    add(fired.entry, fired.lanes & lanes, fired.members.as());
}

} // namespace bsm
