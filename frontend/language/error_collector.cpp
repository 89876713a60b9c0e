#include "frontend/language/error_collector.h"

#include "frontend/language/candidates.h"
#include "support/suggest.h"

namespace bsm {
namespace {

/// Each suggestion looks at every name, and nobody reads this far.
constexpr size_t kMostSuggestions = 100;
/// Of a longer chain of calls, both ends are shown.
constexpr size_t kCallNotesAtEachEnd = 4;

} // namespace

void ErrorCollector::collect(RuleId id) {
  if (collected_.test(id.index))
    return;
  collected_.set(id.index);
  const RuleRecord& record = instances_.record(id);
  for (size_t position = 0; position < record.diagnostics.size(); ++position)
    add(record, position);
  for (const auto& step : record.steps) {
    if (const auto* call = std::get_if<RuleRecord::Call>(&step)) {
      called_.set(instances_.key(call->callee).definition.index);
      calls_.push_back(call);
      collect(call->callee);
      calls_.pop_back();
    }
  }
}

void ErrorCollector::add(const RuleRecord& record, size_t position) {
  const Diagnostic& found = record.diagnostics[position];
  // A chain or a fan of calls that is too large passes the limit again at each place where it is entered.
  const bool followsTooLarge = found.kind == &error::kRuleTooLarge &&
                               record.summary.statements > kMaxStatements &&
                               std::exchange(reportedTooLarge_, true);
  if (followsTooLarge || !reported_.insert(found.range).second)
    return;
  Diagnostic& diagnostic = diagnostics_.emplace_back(found);
  addCallNotes(diagnostic);
  if (suggestions_ >= kMostSuggestions)
    return;
  const auto misspelling =
      std::ranges::find(record.misspellings, position, &RuleRecord::Misspelling::diagnostic);
  if (misspelling != record.misspellings.end()) {
    ++suggestions_;
    diagnostic.suggestion = suggestionFor(*misspelling);
  }
}

void ErrorCollector::addCallNotes(Diagnostic& diagnostic) const {
  for (size_t depth = calls_.size(); depth-- > 0;) {
    if (depth >= kCallNotesAtEachEnd && depth + kCallNotesAtEachEnd < calls_.size())
      continue;
    const RuleKey& callee = instances_.key(calls_[depth]->callee);
    std::string message = formatted("in `{}`, called here", context_.definitions[callee.definition].name);
    for (const Argument& argument : callee.arguments)
      message += formatted("{} `{} = {}`", &argument == callee.arguments.data() ? " with" : ",",
                           argument.name, argument.value);
    diagnostic.notes.push_back({std::move(message), calls_[depth]->site});
  }
}

std::string ErrorCollector::suggestionFor(const RuleRecord::Misspelling& misspelling) const {
  Suggester suggester(llvm::StringRef(misspelling.word).substr(misspelling.begin, misspelling.size));
  forEachCandidate(context_, misspelling.wanted,
                   [&](const Candidate& candidate) { suggester.offer(candidate.word); });
  if (std::holds_alternative<Role>(misspelling.wanted.what))
    suggester.offer("limit");
  if (suggester.best().empty())
    return {};
  return std::string(misspelling.word).replace(misspelling.begin, misspelling.size, suggester.best());
}

} // namespace bsm
