#pragma once

// The instructions that compute and steer, for the interpreter. `i` is the instruction and
// `r` the registers. The verifier has proved every operand, so none is checked here.

#include "runtime/bundle/verify_data.h"
#include "runtime/vm/batcher.h"
#include "runtime/vm/effects.h"

namespace bsm {

struct Machine : Effects {
  using Effects::execute;

  /// The empty statement keeps this a branch. As a conditional move, it would hold up all that follows.
  [[gnu::always_inline]] Next jumpIf(bool taken, const Operation* i) const {
    if (!taken)
      return i + 1;
    __asm__ volatile("");
    return i->target;
  }

  static Next set(const Operation* i, int64_t* r, int64_t value) {
    r[i->a] = value;
    return i + 1;
  }

  Next execute(Is<Opcode::Copy>, const Operation* i, int64_t* r) const { return set(i, r, r[i->b]); }
  Next execute(Is<Opcode::Day>, const Operation* i, int64_t* r) const {
    return set(i, r, Fixed::whole(vm.state_.day).raw);
  }
  Next execute(Is<Opcode::Constant>, const Operation* i, int64_t* r) const {
    return set(i, r, vm.linkage_.constants[ConstantId(i->x)]);
  }

  template <Opcode op>
    requires(isArithmetic(op))
  [[gnu::always_inline]] Next execute(Is<op>, const Operation* i, int64_t* r) const {
    if (const fixed::Result result = compute(Is<op>(), {r[i->b]}, {r[i->c]})) [[likely]]
      return set(i, r, result->raw);
    return failArithmetic(i, arithmeticFault(op, {r[i->b]}, {r[i->c]}));
  }

  template <typename Cell>
  Next load(const Operation* i, int64_t* r) const {
    return set(i, r, i->column->cells<Cell>()[r[i->b]]);
  }

  Next execute(Is<Opcode::LoadNumber>, const Operation* i, int64_t* r) const { return load<int64_t>(i, r); }
  Next execute(Is<Opcode::LoadWord>, const Operation* i, int64_t* r) const { return load<uint32_t>(i, r); }
  Next execute(Is<Opcode::LoadByte>, const Operation* i, int64_t* r) const { return load<uint8_t>(i, r); }

  Next execute(Is<Opcode::LoadKeyed>, const Operation* i, int64_t* r) const {
    return set(i, r, i->column->get(i->column->cellOf(r[i->b], r[i->c])));
  }

  Next execute(Is<Opcode::HasMember>, const Operation* i, int64_t* r) const {
    return set(i, r, vm.world_.members(CollectionId(i->x), r[i->b]).contains(r[i->c]));
  }

  template <Opcode op>
    requires(isComparison(op))
  Next execute(Is<op>, const Operation* i, int64_t* r) const {
    return jumpIf(holds(Is<op>(), r[i->a], r[i->b]), i);
  }

  bool isLive(const Operation* i, int64_t* r) const { return vm.world_.rows(TableId(i->x)).isLive(r[i->a]); }

  Next execute(Is<Opcode::Jump>, const Operation* i, int64_t*) const { return i->target; }
  Next execute(Is<Opcode::IfEmpty>, const Operation* i, int64_t* r) const { return jumpIf(!isLive(i, r), i); }
  Next execute(Is<Opcode::Hoist>, const Operation* i, int64_t*) const { return i + 1; }

  Next setOrJump(const Operation* i, int64_t* r, std::optional<int64_t> value) const {
    r[i->a] = value.value_or(0);
    return jumpIf(!value, i);
  }

  Next execute(Is<Opcode::LoadSaved>, const Operation* i, int64_t* r) const {
    return setOrJump(i, r, vm.saved_.get(i->x, vm.typeOf(i->a)));
  }

  Next execute(Is<Opcode::Save>, const Operation* i, int64_t* r) const {
    vm.saved_.set(i->x, vm.typeOf(i->a), r[i->a]);
    return i + 1;
  }

  Next execute(Is<Opcode::Pass>, const Operation* i, int64_t* r) const {
    vm.saved_.pass(i->x, vm.typeOf(i->a), r[i->a], vm.callers_.size());
    return i + 1;
  }

