// Batches whose lanes read and write fields of a row that is not their own. See SharedRow.

#include "runtime/batch/executor.h"
#include "runtime/bytecode/arithmetic.h"

namespace bsm {
namespace {

/// Of `count` lanes, those whose row an earlier lane in `claiming` has. In a very large table it gives a few
/// more, as it goes by a slot's low bits.
Mask findLateLanes(const Slot* rows, const Mask& claiming, size_t count) {
  constexpr size_t kBits = 64;
  std::array<uint64_t, 1024> claimed{};
  Mask late;
  for (size_t first = 0; first < count; first += kWordLanes) {
    const uint64_t claims = claiming.words[first / kWordLanes];
    uint64_t found = 0;
    for (size_t offset = 0; offset < std::min(kWordLanes, count - first); ++offset) {
      const Slot row = rows[first + offset];
      uint64_t& word = claimed[row / kBits % claimed.size()];
      const uint64_t bit = uint64_t{1} << (row % kBits);
      if ((word & bit) != 0) [[unlikely]]
        found |= uint64_t{1} << offset;
      word |= claims == UINT64_MAX ? bit : bit * (claims >> offset & 1);
    }
    late.words[first / kWordLanes] = found;
  }
  return late;
}

/// A step that every lane takes, and the sum of the additions that follow it.
struct Stage {
  Opcode op;
  LanePool::Buffer operands;
  LanePool::Buffer addends;

  auto advancer(auto opcode) const {
    return [opcode, operand = operands.as(), addend = addends.as<uint64_t>()](int64_t from, size_t lane) {
      const fixed::Result result = compute(opcode, {from}, {operand[lane]});
      return result ? static_cast<int64_t>(result->raw + addend[lane]) : 0;
    };
  }
};

} // namespace

/// Guesses what a field of the one shared row holds as each lane begins. It watches a rehearsal, in which all
/// lanes begin with the same value, and notes the steps that lead from that to what they store. Then it takes
/// those steps alone, for one lane after another. A wrong guess is found out, and costs only time.
class Executor::Forecast {
public:
  Forecast(Executor& executor, FieldId field) : executor_(executor), field_(field) { ofField_[field] = {}; }

  /// For an instruction that is about to be run.
  void note(const Frame& frame, const Instruction& i) {
    using enum Opcode;
    std::optional<Recipe> result;
    if (i.op == StoreNumber || i.op == AddTo)
      return noteStore(frame, i);
    if (i.op == LoadNumber)
      result = find(ofField_, FieldId(i.x));
    else if (i.op == Copy)
      result = find(ofRegister_, i.b);
    else if (isArithmetic(i.op) && ofRegister_.contains(i.b))
      result = extend(ofRegister_[i.b], frame, i.op, i.c);
    else if (Among<Add, Multiply, Larger, Smaller>::has(i.op) && ofRegister_.contains(i.c))
      result = extend(ofRegister_[i.c], frame, i.op, i.b);
    if (result)
      merge(ofRegister_[i.a], *result, frame.active);
    else if (isWritten(info(i.op).operands[0]))
      ofRegister_.erase(i.a);
  }

  /// Gives the field's value before each lane.
  [[gnu::flatten]] Buffer guess(Slot row, size_t count) {
    const llvm::SmallVector<Stage> stages = takeStages(count);
    Buffer before = executor_.pool_.take();
    const auto forEachLane = [&, cells = before.as()](auto advance) {
      int64_t value = executor_.world_.get(field_, row);
      for (size_t lane = 0; lane < count; ++lane) {
        // Each lane waits for the one before, which leaves time for what the rehearsal has not fetched.
        if (lane % (kWordLanes / 2) == 0)
          executor_.readAhead_.fetch(ReadAhead::kLinesForInstruction);
        cells[lane] = value;
        value = advance(value, lane);
      }
    };
    // Most have one stage, whose opcode is then chosen once for all lanes.
    if (stages.size() == 1) {
      visitOpcode(stages[0].op, [&]<Opcode op>(Is<op> is) {
        if constexpr (isArithmetic(op))
          forEachLane(stages[0].advancer(is));
      });
    } else {
      forEachLane([&](int64_t from, size_t lane) {
        for (const Stage& stage : stages)
          from = stage.advancer(stage.op)(from, lane);
        return from;
      });
    }
    return before;
  }

private:
  static constexpr size_t kMostSteps = 8;

  /// value = value op operand
  struct Step {
    Opcode op;
    Lanes operand;
  };
  /// How a number follows from the field's first value: for each of `steps_`, the lanes that take it.
  using Recipe = std::array<Mask, kMostSteps>;

  /// What makes a step do nothing, where there is such a number.
  static int64_t neutralOperand(Opcode op) {
    using enum Opcode;
    if (Among<Multiply, Divide, Pow>::has(op))
      return Fixed::kScale;
    return op == Smaller ? INT64_MAX : op == Larger || op == Modulo ? INT64_MIN : 0;
  }

