#include "analysis/edits.h"
#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;
using Sort = node::NamesRows::Sort;

/// Also for the `no` of a test that asks yes or no.
bool isTestOf(Sort sort, const Node& test) {
  const auto* logic = test.as<node::Logic>();
  const bool isTurnedRound = logic && logic->body.size() == 1 && logic->body[0].range == test.range;
  const auto* named = (isTurnedRound ? logic->body[0] : test).as<node::NamesRows>();
  return named && named->sort == sort;
}

class Prefilters {
public:
  Prefilters(Findings& findings, const EntryPoint& entry)
      : findings_(findings), entry_(entry), rule_(findings.program.rule(entry.rule)),
        tests_(rule_.entry->trigger) {}

  void check() const {
    // A test that nearly all pass would spare little.
    const auto isLasting = [&](const Node& test) {
      return findings_.summaries.isLasting(test) &&
             guardOf(findings_.summaries, test, false).rows > entry_.rows / 10;
    };
    const Node* lasting = llvm::find_if(tests_, isLasting);
    if (rule_.entry->missingPrefilter.empty()) {
      if (rule_.kind == RuleKind::Event && lasting != tests_.end())
        checkDate(*lasting);
    } else if (rule_.kind == RuleKind::Event) {
      checkQuickTests();
    } else if (lasting != tests_.end() && !isNarrowedAlready()) {
      warn(formatted("`{}` asks the same again and again, for want of `{}`", rule_.name,
                     rule_.entry->missingPrefilter),
           *lasting, "this has the same answer all game",
           formatted("put it in `{} = {{ ... }}`, which is asked once", rule_.entry->missingPrefilter));
    }
  }

private:
  /// By its category, for one.
  bool isNarrowedAlready() const {
    const Guard guard = guardOf(findings_.summaries, rule_.entry->allowed, true);
    return guard.narrows() || guard.odds == 0 ||
           entry_.rows < rowsOf(findings_.program.schema, rule_.scope, 0) / 2;
  }

  void checkDate(const Node& lasting) const {
    const bool hasDate = llvm::any_of(tests_, [](const Node& test) { return isTestOf(Sort::Date, test); });
    if (hasDate && guardOf(findings_.summaries, lasting, true).rows == 1)
      warn(formatted("`{}` is polled all game and everywhere, for one {} and a date", rule_.name,
                     rowNoun(findings_.program, rule_.scope)),
           lasting, "only one passes this",
           "fire it with a delay from the start of the game, or from that one's own pulse");
  }

  void checkQuickTests() const {
    const auto quick = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_filter_range(tests_, [](const Node& test) { return isTestOf(Sort::Quick, test); })));
    if (quick.empty())
      return;
    const std::string_view key = rule_.entry->missingPrefilter;
    Diagnostic& warning = warn(formatted("`{}` is polled with no `{}`", rule_.name, key), *quick.front(),
                               "the game can test this without running the trigger",
                               formatted("move it to `{} = {{ ... }}`", key));
    const SourceRange trigger = rule_.entry->triggerKey;
    const auto isWrittenHere = [&](const Node* test) {
      return test->range.file == rule_.range.file &&
             findings_.sources.text(test->whole()).find_first_of("$@#!") == std::string_view::npos;
    };
    if (trigger.file != rule_.range.file || trigger.begin < rule_.range.begin || trigger.begin > rule_.end ||
        !llvm::all_of(quick, isWrittenHere))
      return;
    std::string block = formatted("{} = {{", key);
    for (const Node* test : quick)
      block += formatted(" {}", findings_.sources.text(test->whole()));
    warning.fix = {insertBefore(findings_.sources, trigger, block + " }")};
    for (const Node* test : quick) {
      TextEdit edit = removal(findings_.sources, test->whole());
      edit.range.begin = std::max(edit.range.begin, warning.fix.back().range.end);
      warning.fix.push_back(edit);
    }
  }

  Diagnostic& warn(const std::string& message, const Node& test, std::string why, std::string advice) const {
    const double tests = entry_.rows / entry_.period;
    Diagnostic& warning =
        findings_.warn(rule_.entry->triggerKey, rule_.name,
                       formatted("{}: {}, {}: {} a day", message,
                                 counted(entry_.rows, rowNoun(findings_.program, rule_.scope)),
                                 cadenceOf(entry_), counted(tests, "test")),
                       tests / 2);
    warning.notes = {{std::move(why), test.whole()}, {std::move(advice)}};
    return warning;
  }

  Findings& findings_;
  const EntryPoint& entry_;
  const Rule& rule_;
  Body tests_;
};

void check(Findings& findings) {
  for (const EntryPoint& entry : findings.model.rules.entryPoints())
    if (entry.cadence == EntryPoint::Cadence::Periodic && entry.rows > 1)
      Prefilters(findings, entry).check();
}

} // namespace

const Warning warning::kMissingPrefilter{
    {"missing-prefilter", Severity::Warning,
     "A trigger is polled on rows that the game could leave out for nothing.",
     R"(Some games have a block that keeps a trigger from being run at all. It is reported in their mods for

- a test of the country's tag in a decision or an AI strategy with no `allowed`, which is asked only once;
- a polled event with no `pre_triggers`, whose trigger has a test that can stand there; and
- an event that is polled for every country, but waits for one tag and a date.

```text
my_decision = { visible = { original_tag = GER  has_war = yes } }
```

is asked of every country every day. With `allowed = { original_tag = GER }` it is asked of one. `--fix` moves
tests to `pre_triggers`. It adds no `allowed`, since a country that changes its tag would then lose the decision.)",
     /*numerous=*/true},
    check};

} // namespace bsm
