#include "runtime/batch/register_use.h"

#include "support/overloaded.h"

#include <llvm/ADT/SmallVector.h>

#include <bitset>

namespace bsm {
namespace {

using Registers = std::bitset<kMostBatchRegisters>;

constexpr size_t kMostInstructions = 1 << 18;
/// Of instructions, over all passes. Only loops that are tangled or nest very deep need more.
constexpr int64_t kMostVisits = 1 << 24;

/// What a batch does with the lanes that are not active when an instruction runs.
enum class Inactive : uint8_t { Kept, Overwritten };

/// How control and values pass through an instruction.
struct Flow {
  bool goesOn = true;
  bool jumps = false;
  /// Whether it gives `a` a new value on its way to the next instruction, and on its way to `y`.
  bool setsOnGoingOn = false;
  bool setsOnJumping = false;
  Inactive inactive = Inactive::Kept;
};

Flow flowOf(Opcode op) {
  using enum Opcode;
  static constexpr Flow kSets{.setsOnGoingOn = true};
  static constexpr Flow kOverwrites{.setsOnGoingOn = true, .inactive = Inactive::Overwritten};
  static constexpr Flow kMayJump{.jumps = true};
  static constexpr Flow kJumps{.goesOn = false, .jumps = true};
  return visitOpcode(
      op,
      Overloaded{
          [](ArithmeticOpcodes) { return kSets; },
          [](Among<Copy, Count, Draw, Create>) { return kSets; },
          [](LoadOpcodes) { return kOverwrites; },
          [](Among<Constant, Day, Call, LoadKeyed, HasMember>) { return kOverwrites; },
          [](Is<LoadSaved>) { return Flow{true, true, true, true, Inactive::Overwritten}; },
          [](Is<Pick>) { return Flow{true, true, true, true}; },
          [](Is<Next>) { return Flow{.jumps = true, .setsOnJumping = true}; },
          [](Is<Hoist>) { return Flow{.inactive = Inactive::Overwritten}; },
          [](ComparisonOpcodes) { return kMayJump; },
          [](Among<IfEmpty, Chance>) { return kMayJump; },
          [](Is<Fold>) { return Flow{.goesOn = false, .jumps = true, .inactive = Inactive::Overwritten}; },
          [](Among<Scan, ScanBest>) { return kJumps; },
          [](Among<Jump, Repeat>) { return kJumps; },
          [](Is<Return>) { return Flow{.goesOn = false}; },
          [](StoreOpcodes) { return Flow(); },
          [](KeyedStoreOpcodes) { return Flow(); },
          [](ModifierOpcodes) { return Flow(); },
          [](Among<Save, Offer, Fire, Ask, Destroy, AddMember, RemoveMember, Trait, Move, RejectMove, Log,
                   Trace, Charge, Pass, Multiplier, Say, SayValue>) { return Flow(); },
      });
}

/// Whether the lanes that take its jump wait at `y` for the rest.
bool parksLanes(Opcode op) {
  return flowOf(op).jumps && info(op).jump == JumpKind::Forward && op != Opcode::Scan && op != Opcode::Fold;
}

/// Whether the instruction leaves `sum` alone, or uses it only as a Fold's sum may be used.
bool onlyAddsTo(Register sum, const Instruction& i) {
  if ((i.op == Opcode::Add || i.op == Opcode::Subtract) && i.a == sum)
    return i.b == sum && i.c != sum;
  bool uses = false;
  forEachOperand(i,
                 [&](Operand operand, Register value) { uses |= operand != Operand::Depth && value == sum; });
  return !uses || i.op == Opcode::Fold;
}

class RegisterUse {
public:
  RegisterUse(const Bundle& bundle, const Function& function)
      : bundle_(bundle), function_(function), live_(function.end - function.begin + 1) {}

  BatchFit prove() {
    findLiveRegisters();
    bool leaks = false;
    for (uint32_t position = function_.begin; position < function_.end && visitsLeft_ >= 0; ++position)
      if (const Opcode op = bundle_.code[position].op; op == Opcode::Fold || op == Opcode::Hoist)
        leaks = leaks || regionLeaks(position);
    return visitsLeft_ < 0      ? BatchFit::TooLarge
           : readsUnset()       ? BatchFit::ReadsUnset
           : leaks              ? BatchFit::LeaksFromRegion
           : overwritesParked() ? BatchFit::OverwritesParked
                                : BatchFit::Fits;
  }

private:
  /// The registers whose values may be read from this instruction on.
  Registers& liveAt(uint32_t position) { return live_[position - function_.begin]; }

  void findLiveRegisters() {
    for (bool changed = true; changed && visitsLeft_ >= 0; visitsLeft_ -= live_.size()) {
      changed = false;
      for (uint32_t position = function_.end; position-- > function_.begin;) {
        const Instruction& i = bundle_.code[position];
        const Flow flow = flowOf(i.op);
        const auto needed = [&](uint32_t next, bool sets) {
          return sets ? Registers(liveAt(next)).reset(i.a) : liveAt(next);
        };
        Registers live;
        if (flow.goesOn)
          live |= needed(position + 1, flow.setsOnGoingOn);
        if (flow.jumps)
          live |= needed(i.y, flow.setsOnJumping);
        forEachInput(bundle_, i, [&](Register value) { live.set(value); });
        changed |= std::exchange(liveAt(position), live) != live;
      }
    }
  }

