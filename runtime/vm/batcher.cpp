#include "runtime/vm/batcher.h"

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
    return info(i.op).effect == Effect::Stores && i.b != member && !isAddition(i.op);
  };
  const auto filters = [](const Instruction& i) { return isComparison(i.op); };
  if (body.size() > kShortBody || llvm::any_of(body, isDear))
    return true;
  return members >= kManyMembers && (llvm::none_of(body, waits) || llvm::any_of(body, filters));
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
  if ((rows.left() < BatchPace::kFewestLanes && !plan.scans) || limits.work == 0 || limits.actionDepth == 0)
    return kNever;
  if (!rowExecutor_.canEnter(entry.body)) {
    noteHindrance({hindrance::kTooLarge}, rows.left());
    return kNever;
  }
  BatchRecord& record = records_[&entry];
  if (const std::pair now(vm_.entry_, vm_.state_.day); std::exchange(running_, now) != now) {
    rowExecutor_.forget();
    rowPace_ = BatchPace(vm_.world_.rows(entry.scope).liveCount / vm_.spread_ /
                         (vm_.portion ? vm_.portion->threads : 1));
    record.beginRun();
  }
  if (record.isResting())
    return kNever;
  // The more lanes there are, the larger the share of them that find their parent claimed.
  const Cursor::Run run = rows.peek(std::min(rowPace_.lanes(), plan.shared.link ? kLanes / 2 : kLanes));
  const int64_t left = allowance - spent;
  const BatchResult batch =
      rowExecutor_.runEntry({&plan, rowPace_.horizon(), left, static_cast<int64_t>(limits.dayWork),
                             vm_.drawSource_, vm_.portion != nullptr, nullptr, vm_.additions},
                            vm_.entry_, run);

  const uint64_t revision = vm_.world_.revision();
  // Each deferred lane costs a commit, which takes as long as several short rows.
  const size_t deferred = kernels_.count(batch.deferred);
  const bool goesOn = plan.isIndependent && deferred * (plan.scans         ? 2
                                                        : plan.shared.link ? 24
                                                                           : 5) <=
                                                run.count;
  noteHindrance(batch.hindrance, deferred);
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
  record.note(run.count, lane);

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
  if (!pays(std::span(vm_.bundle_.code).subspan(region.begin, region.end - region.begin), fold->a,
            scan.cursor.left()))
    return kNever;
  BatchRecord& record = records_[fold];
  record.beginRun();
  if (record.isResting())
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
  const Plan& plan = planOf(memberExecutor_, fold, vm_.bundle_.functions[function], region, fold->a);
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
    records_[fold].note(run.count, done);
    if (vm_.measure_)
      for (const Interpreter::RunningEntry& running : vm_.chain_)
        vm_.costs[running.entry].batched += left - budget.left;
    if (!region.exits)
      noteHindrance(batch.hindrance, run.count - done);
    if (done < run.count)
      return scan.pace.stoppedAfter(done);
    scan.pace.wentOn(done);
  }
}

void Batcher::noteHindrance(ScriptCost::Hindrance found, size_t rows) {
  if (vm_.measure_ && rows > 0)
    for (const Interpreter::RunningEntry& running : vm_.chain_)
      vm_.costs[running.entry].add({found.why.empty() ? hindrance::kError : found.why, found.site, rows});
}

void Batcher::addCosts(const BatchResult& batch, const Mask& lanes) {
  const auto add = [&](EntryId entry, const Mask& entered, const int64_t* members) {
    ScriptCost& cost = vm_.costs[entry];
    const uint64_t before = cost.calls + cost.members;
    cost.calls += kernels_.count(entered);
    if (members)
      entered.forEach([&](size_t lane) { cost.addMembers(members[lane]); });
    cost.batched += cost.calls + cost.members - before;
  };
  add(vm_.entry_, lanes, batch.members.as());
  for (const BatchResult::Fired& fired : batch.fired)
    add(fired.entry, fired.lanes & lanes, fired.members.as());
}

} // namespace bsm