  /// For a Call or Fire that is over.
  Next endPassing(Next next) const {
    vm.saved_.endPassing(vm.callers_.size());
    return next;
  }

  Interpreter::RunningScan& scanOf(const Operation* next) const {
    return vm.scans_[vm.frame_.scans + next->c];
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Scan>, const Operation* i, int64_t* r) const {
    Interpreter::RunningScan& scan = scanOf(i->target);
    scan.cursor = Cursor(vm.world_, CollectionId(i->x), r[i->b]);
    scan.charge = 1;
    scan.untilBatch = 0;
    if (vm.state_.verified->scanNeedsCopy(vm.positionOf(i)) && scan.cursor.detach(scan.copy))
      if (const uint64_t steps = step_costs::ofCopy(scan.copy.size()); steps > 0 && !spend(steps, i))
        return &kStop;
    prefetchMembers(i, scan.cursor);
    return i->target;
  }

  /// Members lie all over their table. One at a time, each would wait for memory by itself.
  void prefetchMembers(const Operation* i, Cursor& cursor) const {
    constexpr size_t kMembers = 64;
    constexpr Slot kSlotsInCache = 1 << 15;
    const Cursor::Run run = cursor.peek(kMembers);
    if (!run.slots || run.count == 0 || run.slots[run.count - 1] < kSlotsInCache)
      return;
    for (const Column* column : vm.linkage_.memberColumns.at(vm.positionOf(i)))
      for (const Slot member : std::span(run.slots, run.count))
        __builtin_prefetch(column->address(member));
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Fold>, const Operation* i, int64_t* r) const {
    const Next next = execute(Is<Opcode::Scan>(), i, r);
    if (next == &kStop)
      return next;
    if (Interpreter::RunningScan& scan = scanOf(next);
        vm.batcher_ && scan.cursor.left() >= BatchPace::kFewestLanes && !scan.cursor.isThin())
      scan.untilBatch = vm.batcher_->startFold(vm.positionOf(i), scan) + 1;
    return next;
  }

  /// What a ScanBest walks.
  std::vector<int64_t> takeBestOffers(const Operation* i, const int64_t* r) const {
    // Members go uncharged only as far as others have been charged, whatever was offered.
    const int64_t charged = std::exchange(vm.membersLeftAtRanking_, vm.membersLeft_) - vm.membersLeft_;
    std::vector<int64_t> best = vm.offers_.best(std::clamp<int64_t>(Fixed{r[i->b]}.toInteger(), 0, charged));
    vm.offers_.clear();
    return best;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::ScanBest>, const Operation* i, int64_t* r) const {
    Interpreter::RunningScan& scan = scanOf(i->target);
    scan.copy.clear();
    for (const int64_t member : takeBestOffers(i, r))
      scan.copy.push_back(fit(vm.typeOf(i->a), member));
    scan.cursor = Cursor(vm.world_.rows(TableId(i->x)), scan.copy);
    scan.charge = 0;
    scan.untilBatch = 0;
    return i->target;
  }

  [[gnu::always_inline]] Next execute(Is<Opcode::Next>, const Operation* i, int64_t* r) const {
    Interpreter::RunningScan& scan = scanOf(i);
    if (--scan.untilBatch == 0) [[unlikely]]
      scan.untilBatch = vm.batcher_->runMembers(i->y - 1, scan, r);
    const Slot member = scan.cursor.next();
    return goOnTo(member, scan.charge, i, r);
  }

  /// What a Next does with the member that it has found.
  [[gnu::always_inline]] Next goOnTo(Slot member, int64_t charge, const Operation* i, int64_t* r) const {
    if (member == kNoRow)
      return i + 1;
    if (vm.membersLeft_ < charge) [[unlikely]]
      return fail(ErrorKind::Scan, i);
    vm.membersLeft_ -= charge;
    r[i->a] = member;
    return i->target;
  }

  Next execute(Is<Opcode::Count>, const Operation* i, int64_t* r) const {
    return set(i, r, Fixed::whole(vm.world_.count(CollectionId(i->x), r[i->b])).raw);
  }

