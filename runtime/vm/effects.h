#pragma once

// The instructions that change the world, for the interpreter. Each gives the instruction to run next.

#include "runtime/bytecode/arithmetic.h"
#include "runtime/vm/dispatch.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/step_costs.h"

namespace bsm {

struct Effects {
  using Next = const Operation*;

  Next fail(ErrorKind limit, const Operation* i) const {
    vm.fail(limit, vm.siteOf(i));
    return &kStop;
  }

  Next failArithmetic(const Operation* i, std::string_view fault = kOverflowFault) const {
    vm.failArithmetic(i, fault);
    return &kStop;
  }

  /// False if `steps` stops the evaluation.
  [[gnu::always_inline]] bool spend(uint64_t steps, const Operation* i) const {
    vm.stepsLeft_ -= steps;
    if (vm.stepsLeft_ >= 0) [[likely]]
      return true;
    vm.stepsLeft_ = -1;
    fail(ErrorKind::Steps, i);
    return false;
  }

  /// So that rows that come and go take no more memory than those that are there.
  void compactIfWorthIt(TableId table) const {
    if (vm.world_.isWorthCompacting(table, /*atEndOfDay=*/false)) [[unlikely]]
      vm.compact(table);
  }

  /// Whether `world_mb` lets a row have this many hidden cells more, if it lacks the first.
  bool hasRoomFor(FieldId first, Slot row, size_t cells) const {
    const Column& column = vm.world_.column(first);
    return vm.state_.hasRoomFor(cells * World::kHiddenCellBytes) || !column.isHidden || !column.live[row] ||
           column.number(row) != 0;
  }

  [[gnu::noinline]] static Next storeInClosed(Interpreter& vm, const Operation* i, int64_t row,
                                              int64_t value) {
    const Effects effects{vm};
    if (!i->column->isGuarded())
      vm.world_.open(FieldId(i->x));
    else if (!effects.hasRoomFor(FieldId(i->x), row, 1))
      return effects.fail(ErrorKind::WorldMemory, i);
    vm.world_.set(FieldId(i->x), row, value);
    return i + 1;
  }

  template <typename Cell>
  [[gnu::always_inline]] Next store(const Operation* i, int64_t row, int64_t value) const {
    const Column& column = *i->column;
    if (!column.open) [[unlikely]]
      return storeInClosed(vm, i, row, value);
    if (column.live[row]) [[likely]]
      column.cells<Cell>()[row] = static_cast<Cell>(value);
    return i + 1;
  }

  Next execute(Is<Opcode::StoreNumber>, const Operation* i, int64_t* r) const {
    return store<int64_t>(i, r[i->b], r[i->a]);
  }
  Next execute(Is<Opcode::StoreWord>, const Operation* i, int64_t* r) const {
    return store<uint32_t>(i, r[i->b], r[i->a]);
  }
  Next execute(Is<Opcode::StoreByte>, const Operation* i, int64_t* r) const {
    return store<uint8_t>(i, r[i->b], r[i->a]);
  }

  /// Null unless the running system's additions to the field land when it ends.
  Totals* totalsOf(const Operation* i) const {
    return vm.additions ? vm.additions->of(FieldId(i->x)) : nullptr;
  }

  [[gnu::noinline]] static Next addToTotals(Totals& totals, const Operation* i, size_t cell, int64_t amount) {
    totals.add(cell, amount);
    return i + 1;
  }

  [[gnu::always_inline]] Next execute(Is<Opcode::AddTo>, const Operation* i, int64_t* r) const {
    if (Totals* totals = totalsOf(i))
      return addToTotals(*totals, i, r[i->b], r[i->a]);
    const fixed::Result sum = fixed::add({i->column->cells<int64_t>()[r[i->b]]}, {r[i->a]});
    return sum ? store<int64_t>(i, r[i->b], sum->raw) : failArithmetic(i);
  }

  Next storeKeyed(const Operation* i, Slot row, uint32_t key, int64_t value) const {
    if (i->column->hasCell(row, key)) [[likely]]
      vm.world_.open(FieldId(i->x)).put(i->column->cellOf(row, key), value);
    return i + 1;
  }

  Next execute(Is<Opcode::StoreKeyed>, const Operation* i, int64_t* r) const {
    return storeKeyed(i, r[i->b], r[i->c], r[i->a]);
  }

