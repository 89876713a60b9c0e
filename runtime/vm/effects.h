#pragma once

// The instructions that change the world, for the interpreter. Each gives the instruction to run next.

#include "runtime/vm/interpreter.h"

namespace bsm {

template <Opcode op>
using Is = std::integral_constant<Opcode, op>;

struct Effects {
  using Next = const Instruction*;

  /// Ends the dispatch loop.
  static constexpr Instruction kStop{static_cast<Opcode>(kOpcodes.size())};

  [[gnu::cold, gnu::noinline]] Next fail(ErrorKind limit, const Instruction* i) const {
    vm.fail(limit, vm.siteOf(i));
    return &kStop;
  }

  [[gnu::cold, gnu::noinline]] Next failArithmetic(const Instruction* i, bool byZero) const {
    vm.journal->error(ErrorKind::Arithmetic, vm.siteOf(i),
                      byZero ? "division by zero" : "the result is too large for a number");
    vm.failed_ = true;
    return &kStop;
  }

  template <typename Cell>
  [[gnu::always_inline]] Next store(const Instruction* i, int64_t row, int64_t value) const {
    const Column& column = columns[i->x];
    if (!column.open) [[unlikely]]
      vm.world_.open(FieldId(i->x));
    if (column.live[row]) [[likely]]
      column.cells<Cell>()[row] = static_cast<Cell>(value);
    return i + 1;
  }

  Next step(Is<Opcode::StoreNumber>, const Instruction* i, int64_t* r) const {
    return store<int64_t>(i, r[i->b], r[i->a]);
  }
  Next step(Is<Opcode::StoreWord>, const Instruction* i, int64_t* r) const {
    return store<uint32_t>(i, r[i->b], r[i->a]);
  }
  Next step(Is<Opcode::StoreByte>, const Instruction* i, int64_t* r) const {
    return store<uint8_t>(i, r[i->b], r[i->a]);
  }

  [[gnu::always_inline]] Next step(Is<Opcode::AddTo>, const Instruction* i, int64_t* r) const {
    const fixed::Result sum = fixed::add({columns[i->x].cells<int64_t>()[r[i->b]]}, {r[i->a]});
    return sum ? store<int64_t>(i, r[i->b], sum->raw) : failArithmetic(i, false);
  }

  Next step(Is<Opcode::StoreLink>, const Instruction* i, int64_t* r) const {
    // A system's links are indexed again when all its portions are done.
    if (vm.portion)
      return store<Slot>(i, r[i->b], r[i->a]);
    vm.world_.set(FieldId(i->x), r[i->b], r[i->a]);
    return i + 1;
  }

  /// For a live row. `country` is as in Timer.
  [[gnu::noinline]] Next startTimer(const Instruction* i, Slot row, int64_t days,
                                    std::optional<uint64_t> country) const {
    if (vm.state_.timers.isFull())
      return fail(ErrorKind::Timers, i);
    const EntryId entry(i->x);
    const uint64_t serial = vm.world_.rows(vm.bundle_.entries[entry].scope).serials[row];
    vm.state_.timers.add({entry, serial, vm.state_.day + days, vm.saved_.pack(vm.world_), country});
    return i + 1;
  }

  [[gnu::noinline]] Next step(Is<Opcode::Ask>, const Instruction* i, int64_t* r) const {
    const EntryPoint& event = vm.bundle_.entries[EntryId(i->x)];
    const Rows& countries = vm.world_.rows(vm.bundle_.schema.playable);
    if (!countries.isLive(r[i->a]) || !vm.world_.rows(event.scope).isLive(r[kRoot]))
      return i + 1;
    return startTimer(i, r[kRoot], event.timeout, countries.serials[r[i->a]]);
  }

  [[gnu::noinline]] Next step(Is<Opcode::Create>, const Instruction* i, int64_t* r) const {
    if (vm.state_.isFull(TableId(i->x)))
      return fail(ErrorKind::TableRows, i);
    r[i->a] = vm.world_.create(TableId(i->x));
    return i + 1;
  }

  Next step(Is<Opcode::Destroy>, const Instruction* i, int64_t* r) const {
    vm.state_.destroy(TableId(i->x), r[i->a]);
    return i + 1;
  }

  [[gnu::noinline]] Next step(Is<Opcode::AddMember>, const Instruction* i, int64_t* r) const {
    const CollectionId id(i->x);
    const Collection& list = vm.bundle_.schema.collections[id];
    World& world = vm.world_;
    if (!world.rows(list.owner).isLive(r[i->b]) || !world.rows(list.members).isLive(r[i->a]))
      return i + 1;
    if (world.listEntries(id) >= vm.state_.limits().tableRows &&
        !world.members(id, r[i->b]).contains(r[i->a]))
      return fail(ErrorKind::TableRows, i);
    world.addMember(id, r[i->b], r[i->a]);
    return i + 1;
  }

