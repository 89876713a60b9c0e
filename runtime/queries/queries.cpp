#include "runtime/queries/queries.h"

namespace bsm {

Queries::Queries(GameState& state, const Linkage& linkage, const GameOptions& options)
    : state_(state), bundle_(state.bundle), linkage_(linkage),
      interpreter_(state, linkage, {.instructionSet = options.instructionSet}),
      kernels_(kernelsNamed(options.instructionSet)) {
  interpreter_.journal = &journal_;
  interpreter_.translateWith([this](std::string_view word) { return plainText(word); });
}

Queries::Question::Question(Queries& queries)
    : Allowance(queries.interpreter_, queries.state_.limits().steps) {
  queries.journal_ = {};
  queries.spent_ = 0;
}

bool Queries::isExhausted() const {
  // A game that lowers `day_work` means its rules, not this.
  return spent_ > std::max(state_.limits().dayWork, Limits().dayWork) || interpreter_.isOutOfSteps();
}

std::optional<int64_t> Queries::run(const Subject& subject, FunctionId function, Slot root) {
  interpreter_.select(subject.entry);
  interpreter_.begin(subject.row, subject.saved, /*resumed=*/true);
  const std::optional<int64_t> value = interpreter_.call(function, root == kNoRow ? subject.row : root);
  spent_ += interpreter_.end();
  return value;
}

Evaluation Queries::evaluate(const Subject& subject, FunctionId function) {
  const Question question(*this);
  const std::optional<int64_t> value = run(subject, function);
  return {value, std::move(journal_.report.errors)};
}

Evaluation Queries::evaluate(EntryId query, Slot row) {
  return evaluate({query, row}, bundle_.entries[query].body);
}

bool Queries::passes(const Ruling& ruling) {
  return ruling.result == CommandResult::Ok &&
         (!ruling.trigger ||
          evaluate({ruling.entry, ruling.row, ruling.saved}, ruling.trigger).value.value_or(0) != 0);
}

std::string Queries::text(const Subject& subject, WordingId id, RowRef row) {
  const Wording& wording = bundle_.wordings[id];
  interpreter_.takeSteps(subject.saved.size());
  const FunctionId function = wording.in(language);
  const TableId table = function ? bundle_.functions[function].registers[kRoot].type.table() : TableId();
  if ((table != row.table && table != kWorld) || isExhausted())
    return wording.key;
  journal_ = {};
  std::vector<std::string>& lines = journal_.report.log;
  if (!run(subject, function, table == kWorld ? kWorldRow : state_.world.rows(table).find(row.serial)) ||
      lines.empty())
    return wording.key;
  // Texts are kept, so their memory needs a bound too.
  constexpr uint64_t kWorkOfAByte = 4;
  spent_ += kWorkOfAByte * lines.front().size();
  return std::move(lines.front());
}

std::string_view Queries::plainText(std::string_view key) {
  if (wordings_.empty())
    for (const Wording& wording : bundle_.wordings)
      wordings_.try_emplace(wording.key, &wording);
  const Wording* wording = wordings_.lookup(key);
  const FunctionId function = wording ? wording->in(language) : FunctionId();
  if (!function)
    return key;
  // One that shows a value starts by finding or saying something else.
  const Instruction& first = bundle_.codeOf(bundle_.functions[function]).front();
  return first.op == Opcode::Log ? std::string_view(bundle_.texts[first.x]) : key;
}

void Queries::forEachWaitingEvent(bool withText, llvm::function_ref<void(WaitingEvent)> visit) {
  const Question question(*this);
  for (const auto& [sequence, timer] : state_.timers.waiting())
    visit(describe(timer, withText));
}

WaitingEvent Queries::describe(const Timer& timer, bool withText) {
  const EntryPoint& entry = bundle_.entries[timer.entry];
  const Subject subject{timer.entry, state_.world.rows(entry.scope).find(timer.row), timer.saved};
  WaitingEvent event{timer.id,
                     timer.entry,
                     {Type::link(bundle_.schema.playable), static_cast<int64_t>(*timer.country)},
                     {entry.scope, timer.row},
                     timer.day};
  event.choices.reserve(entry.options.size());
  for (const EntryPoint::Option& option : entry.options) {
    interpreter_.takeSteps(timer.saved.size());
    event.choices.push_back({option.name, isExhausted() || run(subject, option.trigger).value_or(0) != 0 ||
                                              interpreter_.isOutOfSteps()});
  }
  if (!withText)
    return event;
  for (const auto& [name, value] : timer.saved)
    event.saved.push_back({name,
                           {value.type, state_.world.toLogical(
                                            value.type, state_.world.fromLogical(value.type, value.value))}});
  if (entry.title)
    event.title = text(subject, entry.title, event.row);
  if (entry.desc)
    event.desc = text(subject, entry.desc, event.row);
  for (const auto& [choice, option] : llvm::zip_equal(event.choices, entry.options))
    choice.text = option.text ? text(subject, option.text, event.row) : option.name;
  return event;
}

} // namespace bsm