  Next execute(Is<Opcode::AddToKeyed>, const Operation* i, int64_t* r) const {
    const size_t cell = i->column->cellOf(r[i->b], r[i->c]);
    if (Totals* totals = totalsOf(i))
      return addToTotals(*totals, i, cell, r[i->a]);
    const fixed::Result sum = fixed::add({i->column->cells<int64_t>()[cell]}, {r[i->a]});
    return sum ? storeKeyed(i, r[i->b], r[i->c], sum->raw) : failArithmetic(i);
  }

  Next execute(Is<Opcode::StoreLink>, const Operation* i, int64_t* r) const {
    // A system's links are indexed again when all its portions are done.
    if (vm.portion)
      return store<Slot>(i, r[i->b], r[i->a]);
    if (!spend(step_costs::kLink, i))
      return &kStop;
    vm.world_.set(FieldId(i->x), r[i->b], r[i->a]);
    return i + 1;
  }

  /// For a live row. `country` is as in Timer.
  [[gnu::noinline]] Next startTimer(const Operation* i, Slot row, int64_t days,
                                    std::optional<uint64_t> country) const {
    const EntryId entry(i->x);
    if (vm.state_.timers.room() == 0)
      return fail(ErrorKind::Timers, i);
    if (vm.saved_.size() + (country ? vm.bundle_.entries[entry].options.size() : 0) >
        vm.state_.timers.roomForNames())
      return fail(ErrorKind::TimerNames, i);
    if (!spend(step_costs::ofTimer(vm.saved_.size()), i))
      return &kStop;
    const uint64_t serial = vm.world_.rows(vm.bundle_.entries[entry].scope).serials[row];
    vm.state_.timers.add({entry, serial, vm.state_.day + days, vm.saved_.pack(vm.world_), country});
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Ask>, const Operation* i, int64_t* r) const {
    const EntryPoint& event = vm.bundle_.entries[EntryId(i->x)];
    const Rows& countries = vm.world_.rows(vm.bundle_.schema.playable);
    if (!countries.isLive(r[i->a]) || !vm.world_.rows(event.scope).isLive(r[kRoot]))
      return i + 1;
    return startTimer(i, r[kRoot], event.timeout, countries.serials[r[i->a]]);
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Create>, const Operation* i, int64_t* r) const {
    if (const std::optional<ErrorKind> limit = vm.state_.limitOnNewRow(TableId(i->x)))
      return fail(*limit, i);
    if (!spend(step_costs::ofCreate(vm.world_.keyedShareOfNewRow(TableId(i->x)).cells), i))
      return &kStop;
    compactIfWorthIt(TableId(i->x));
    r[i->a] = vm.world_.create(TableId(i->x));
    return i + 1;
  }

  Next execute(Is<Opcode::Destroy>, const Operation* i, int64_t* r) const {
    if (!spend(step_costs::ofDestroy(vm.world_.width(TableId(i->x))), i))
      return &kStop;
    vm.state_.destroy(TableId(i->x), r[i->a]);
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::AddMember>, const Operation* i, int64_t* r) const {
    const CollectionId id(i->x);
    const Collection& list = vm.bundle_.schema.collections[id];
    World& world = vm.world_;
    if (!world.rows(list.owner).isLive(r[i->b]) || !world.rows(list.members).isLive(r[i->a]))
      return i + 1;
    const bool isFull = world.listEntries(id) >= vm.limits_.tableRows;
    if ((isFull || !vm.state_.hasRoomFor(World::kListEntryBytes)) &&
        !world.members(id, r[i->b]).contains(r[i->a]))
      return fail(isFull ? ErrorKind::TableRows : ErrorKind::WorldMemory, i);
    if (!spend(step_costs::kList, i))
      return &kStop;
    world.addMember(id, r[i->b], r[i->a]);
    return i + 1;
  }

  Next execute(Is<Opcode::RemoveMember>, const Operation* i, int64_t* r) const {
    if (!spend(step_costs::kList, i))
      return &kStop;
    vm.world_.removeMember(CollectionId(i->x), r[i->b], r[i->a]);
    return i + 1;
  }

  Next execute(Is<Opcode::Multiplier>, const Operation* i, int64_t* r) const {
    vm.multiplier_ = {r[i->a]};
    return i + 1;
  }

  /// The day that one of the ModifierOpcodes sets.
  int64_t endOfModifier(const Operation* i, const int64_t* r) const {
    if (i->op == Opcode::AddModifierFor)
      return vm.state_.day + std::max<int64_t>(1, Fixed{r[i->b]}.toInteger());
    return i->op == Opcode::AddModifier ? ActiveModifiers::kForever : 0;
  }