  bool readsUnset() {
    for (size_t value = 0; value < function_.registers.size(); ++value) {
      const auto [type, constant] = function_.registers[value];
      const bool isArgument = value < kParameterCount && type.isLink();
      if (liveAt(function_.begin)[value] && !constant && !isArgument)
        return true;
    }
    return false;
  }

  /// A region runs in a frame of its own, from which only a Fold's sum or a Hoist's result comes back.
  bool regionLeaks(uint32_t position) {
    const Instruction& start = bundle_.code[position];
    const bool isFold = start.op == Opcode::Fold;
    const uint32_t end = start.y;
    visitsLeft_ -= end - position;
    Registers written;
    Registers liveAtExits;
    for (uint32_t inside = position + 1; inside < end; ++inside) {
      const Instruction& i = bundle_.code[inside];
      if ((isFold && !onlyAddsTo(start.c, i)) || (i.op == Opcode::Hoist && i.y > end))
        return true;
      forEachOperand(i, [&](Operand operand, Register value) {
        if (isWritten(operand))
          written.set(value);
      });
      if (i.y > end)
        liveAtExits |= liveAt(i.y);
    }
    if (isFold && (written[start.a] || start.a == start.b))
      return true;
    written.set(start.a);
    const Registers temporaries = Registers(written).reset(isFold ? start.c : start.a);
    const Registers unsetAtStart = isFold ? Registers(temporaries).reset(start.a) : written;
    return (written & liveAtExits).any() || (unsetAtStart & liveAt(position + 1)).any() ||
           (temporaries & liveAt(isFold ? end + 1 : end)).any();
  }

  /// Here the lanes that jump need r3 at 2, and the load would overwrite it in all lanes:
  ///   0  IfLess      r4, r5, -> 2
  ///   1  LoadNumber  r3, root, pop.wealth
  ///   2  Return      r3
  bool overwritesParked() {
    struct Loop {
      uint32_t first;
      uint32_t last;
    };
    // For each register: the farthest place at which parked lanes need it, and 1 more than where it was last
    // overwritten.
    std::vector<uint32_t> neededUntil(function_.registers.size());
    std::vector<uint32_t> overwrittenBefore(function_.registers.size());
    std::vector<bool> hasParked(live_.size());
    llvm::SmallVector<Loop> loops;
    for (uint32_t position = function_.begin; position < function_.end; ++position) {
      const Instruction& i = bundle_.code[position];
      if (flowOf(i.op).inactive == Inactive::Overwritten) {
        if (neededUntil[i.a] > position || (isLoad(i.op) && i.a == i.b) ||
            (i.op == Opcode::LoadKeyed && (i.a == i.b || i.a == i.c)))
          return true;
        overwrittenBefore[i.a] = position + 1;
      }
      if (parksLanes(i.op)) {
        hasParked[i.y - function_.begin] = true;
        for (size_t value = 0; value < neededUntil.size(); ++value)
          if (liveAt(i.y)[value])
            neededUntil[value] = std::max(neededUntil[value], i.y);
      } else if (i.op == Opcode::Hoist) {
        // A batch may skip the region, and would miss any lanes that wait inside it.
        for (uint32_t inside = position + 1; inside < i.y; ++inside)
          if (hasParked[inside - function_.begin])
            return true;
      } else if (i.op == Opcode::Repeat) {
        // Lanes that have left the loop stay parked while it runs again, with any loop that it overlaps.
        uint32_t first = i.y;
        while (!loops.empty() && loops.back().last >= first)
          first = std::min(first, loops.pop_back_val().first);
        loops.push_back({first, position});
        for (size_t value = 0; value < neededUntil.size(); ++value)
          if (neededUntil[value] > position && overwrittenBefore[value] > first)
            return true;
      }
    }
    return false;
  }

  const Bundle& bundle_;
  const Function& function_;
  std::vector<Registers> live_;
  int64_t visitsLeft_ = kMostVisits;
};

} // namespace

void forEachInput(const Bundle& bundle, const Instruction& instruction,
                  llvm::function_ref<void(Register)> visit) {
  if (instruction.op == Opcode::Call) {
    for (Register parameter = 0; parameter < kParameterCount; ++parameter)
      if (bundle.functions[FunctionId(instruction.x)].registers[parameter].type.isLink())
        visit(argumentsOf(instruction)[parameter]);
  } else if (instruction.op == Opcode::Repeat) {
    visit(instruction.a);
  } else if (info(instruction.op).index != Index::Collection ||
             bundle.schema.collections[CollectionId(instruction.x)].kind != Collection::Kind::Table) {
    forEachOperand(instruction, [&](Operand operand, Register value) {
      if (isRead(operand))
        visit(value);
    });
  }
}

BatchFit batchFitOf(const Bundle& bundle, const Function& function) {
  if (function.registers.size() > kMostBatchRegisters || function.end - function.begin > kMostInstructions)
    return BatchFit::TooLarge;
  return RegisterUse(bundle, function).prove();
}

} // namespace bsm