  Next execute(Is<Opcode::Repeat>, const Operation* i, int64_t* r) const {
    if (r[i->a] >= Fixed::whole(vm.limits_.loop).raw) [[unlikely]]
      return fail(ErrorKind::Loop, i);
    if (vm.workLeft_ == 0) [[unlikely]]
      return fail(ErrorKind::Work, i);
    --vm.workLeft_;
    r[i->a] += Fixed::kScale;
    return i->target;
  }

  Next execute(Is<Opcode::Charge>, const Operation* i, int64_t*) const {
    return spend(i->x, i) ? i + 1 : &kStop;
  }

  [[gnu::always_inline]] Next enter(const Operation* i, int64_t*& r, FunctionId function,
                                    int64_t root) const {
    vm.frame_.call = i;
    r = vm.pushFrame(function);
    r[kRoot] = root;
    return vm.code_ + vm.bundle_.functions[function].begin;
  }

  [[gnu::always_inline]] Next execute(Is<Opcode::Call>, const Operation* i, int64_t*& r) const {
    const int64_t self = r[i->b];
    const int64_t prev = r[i->c];
    const Next first = enter(i, r, FunctionId(i->x), r[kRoot]);
    r[kThis] = self;
    r[kPrev] = prev;
    return first;
  }

  [[gnu::always_inline]] Next execute(Is<Opcode::Fire>, const Operation* i, int64_t*& r) const {
    const EntryPoint& entry = vm.bundle_.entries[EntryId(i->x)];
    const Slot row = r[i->a];
    if (!vm.world_.rows(entry.scope).isLive(row))
      return endPassing(i + 1);
    if (r[i->b] >= Fixed::kScale)
      return endPassing(startTimer(i, row, Fixed{r[i->b]}.toInteger(), std::nullopt));
    if (vm.isPassedOver(entry, row))
      return endPassing(i + 1);
    return fireAtOnce(i, r, vm.world_.rows(entry.scope).serials[row]);
  }

  /// For a Fire whose row is live, has that serial, and is not passed over.
  [[gnu::always_inline]] Next fireAtOnce(const Operation* i, int64_t*& r, uint64_t serial) const {
    const EntryId id(i->x);
    const EntryPoint& entry = vm.bundle_.entries[id];
    const Interpreter::RunningEntry outer = vm.chain_.back();
    const uint64_t level =
        entry.levelAfter(outer.level, vm.bundle_.entries[outer.entry].kind == EntryPoint::Kind::Action);
    if (!vm.charge(level, vm.siteOf(i)))
      return &kStop;
    vm.chain_.emplace_back(id, level, vm.membersLeft_, serial);
    if (vm.measure_) {
      ++vm.costs[id].calls;
      vm.clocks_.emplace_back();
    }
    return enter(i, r, entry.body, r[i->a]);
  }

  [[gnu::always_inline]] Next execute(Is<Opcode::Return>, const Operation* i, int64_t*& r) const {
    const int64_t result = r[i->a];
    if (vm.callers_.empty()) {
      vm.result_ = result;
      return &kStop;
    }
    vm.popFrame();
    r = &vm.registers_[vm.frame_.registers];
    const Operation* call = vm.frame_.call;
    if (call->op == Opcode::Call)
      return endPassing(set(call, r, result));
    vm.leave();
    return endPassing(call + 1);
  }

  Next execute(Is<Opcode::Draw>, const Operation* i, int64_t* r) const {
    return set(i, r, vm.draws().between({r[i->b]}, {r[i->c]}, /*cutBounds=*/i->x == 0).raw);
  }

  Next execute(Is<Opcode::Chance>, const Operation* i, int64_t* r) const {
    return jumpIf(r[i->a] <= vm.draws().percentile().raw, i);
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Pick>, const Operation* i, int64_t* r) const {
    const std::optional<int64_t> picked = vm.offers_.pick(vm.draws(), /*orFirst=*/i->x == 1);
    return setOrJump(i, r, picked ? std::optional(fit(vm.typeOf(i->a), *picked)) : std::nullopt);
  }

  /// Offers are the one place where the verifier does not follow types.
  int64_t fit(Type type, int64_t value) const {
    const bool fits = type.isLink() ? static_cast<uint64_t>(value) < vm.world_.rows(type.table()).slots
                                    : canHold(vm.bundle_.schema, type, value);
    return fits ? value : 0;
  }
};

} // namespace bsm