  Next execute(ModifierOpcodes, const Operation* i, int64_t* r) const {
    const int64_t day = endOfModifier(i, r);
    const ModifierFields& modifier = vm.bundle_.modifiers[i->x];
    const Fixed multiplier = std::exchange(vm.multiplier_, Fixed::whole(1));
    const bool isScaled = multiplier != Fixed::whole(1);
    if (isScaled && vm.world_.column(modifier.end).live[r[i->a]] &&
        !vm.state_.modifiers.canScale(i->x, multiplier))
      return failArithmetic(i, kMultiplierIsTooLarge);
    if (day != 0 && !hasRoomFor(isScaled ? modifier.multiplier : modifier.end, r[i->a],
                                (isScaled ? 2 : 1) + modifier.amounts.size()))
      return fail(ErrorKind::WorldMemory, i);
    if (!spend(step_costs::ofModifier(modifier.amounts.size()), i))
      return &kStop;
    vm.state_.modifiers.setEnd(i->x, r[i->a], day, multiplier);
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Trait>, const Operation* i, int64_t* r) const {
    vm.traits_.push_back({FieldId(i->x), r[i->a]});
    return i + 1;
  }

  [[gnu::always_inline]] MoveRequest requestOf(const Operation* i, const int64_t* r) const {
    return {TableId(i->x), static_cast<Slot>(r[i->a]), static_cast<Slot>(r[i->b]), vm.siteOf(i),
            Fixed{r[i->c]}.toInteger()};
  }

  Next execute(Is<Opcode::Move>, const Operation* i, int64_t* r) const {
    const Next next = request(i, requestOf(i, r));
    vm.traits_.clear();
    return next;
  }

  [[gnu::always_inline]] Next request(const Operation* i, const MoveRequest& move) const {
    if (move.people == 0)
      return i + 1;
    if (const std::string_view fault = faultOf(move, *vm.state_.groupFinders[move.table]); !fault.empty())
      return rejectMove(i, fault);
    if (vm.portion && vm.portion->requests == vm.limits_.moveRequests) {
      vm.portion->faulted = true;
      return fail(ErrorKind::MoveRequests, i);
    }
    if (!vm.portion && !spend(step_costs::ofMove(vm.world_.width(move.table)), i))
      return &kStop;
    ++vm.journal->report.moves.requests;
    (vm.portion ? *vm.portion->queue : vm.moveInHand_).add(move, vm.traits_);
    if (vm.portion) {
      ++vm.portion->requests;
    } else {
      applyMoves(vm.state_, *vm.journal, {&vm.moveInHand_, 1});
      vm.moveInHand_.truncate(0);
      compactIfWorthIt(move.table);
    }
    return i + 1;
  }

  Next rejectMove(const Operation* i, std::string_view fault) const {
    vm.journal->error(ErrorKind::BadMove, vm.siteOf(i), vm.currentRow(), fault);
    return i + 1;
  }

  Next execute(Is<Opcode::RejectMove>, const Operation* i, int64_t*) const {
    return rejectMove(i, i->x == 0 ? kSourceIsGone : "the new value of a trait is empty");
  }

  Next execute(Is<Opcode::Offer>, const Operation* i, int64_t* r) const {
    vm.offers_.add(r[i->a], r[i->b]);
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Say>, const Operation* i, int64_t*) const {
    if (!vm.journal->isLogFull())
      vm.line_.add(vm.bundle_.texts[i->x]);
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::SayValue>, const Operation* i, int64_t* r) const {
    if (!vm.journal->isLogFull())
      vm.line_.add(*i->type, r[i->a], vm.state_);
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Log>, const Operation* i, int64_t*) const {
    const std::string_view last = vm.bundle_.texts[i->x];
    if (!vm.line_.empty())
      vm.line_.add(last);
    vm.journal->log(vm.line_.empty() ? last : vm.line_.text());
    vm.line_.clear();
    return i + 1;
  }

  [[gnu::noinline]] Next execute(Is<Opcode::Trace>, const Operation* i, int64_t* r) const {
    const auto logical = [&](Register value) {
      return TypedValue{vm.typeOf(value), vm.world_.toLogical(vm.typeOf(value), r[value])};
    };
    if (vm.trace && vm.trace->size() < TraceEvent::kMost)
      vm.trace->push_back({i->x, logical(i->a), logical(i->b)});
    return i + 1;
  }

  Interpreter& vm;
};

} // namespace bsm
