// The life of an evaluation. machine.h and effects.h hold the instructions.

#include "runtime/vm/interpreter.h"

#include "runtime/vm/batcher.h"

namespace bsm {

Interpreter::Interpreter(GameState& state, const Linkage& linkage, const GameOptions& options)
    : costs(state.bundle.entries.size()), state_(state), world_(state.world), bundle_(state.bundle),
      linkage_(linkage), code_(linkage.code.data()), limits_(state.limits()),
      measure_(options.measureScripts), saved_(bundle_.savedNames.size()) {
  for (const Kernels* kernels : availableKernels())
    if (!batcher_ && (options.instructionSet.empty() || options.instructionSet == kernels->name))
      batcher_ = std::make_unique<Batcher>(*this, *kernels);
}

Interpreter::~Interpreter() = default;

void Interpreter::select(EntryId entry, uint64_t position) {
  // The verifier lets a function read a register that it has not written, which must not show what ran
  // before.
  frame_ = {};
  entry_ = entry;
  selected_ = &bundle_.entries[entry];
  drawSource_ = Draws::source(state_.seed, state_.day, linkage_.entryHashes[entry], position);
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

[[gnu::flatten]] void Interpreter::runRows(Slot first, Slot end, uint64_t allowance) {
  Cursor rows(world_.rows(selected_->scope), first, end);
  uint64_t spent = 0;
  size_t untilBatch = batcher_ ? 0 : SIZE_MAX;
  while (!portionFaulted()) {
    if (untilBatch == 0 && spent <= allowance) {
      untilBatch = batcher_->runRows(rows, spent, allowance);
      continue;
    }
    const Slot row = rows.next();
    if (row == kNoRow)
      return;
    if (spent > allowance)
      return journal->limitError(ErrorKind::DayWork, selected_->site, limits_);
    spent += run(row);
    --untilBatch;
  }
}

void Interpreter::begin(Slot row, std::span<const SavedValue> saved, bool resumed) {
  row_ = row;
  membersLeft_ = membersLeftAtRanking_ = limits_.scan;
  workLeft_ = limits_.work;
  failed_ = false;
  draws_.reset();
  offers_.clear();
  saved_.clear();
  saved_.unpack(saved, world_);
  queuedBefore_ = portion ? portion->queue->size() : 0;
  if (measure_ && !resumed)
    ++costs[entry_].calls;
}

std::optional<int64_t> Interpreter::call(FunctionId function) {
  // A frame's other registers are written before they are read, so the next row can have them as they are.
  if (frame_.function != function) [[unlikely]] {
    frame_ = {};
    pushFrame(function);
    start_ = code_ + bundle_.functions[function].begin;
  }
  registers_[kRoot] = row_;
  for (const Operation* next = start_; next;)
    next = next->handler(next, &registers_[frame_.registers], *this);
  return failed_ ? std::nullopt : std::optional(result_);
}

uint64_t Interpreter::end() {
  if (failed_) [[unlikely]]
    unwind();
  if (measure_)
    costs[entry_].addMembers(limits_.scan - membersLeft_);
  return (limits_.scan - membersLeft_) + (limits_.work - workLeft_);
}

[[gnu::noinline]] void Interpreter::unwind() {
  frame_ = {};
  callers_.clear();
  traits_.clear();
  if (portion)
    portion->queue->truncate(queuedBefore_);
  while (chain_.size() > 1)
    leave();
}

bool Interpreter::isPassedOver(const EntryPoint& entry, Slot row) const {
  const auto number = [&](FieldId field, Slot of) { return world_.column(field).cells<int64_t>()[of]; };
  return (entry.cooldown && number(entry.cooldown, row) > Fixed::whole(state_.day).raw) ||
         (entry.hasRun && number(entry.hasRun, kWorldRow) != 0);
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
    frame_.registers += linkage_.frames[frame_.function].registers.size();
    frame_.scans += linkage_.frames[frame_.function].scans;
  }
  frame_.function = function;
  const Linkage::Frame& fresh = linkage_.frames[function];
  if (registers_.size() < frame_.registers + fresh.registers.size())
    registers_.resize(frame_.registers + fresh.registers.size());
  if (scans_.size() < frame_.scans + fresh.scans)
    scans_.resize(frame_.scans + fresh.scans);
  std::ranges::copy(fresh.registers, &registers_[frame_.registers]);
  return &registers_[frame_.registers];
}

[[gnu::noinline]] void Interpreter::fail(ErrorKind limit, SiteId site) {
  journal->limitError(limit, site, limits_);
  failed_ = true;
}

void Interpreter::failArithmetic(const Operation* operation, bool byZero) {
  journal->error(ErrorKind::Arithmetic, siteOf(operation),
                 byZero ? "division by zero" : "the result is too large for a number");
  failed_ = true;
}

Draws& Interpreter::draws() {
  if (!draws_)
    draws_.emplace(drawSource_, world_.rows(selected_->scope).serials[row_]);
  return *draws_;
}

} // namespace bsm
