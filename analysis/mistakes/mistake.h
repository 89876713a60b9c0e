#pragma once

#include "frontend/errors.h"
#include "frontend/games/names/name_index.h"
#include "frontend/games/resolve/calls.h"
#include "frontend/games/resolve/uses.h"

namespace bsm::games {

/// A mistake in a mod of an existing game, before it is weighed against the rest of the mod.
struct Finding {
  Diagnostic diagnostic;
  /// The name at fault. A rule's findings for one name have one cause, and are reported once.
  std::string word;
  /// Whether another word would be right in its place, for "did you mean".
  std::function<bool(const Mod&, llvm::StringRef)> fits;
  /// The word may be right, so it is reported only if it is rare and a near miss of one that fits.
  bool doubtful = false;
  /// The doubt is that something that is not loaded defines it, so there is none if the mod owns the word.
  bool mayBeElsewhere = false;
  /// The game has shown this place often enough for a word that is like none of its own to leave no doubt.
  bool wellKnown = false;
  /// It is reported only if it is made once or twice: what a mod does often, its author has seen work.
  bool onlyIfRare = false;
  /// It rests on the logs, and may be wrong if they are of another patch than the mod.
  bool byLogs = false;
  /// The word would be right if arguments or a template made it.
  bool mayBeMade = false;
};

/// What a rule looks at, and where it reports.
class Report {
public:
  Report(const Mod& checked, std::vector<Finding>& findings)
      : mod(checked), knowledge(checked.knowledge), dialect(knowledge.profile.dialect), names(*checked.names),
        findings_(findings) {}

  /// A finding of the rule that is being checked. It is good until the next one is added.
  template <typename... Args>
  Finding& add(SourceRange range, std::format_string<const Args&...> text, const Args&... args) {
    return addMessage(range, formatted(text, args...));
  }
  /// The same for a name at fault, which is a warning unless it is made an error.
  template <typename... Args>
  Finding& addFor(llvm::StringRef word, SourceRange range, std::format_string<const Args&...> text,
                  const Args&... args) {
    Finding& finding = addMessage(range, formatted(text, args...));
    finding.word = word;
    finding.diagnostic.severity = Severity::Warning;
    return finding;
  }

  /// Every definition that the mod can use is loaded.
  bool knowsAllNames() const { return knowledge.fromGame && mod.project.missingDependencies.empty(); }
  llvm::StringRef text(SourceRange range) const { return mod.store.sources.text(range); }

  const Mod& mod;
  const Knowledge& knowledge;
  const Dialect& dialect;
  const NameIndex& names;

  // Set by the linter.
  const DiagnosticKind* rule = nullptr;
  const ProjectFile* file = nullptr;
  const Statement* statement = nullptr;
  const Expansion* expansion = nullptr;
  /// The entry at the top of the file before the one that is being checked.
  const SyntaxNode* topBefore = nullptr;

private:
  Finding& addMessage(SourceRange range, std::string message);
  SourceRange authorsRange(SourceRange range, std::string& message) const;

  std::vector<Finding>& findings_;
  Finding dropped_{{&error::kSyntax}};
};

/// A rule of correctness. It needs no cost model.
struct Mistake {
  const DiagnosticKind* kind;
  /// Runs on each statement of a file, in parallel with other files, and again only when the file changes or
  /// what a name in it stands for.
  void (*checkStatement)(const Statement&, Report&) = nullptr;
  /// Runs after every edit.
  void (*checkMod)(Report&) = nullptr;
  /// Runs on each reported file of any kind, in parallel, and again only when it changes.
  void (*checkText)(const ProjectFile&, Report&) = nullptr;
};

namespace mistake {
#define BSM_MISTAKE(constant) extern const Mistake constant;
#include "analysis/mistakes/mistakes.def"
#undef BSM_MISTAKE
} // namespace mistake

} // namespace bsm::games
