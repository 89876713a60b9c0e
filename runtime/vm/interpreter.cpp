// The life of an evaluation. machine.h and effects.h hold the instructions.

#include "runtime/vm/interpreter.h"

#include "runtime/vm/batcher.h"
#include "runtime/world/portions.h"

#include <llvm/Support/MathExtras.h>

namespace bsm {

Interpreter::Interpreter(GameState& state, const Linkage& linkage, const GameOptions& options)
    : costs(state.bundle.entries.size()), state_(state), world_(state.world), bundle_(state.bundle),
      linkage_(linkage), code_(linkage.code.data()), limits_(state.limits()),
      measure_(options.measureScripts), saved_(bundle_.savedNames.size()),
      spareRegisters_(bundle_.functions.size()) {
  if (const Kernels* kernels = kernelsNamed(options.instructionSet))
    batcher_ = std::make_unique<Batcher>(*this, *kernels);
}

Interpreter::~Interpreter() = default;

void Interpreter::select(EntryId entry, uint64_t position) {
  // The verifier lets a function read a register that it has not written, which must not show what ran
  // before.
  if (frame_.function)
    popFrame();
  entry_ = entry;
  selected_ = &bundle_.entries[entry];
  drawSource_ = Draws::source(state_.seed, state_.day, state_.verified->entryHashes[entry], position);
  chain_.assign(1, {entry, selected_->canBeTimed() ? 1U : 0U, static_cast<int64_t>(limits_.scan)});
}

uint64_t Interpreter::run(Slot row, std::span<const SavedValue> saved) {
  if (isPassedOver(*selected_, row))
    return 0;
  begin(row, saved, /*resumed=*/false);
  if (!selected_->canBeTimed() || charge(1, selected_->site))
    call(selected_->body);
  return end();
}

[[gnu::flatten]] void Interpreter::runRows(Slot first, Slot end, uint64_t allowance, uint32_t spread) {
  spread_ = spread;
  const Rows& table = world_.rows(selected_->scope);
  const uint64_t portions = portion ? llvm::divideCeil(table.liveCount, bundle_.settings.portionRows) : 1;
  const Allowance steps(*this, limits_.steps / portions);
  const uint64_t endSerial = table.nextSerial;
  Cursor rows = dueRows(first, end);
  uint64_t spent = 0;
  size_t untilBatch = batcher_ ? 0 : SIZE_MAX;
  if (measure_ && !batcher_)
    costs[entry_].add({hindrance::kTurnedOff, {}, rows.left()});
  isInterrupted_ = rowsHaveMoved_ = false;
  for (;;) {
    if (isInterrupted_) [[unlikely]] {
      isInterrupted_ = false;
      if (isHalted())
        break;
      // Never in a system, so the rows end with the last that there was at the start.
      if (std::exchange(rowsHaveMoved_, false))
        rows = dueRows(table.slotFrom(serial() + 1), table.slotFrom(endSerial));
    }
    if (untilBatch == 0 && spent <= allowance) {
      untilBatch = batcher_->runRows(rows, spent, allowance);
      continue;
    }
    const Slot row = rows.next();
    if (row == kNoRow)
      break;
    if (spent > allowance) {
      journal->limitError(ErrorKind::DayWork, selected_->site, {selected_->scope, table.serials[row]},
                          limits_);
      break;
    }
    spent += run(row);
    --untilBatch;
  }
  journal->addWork(spent);
}

Cursor Interpreter::dueRows(Slot first, Slot end) {
  const Rows& table = world_.rows(selected_->scope);
  const uint64_t period = spread_;
  if (period == 1)
    return {table, first, end};
  findSpreadRows(table, {first, end}, period, (selected_->offset + period - state_.day % period) % period,
                 spreadRows_);
  return {table, spreadRows_};
}

void Interpreter::begin(Slot row, std::span<const SavedValue> saved, bool resumed) {
  row_ = row;
  membersLeft_ = membersLeftAtRanking_ = limits_.scan;
  workLeft_ = limits_.work;
  failed_ = false;
  draws_.reset();
  offers_.clear();
  saved_.clear();
  if (!saved.empty())
    saved_.unpack(saved, world_);
  queuedBefore_ = portion ? portion->queue->size() : 0;
  if (measure_ && !resumed)
    ++costs[entry_].calls;
}

std::optional<int64_t> Interpreter::call(FunctionId function, Slot root) {
  if (frame_.function != function) [[unlikely]] {
    if (frame_.function)
      popFrame();
    pushFrame(function);
    start_ = code_ + bundle_.functions[function].begin;
  }
  registers_[frame_.registers + kRoot] = root;
  for (const Operation* next = start_; next;)
    next = next->handler(next, &registers_[frame_.registers], *this);
  return failed_ ? std::nullopt : std::optional(result_);
}

uint64_t Interpreter::end() {
  if (failed_) [[unlikely]]
    unwind();
  line_.clear();
  if (measure_)
    costs[entry_].addMembers(limits_.scan - membersLeft_);
  return (limits_.scan - membersLeft_) + (limits_.work - workLeft_);
}

[[gnu::noinline]] void Interpreter::unwind() {
  while (frame_.function)
    popFrame();
  traits_.clear();
  if (portion)
    portion->queue->truncate(queuedBefore_);
  while (chain_.size() > 1)
    leave();
}

bool Interpreter::charge(uint64_t level, SiteId site) {
  if (level > limits_.actionDepth)
    fail(ErrorKind::ActionDepth, site);
  else if (workLeft_ == 0)
    fail(ErrorKind::Work, site);
  else
    --workLeft_;
  return !failed_;
}

void Interpreter::leave() {
  if (measure_) {
    ScriptCost& cost = costs[chain_.back().entry];
    cost.addMembers(chain_.back().membersLeft - membersLeft_);
    cost.ms += clocks_.back().ms();
    clocks_.pop_back();
  }
  chain_.pop_back();
}

/// Makes a frame above the running one, if there is one, and gives its registers.
[[gnu::noinline]] int64_t* Interpreter::pushFrame(FunctionId function) {
  if (frame_.function) {
    callers_.push_back(frame_);
    frame_.scans += linkage_.frames[frame_.function].scans;
  }
  frame_.function = function;
  auto& spare = spareRegisters_[function];
  frame_.registers = spare.empty() ? makeRegisters(function) : spare.pop_back_val();
  if (const size_t scans = frame_.scans + linkage_.frames[function].scans; scans_.size() < scans)
    scans_.resize(scans);
  int64_t* registers = &registers_[frame_.registers];
  for (const Register variable : linkage_.frames[function].variables)
    registers[variable] = 0;
  return registers;
}

[[gnu::noinline]] size_t Interpreter::makeRegisters(FunctionId function) {
  const size_t first = registers_.size();
  llvm::append_range(registers_, linkage_.frames[function].registers);
  registerOwners_.push_back(function);
  return first;
}

void Interpreter::relink() {
  frame_ = {};
  registers_.clear();
  for (const FunctionId function : std::exchange(registerOwners_, {}))
    spareRegisters_[function].clear();
  scans_.clear();
  saved_.clear();
  row_ = kNoRow;
  if (batcher_)
    batcher_->forget();
}

void Interpreter::compact(TableId table) {
  serialOfGoneRow_ = serial();
  const Renumbering renumbered = world_.compact(table);
  int64_t* value = registers_.data();
  for (const FunctionId function : registerOwners_) {
    for (const Function::RegisterInfo& each : bundle_.functions[function].registers) {
      *value = each.type == Type::link(table) ? renumbered(*value) : *value;
      ++value;
    }
  }
  for (RunningScan& scan : scans_)
    scan.cursor.renumber(world_.rows(table), renumbered, scan.copy);
  saved_.renumber(renumbered);
  if (selected_->scope == table) {
    row_ = renumbered(row_);
    isInterrupted_ = rowsHaveMoved_ = true;
  }
  afterCompaction();
}

uint64_t Interpreter::serial() const {
  return row_ == kNoRow ? serialOfGoneRow_ : world_.rows(selected_->scope).serials[row_];
}

RowRef Interpreter::currentRow() const {
  const RunningEntry& innermost = chain_.back();
  return {bundle_.entries[innermost.entry].scope, chain_.size() > 1 ? innermost.serial : serial()};
}

[[gnu::noinline]] void Interpreter::fail(ErrorKind limit, SiteId site) {
  journal->limitError(limit, site, currentRow(), limits_);
  failed_ = isInterrupted_ = true;
}

void Interpreter::failArithmetic(const Operation* operation, std::string_view fault) {
  journal->error(ErrorKind::Arithmetic, siteOf(operation), currentRow(), fault);
  failed_ = true;
}

Draws& Interpreter::draws() {
  if (!draws_)
    draws_.emplace(drawSource_, serial());
  return *draws_;
}

} // namespace bsm
