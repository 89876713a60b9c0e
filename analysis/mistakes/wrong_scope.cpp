#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// A kind that the logs never name may be one that they call otherwise.
bool cannotBe(const Scope& scope, Scopes wanted, const Knowledge& knowledge) {
  return (scope.kinds & wanted).none() && (scope.kinds & ~knowledge.documentedScopes).none();
}

void reportScope(llvm::StringRef word, SourceRange range, Scopes wanted, const Scope& scope,
                 llvm::StringRef because, Report& report) {
  const ScopeKinds& kinds = report.knowledge.scopeKinds;
  const std::string here = kinds.describe(scope.kinds);
  Finding& finding = report.add(range, "`{}` is for {}, but here {}", word, kinds.describe(wanted),
                                scope.kinds == Scopes(1) ? "there is no scope" : "the scope is " + here);
  finding.byLogs = true;
  std::vector<Note>& notes = finding.diagnostic.notes;
  if (!because.empty()) {
    finding.word = word;
    notes.push_back({formatted("it uses `{}`", because)});
  }
  if (scope.reason == Scope::Reason::Learnt)
    notes.push_back({formatted("elsewhere, every `{}` runs on {}", scope.word, here)});
  else if (!report.expansion && scope.range.file)
    notes.push_back({formatted("`{}` {} {}", scope.word,
                               scope.reason == Scope::Reason::Saved ? "is saved here, as" : "gives", here),
                     scope.range});
  // The game itself calls some of its rules in scopes that the logs do not allow.
  if (scope.reason == Scope::Reason::Learnt || !because.empty())
    finding.diagnostic.severity = Severity::Warning;
}

/// Nothing says what a scripted rule runs on, but it cannot be two kinds at once.
void checkOwnScope(const Statement& rule, Report& report) {
  Scopes kinds = kAnyScope;
  Scope shown;
  for (const Statement& statement : rule.children())
    forEachDemand(statement, [&](const Demand& demand) {
      if (demand.scope.reason != Scope::Reason::Caller || kinds.none() || demand.known.scopes.all())
        return;
      if ((kinds & demand.known.scopes).none()) {
        const ScopeKinds& names = report.knowledge.scopeKinds;
        Finding& finding =
            report.add(demand.range, "`{}` is for {}, but `{}` in the same scope is for {}", demand.word,
                       names.describe(demand.known.scopes), shown.word, names.describe(kinds));
        finding.byLogs = true;
        finding.diagnostic.notes.push_back({formatted("`{}` is here", shown.word), shown.range});
      } else if ((kinds & demand.known.scopes) != kinds) {
        shown = {.word = demand.word, .range = demand.range};
      }
      kinds &= demand.known.scopes;
    });
}

/// In the older games each type of event has an effect of its own, whose scopes are in the logs.
void checkFire(const Statement& fire, Report& report) {
  const Statement* id =
      fire.keyword() == Keyword::Fire && fire.is == Meaning::Is::Builtin && fire.known->scopes.all()
          ? firedEvent(fire, report)
          : nullptr;
  const DefinitionId event = id ? report.mod.definitions.find(id->value, Content::Event, {}) : DefinitionId();
  if (!event)
    return;
  const Profile& profile = report.knowledge.profile;
  const llvm::StringRef type = report.mod.definitions[event].declaration().scope;
  const auto timing = profile.eventTypes.find(type);
  if (timing == profile.eventTypes.end() || !timing->second.scope || report.knowledge.term(Name(type)).word)
    return;
  if (const Scopes wanted = Scopes().set(timing->second.scope.index);
      cannotBe(*fire.scope, wanted, report.knowledge))
    reportScope(id->value, id->valueRange(), wanted, *fire.scope, "", report);
}

void checkScope(const Statement& statement, Report& report) {
  const Knowledge& knowledge = report.knowledge;
  bool found = false;
  forEachDemand(statement, [&](const Demand& demand) {
    if (!found && cannotBe(demand.scope, demand.known.scopes, knowledge)) {
      found = true;
      reportScope(demand.word, demand.range, demand.known.scopes, demand.scope, "", report);
    }
  });
  if (report.expansion)
    return;
  checkFire(statement, report);
  forEachCall(statement, [&](DefinitionId callee, const Scope& scope, SourceRange range) {
    if (const Signature* signature = report.names.signatures.find(callee);
        !found && signature && cannotBe(scope, signature->scopes, knowledge))
      reportScope(report.mod.definitions[callee].name, range, signature->scopes, scope, signature->because,
                  report);
  });
  if (!isScript(statement.role) && statement.inner->reason == Scope::Reason::Caller)
    checkOwnScope(statement, report);
}

} // namespace

const Mistake mistake::kWrongScope{&error::kWrongScope, checkScope};

} // namespace bsm::games