  Next step(Is<Opcode::RemoveMember>, const Instruction* i, int64_t* r) const {
    vm.world_.removeMember(CollectionId(i->x), r[i->b], r[i->a]);
    return i + 1;
  }

  Next setModifierEnd(const Instruction* i, int64_t* r, int64_t day) const {
    vm.state_.modifiers.setEnd(i->x, r[i->a], day);
    return i + 1;
  }

  Next step(Is<Opcode::RemoveModifier>, const Instruction* i, int64_t* r) const {
    return setModifierEnd(i, r, 0);
  }

  Next step(Is<Opcode::AddModifier>, const Instruction* i, int64_t* r) const {
    return setModifierEnd(i, r, ActiveModifiers::kForever);
  }

  Next step(Is<Opcode::AddModifierFor>, const Instruction* i, int64_t* r) const {
    return setModifierEnd(i, r, vm.state_.day + std::max<int64_t>(1, Fixed{r[i->b]}.toInteger()));
  }

  [[gnu::noinline]] Next step(Is<Opcode::Trait>, const Instruction* i, int64_t* r) const {
    vm.traits_.push_back({FieldId(i->x), r[i->a]});
    return i + 1;
  }

  [[gnu::noinline]] Next step(Is<Opcode::Move>, const Instruction* i, int64_t* r) const {
    const Next next = request(i, {TableId(i->x), static_cast<Slot>(r[i->a]), static_cast<Slot>(r[i->b]),
                                  vm.siteOf(i), Fixed{r[i->c]}.toInteger()});
    vm.traits_.clear();
    return next;
  }

  Next request(const Instruction* i, const MoveRequest& move) const {
    if (move.people == 0)
      return i + 1;
    if (const std::string_view fault = faultOf(move, vm.world_); !fault.empty())
      return rejectMove(i, fault);
    if (!vm.portion) {
      applyMove(vm.state_, *vm.journal, move, vm.traits_);
    } else if (vm.portion->requests < vm.state_.limits().moveRequests) {
      ++vm.portion->requests;
      vm.portion->queue->add(move, vm.traits_);
    } else {
      vm.portion->faulted = true;
      return fail(ErrorKind::MoveRequests, i);
    }
    ++vm.journal->report.moves.requests;
    return i + 1;
  }

  Next rejectMove(const Instruction* i, std::string_view fault) const {
    vm.journal->error(ErrorKind::BadMove, vm.siteOf(i), fault);
    return i + 1;
  }

  Next step(Is<Opcode::RejectMove>, const Instruction* i, int64_t*) const {
    return rejectMove(i, i->x == 0 ? kSourceIsGone : "the new value of a trait is empty");
  }

  Next step(Is<Opcode::Offer>, const Instruction* i, int64_t* r) const {
    vm.offers_.add(r[i->a], r[i->b]);
    return i + 1;
  }

  Next step(Is<Opcode::Log>, const Instruction* i, int64_t*) const {
    vm.journal->log(vm.bundle_.texts[i->x]);
    return i + 1;
  }

  [[gnu::noinline]] Next step(Is<Opcode::Trace>, const Instruction* i, int64_t* r) const {
    const auto logical = [&](Register value) {
      return TypedValue{vm.typeOf(value), vm.world_.toLogical(vm.typeOf(value), r[value])};
    };
    if (vm.trace && vm.trace->size() < Evaluation::kTraceEvents)
      vm.trace->push_back({i->x, logical(i->a), logical(i->b)});
    return i + 1;
  }

  /// One of the instructions that a batch postpones.
  Next replay(const Instruction* i, int64_t* r) const {
    switch (i->op) {
    case Opcode::StoreNumber: return step(Is<Opcode::StoreNumber>(), i, r);
    case Opcode::AddTo: return step(Is<Opcode::AddTo>(), i, r);
    case Opcode::StoreWord: return step(Is<Opcode::StoreWord>(), i, r);
    case Opcode::StoreByte: return step(Is<Opcode::StoreByte>(), i, r);
    case Opcode::StoreLink: return step(Is<Opcode::StoreLink>(), i, r);
    case Opcode::Offer: return step(Is<Opcode::Offer>(), i, r);
    case Opcode::Trait: return step(Is<Opcode::Trait>(), i, r);
    case Opcode::Move: return step(Is<Opcode::Move>(), i, r);
    case Opcode::RejectMove: return step(Is<Opcode::RejectMove>(), i, r);
    default: return step(Is<Opcode::Log>(), i, r);
    }
  }

  Interpreter& vm;
  /// Kept at hand, since most instructions need one.
  const Column* const columns = vm.world_.columns();
  const Instruction* const code = vm.code_;
};

} // namespace bsm
