// The life of an evaluation. machine.h and effects.h hold the instructions.

#include "runtime/vm/interpreter.h"

#include "runtime/vm/machine.h"

namespace bsm {

Interpreter::Interpreter(GameState& state, const Linkage& linkage, const GameOptions& options)
    : costs(state.bundle.entries.size()), state_(state), world_(state.world), bundle_(state.bundle),
      linkage_(linkage), code_(bundle_.code.data()), measure_(options.measureScripts),
      saved_(bundle_.savedNames.size()) {
  for (const Kernels* kernels : availableKernels())
    if (!batcher_ && (options.instructionSet.empty() || options.instructionSet == kernels->name))
      batcher_ = std::make_unique<Batcher>(*this, *kernels);
}

Interpreter::~Interpreter() = default;

void Interpreter::select(EntryId entry, uint64_t position) {
  entry_ = entry;
  drawSource_ = Draws::source(state_.seed, state_.day, linkage_.entryHashes[entry], position);
}

[[gnu::flatten]] uint64_t Interpreter::run(Slot row, std::span<const SavedValue> saved) {
  const EntryPoint& entry = bundle_.entries[entry_];
  if (isPassedOver(entry, row))
    return 0;
  begin(row, saved, /*resumed=*/false);
  if (!entry.canBeTimed() || charge(1, entry.site))
    call(entry.body);
  return end();
}

void Interpreter::runRows(Slot first, Slot end, uint64_t allowance) {
  const EntryPoint& entry = bundle_.entries[entry_];
  Cursor rows(world_.rows(entry.scope), first, end);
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
      return journal->limitError(ErrorKind::DayWork, entry.site, state_.limits());
    spent += run(row);
    --untilBatch;
  }
}

void Interpreter::begin(Slot row, std::span<const SavedValue> saved, bool resumed) {
  row_ = row;
  membersLeft_ = membersLeftAtRanking_ = state_.limits().scan;
  workLeft_ = state_.limits().work;
  failed_ = false;
  draws_.reset();
  saved_.clear();
  saved_.unpack(saved, world_);
  queuedBefore_ = portion ? portion->queue->size() : 0;
  chain_.emplace_back(entry_, bundle_.entries[entry_].canBeTimed() ? 1U : 0U, membersLeft_);
  if (measure_ && !resumed)
    ++costs[entry_].calls;
}

std::optional<int64_t> Interpreter::call(FunctionId function) {
  frame_ = {};
  // A frame's other registers are written before they are read, so the next row can have them as they are.
  if (std::exchange(framed_, function) != function)
    pushFrame(function);
  frame_.function = function;
  registers_[kRoot] = row_;
  Machine::run(*this, code_ + bundle_.functions[function].begin);
  return failed_ ? std::nullopt : std::optional(result_);
}

uint64_t Interpreter::end() {
  if (failed_) {
    callers_.clear();
    offers_.clear();
    traits_.clear();
    if (portion)
      portion->queue->truncate(queuedBefore_);
  }
  while (!chain_.empty())
    leave();
  return (state_.limits().scan - membersLeft_) + (state_.limits().work - workLeft_);
}

bool Interpreter::isPassedOver(const EntryPoint& entry, Slot row) const {
  const auto number = [&](FieldId field, Slot of) { return world_.column(field).cells<int64_t>()[of]; };
  return (entry.cooldown && number(entry.cooldown, row) > Fixed::whole(state_.day).raw) ||
         (entry.hasRun && number(entry.hasRun, kWorldRow) != 0);
}

bool Interpreter::charge(uint64_t level, SiteId site) {
  if (level > state_.limits().actionDepth)
    fail(ErrorKind::ActionDepth, site);
  else if (workLeft_ == 0)
    fail(ErrorKind::Work, site);
  else
    --workLeft_;
  return !failed_;
}

void Interpreter::leave() {
  if (!measure_)
    return chain_.pop_back();
  const Link link = chain_.back();
  chain_.pop_back();
  ScriptCost& cost = costs[link.entry];
  cost.addMembers(link.membersLeft - membersLeft_);
  if (!chain_.empty()) {
    cost.ms += clocks_.back().ms();
    clocks_.pop_back();
  }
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

void Interpreter::fail(ErrorKind limit, SiteId site) {
  journal->limitError(limit, site, state_.limits());
  failed_ = true;
}

Draws& Interpreter::draws() {
  if (!draws_)
    draws_.emplace(drawSource_, world_.rows(bundle_.entries[entry_].scope).serials[row_]);
  return *draws_;
}

} // namespace bsm