  llvm::SmallVector<Stage> takeStages(size_t count) {
    llvm::SmallVector<Stage> stages;
    for (const auto& [step, lanes] : llvm::zip_first(steps_, ofField_[field_])) {
      if (!lanes.any())
        continue;
      if (!stages.empty() && (step.op == Opcode::Add || step.op == Opcode::Subtract)) {
        int64_t* addends = stages.back().addends.as();
        executor_.kernels_.compute(step.op, addends, {addends}, step.operand, lanes);
        continue;
      }
      Lanes operands({nullptr, neutralOperand(step.op)});
      executor_.blend(operands, step.operand, lanes, count);
      executor_.counter(stages.emplace_back(step.op, std::move(operands.storage)).addends, count);
    }
    return stages;
  }

  static std::optional<Recipe> find(const auto& recipes, auto key) {
    const auto found = recipes.find(key);
    return found == recipes.end() ? std::nullopt : std::optional(found->second);
  }

  void merge(Recipe& to, const Recipe& from, const Mask& lanes) const {
    for (size_t step = 0; step < steps_.size(); ++step)
      to[step] = (to[step] - lanes) | (from[step] & lanes);
  }

  Recipe extend(Recipe recipe, const Frame& frame, Opcode op, Register operand) {
    if (steps_.size() < kMostSteps) {
      recipe[steps_.size()] = frame.active;
      steps_.push_back({op, info(op).operands[2] == Operand::None ? Lanes() : frame.registers[operand]});
    }
    return recipe;
  }

  void noteStore(const Frame& frame, const Instruction& i) {
    const FieldId field(i.x);
    std::optional<Recipe> result = i.op == Opcode::AddTo ? std::nullopt : find(ofRegister_, i.a);
    if (!result && ofField_.contains(field)) {
      // No more and no less than a number is that number.
      result = i.op == Opcode::AddTo
                   ? extend(ofField_[field], frame, Opcode::Add, i.a)
                   : extend(extend({}, frame, Opcode::Smaller, i.a), frame, Opcode::Larger, i.a);
    }
    if (result)
      merge(ofField_[field], *result, frame.active);
  }

  Executor& executor_;
  const FieldId field_;
  llvm::SmallVector<Step, kMostSteps> steps_;
  llvm::SmallDenseMap<uint32_t, Recipe, 8> ofRegister_;
  llvm::SmallDenseMap<FieldId, Recipe, 4> ofField_;
};

void Executor::runBody(Frame& frame, uint32_t first, uint32_t end) {
  const SharedRow& shared = job_.plan->shared;
  if (shared.fields.empty())
    run(frame, first, end);
  else if (shared.isCarried())
    runCarrying(frame, first, end);
  else
    runClaiming(frame, first, end);
}

Mask Executor::sharedWriters() const {
  Mask writers;
  for (const BatchResult::Shadow& shadow : result_.shadows)
    if (shadow.isShared)
      writers |= shadow.written;
  return writers;
}

void Executor::runClaiming(Frame& frame, uint32_t first, uint32_t end) {
  const SharedRow& shared = job_.plan->shared;
  Lanes parents({.size = sizeof(Slot)});
  load(frame, parents, shared.link, *ownRows_);
  result_.sharedRows = settle(parents, rows_.count);
  const Mask linked = frame.active - emptyRows(frame, parents, world_.column(shared.link).type.table());
  run(frame, first, end);
  // There is no telling what the interpreter will write for a deferred lane.
  if (const Mask claiming = sharedWriters() | frame.group.deferred; claiming.any())
    refuse(frame, *shared.firstStore, hindrance::kSharedField,
           linked & findLateLanes(parents.as<Slot>(), claiming, rows_.count));
}

void Executor::runCarrying(Frame& frame, uint32_t first, uint32_t end) {
  const SharedRow& shared = job_.plan->shared;
  result_.sharedRows = cellsOf(frame, shared.row);
  const Job job = job_;
  const Frame atStart = frame;
  llvm::SmallVector<Forecast, 1> forecasts;
  for (const FieldId field : shared.fields)
    forecasts.emplace_back(*this, field);
  const auto note = [&](const Frame& now, const Instruction& i) {
    for (Forecast& forecast : forecasts)
      forecast.note(now, i);
  };
  frame.watch = note;
  run(frame, first, end);
  frame.watch = {};
  if (!sharedWriters().any())
    return;

  // That was only a rehearsal.
  std::ranges::copy(atStart.registers, frame.registers.begin());
  frame.active = atStart.active;
  frame.parked.clear();
  frame.returned = frame.summed = {};
  frame.isSumComplete = true;
  frame.group = {Group::Kind::Batch, rows_.count, frame.group.repeats};
  result_ = {.started = frame.active, .sharedRows = result_.sharedRows, .isCarried = true};
  begin(job, rows_);
  llvm::SmallVector<Buffer, 1> guesses;
  for (const auto& [field, forecast] : llvm::zip(shared.fields, forecasts)) {
    guesses.push_back(forecast.guess(frame.registers[shared.row].uniform, rows_.count));
    result_.shadows.push_back({field, /*isShared=*/true, guesses.back(), Mask(), /*isWhole=*/true});
  }
  run(frame, first, end);
  // Up to the first lane that leaves something else, each began with what the one before it left.
  for (const auto& [before, shadow] : llvm::zip_first(guesses, result_.shadows))
    refuse(frame, *shared.firstStore, hindrance::kSharedField,
           compare(Opcode::IfNotEqual, {shadow.cells.get()}, {before.as() + 1},
                   Mask::range(0, rows_.count - 1)));
}

} // namespace bsm
