// A query on every row of a table, in batches as a system runs.

#include "runtime/batch/executor.h"
#include "runtime/queries/queries.h"

namespace bsm {
namespace {

uint64_t sumOver(const Mask& lanes, const BatchResult::Buffer& counts) {
  uint64_t sum = 0;
  if (const int64_t* each = counts.as())
    lanes.forEach([&](size_t lane) { sum += each[lane]; });
  return sum;
}

} // namespace

std::vector<ScriptError> Queries::evaluateColumn(EntryId query, std::span<int64_t> values) {
  const EntryPoint& entry = bundle_.entries[query];
  const Rows& rows = state_.world.rows(entry.scope);
  const Question question(*this);
  const auto runAlone = [&](Slot row) {
    if (rows.isLive(row) && isExhausted())
      journal_.limitError(interpreter_.isOutOfSteps() ? ErrorKind::Steps : ErrorKind::DayWork, entry.site,
                          {entry.scope, rows.serials[row]}, state_.limits());
    values[row] = rows.isLive(row) && !isExhausted() ? run({query, row}, entry.body).value_or(0) : 0;
  };

  // A new one, since what an executor has kept of the world may have changed since the last question.
  const auto executor = kernels_ ? std::make_unique<Executor>(state_, linkage_, *kernels_, nullptr) : nullptr;
  const bool batches = executor && executor->canEnter(entry.body);
  const Plan plan(bundle_, entry);
  const auto fuel = static_cast<int64_t>(state_.limits().dayWork);
  values[kNoRow] = 0;
  for (Slot first = 1; first < rows.slots; first += kLanes) {
    const size_t count = std::min<size_t>(kLanes, rows.slots - first);
    Mask left = Mask::range(0, count);
    if (batches && !isExhausted() && executor->hasEffortLeft()) {
      const BatchResult batch = executor->runEntry({&plan, static_cast<double>(rows.liveCount), fuel, fuel},
                                                   query, {.first = first, .count = count});
      withCellType(cellSize(entry.resultType()),
                   [&]<typename Cell>(Cell) { std::copy_n(batch.values.as<Cell>(), count, &values[first]); });
      const Mask done = batch.started - batch.deferred;
      spent_ += sumOver(done, batch.members);
      interpreter_.takeSteps(sumOver(done, batch.steps));
      left -= done;
    }
    left.forEach([&](size_t lane) { runAlone(first + lane); });
  }
  return std::move(journal_.report.errors);
}

} // namespace bsm
