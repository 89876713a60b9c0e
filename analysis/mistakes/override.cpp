#include "analysis/mistakes/mistake.h"
#include "frontend/profile/built_in.h"
#include "support/suggest.h"

namespace bsm::games {
namespace {

/// The prefix, of any game, that `word` is or was meant to be; or empty.
std::string meantPrefix(llvm::StringRef word, const FileRules& own) {
  Suggester meant(word);
  const auto isAmong = [&](const FileRules& rules) {
    for (const FileRules::Prefix& prefix : rules.prefixes)
      meant.offer(prefix.word);
    return rules.findPrefix(word) != nullptr;
  };
  const bool exact =
      isAmong(own) || llvm::any_of(builtInGames(), [&](auto& game) { return isAmong(game.files); });
  return exact ? word.str() : meant.best();
}

void checkSpelling(const ProjectFile& file, Report& report) {
  const FileRules& rules = report.knowledge.profile.files;
  const SyntaxTree& tree = report.mod.store[file.id].tree;
  for (const SyntaxNode& node : tree.root().children()) {
    const llvm::StringRef written = node.isBare() ? tree.value(node) : tree.key(node);
    if (node.isError() || (node.isBare() && !node.isScalar()) || !written.contains(':'))
      continue;
    const auto [word, name] = written.split(':');
    const std::string meant = meantPrefix(word, rules);
    const SourceRange range = tree.rangeOf(word);
    if (meant.empty())
      continue;
    if (rules.prefixes.empty())
      report.addFor(word, range, "this game has no `{}:`, and takes it for a part of the name", word);
    else if (file.content == Content::Event)
      report.addFor(word, range, "events take no `{}:`; the first event of an id stands, by file name", word);
    else if (meant != word)
      report.addFor(word, range, "there is no prefix `{}:`", word).diagnostic.suggestion = meant;
    else if (name.empty())
      report.addFor("", range, "no space may follow `{}:`", word);
  }
}

void checkPrefix(const Declaration& part, bool hasTarget, Report& report) {
  const Project& project = report.mod.project;
  const FileRules& rules = project.profile->files;
  const auto add = [&](const std::string& message) {
    report.addFor(part.name, part.nameRange, "{}", message).diagnostic.definition = part.name;
  };
  if (part.prefix->needsTarget && !hasTarget && report.knowsAllNames() &&
      !rules.art.holds(part.origin->path())) {
    const bool hidesGames = llvm::any_of(project.files, [&](const ProjectFile& other) {
      return other.hidden && other.path().equals_insensitive(part.origin->path());
    });
    add(formatted("`{}:` needs another `{}`, and {}", part.prefix->word, part.name,
                  hidesGames ? "this file hides the game's file of the same name" : "nothing defines one"));
  } else if (!part.node->isBlock()) {
    add(formatted("`{}:` works only on a block; write `{{ value = ... }}`", part.prefix->word));
  } else if (part.prefix->adds && rules.replaceOnly.holds(part.origin->path())) {
    add(formatted("`{}:` cannot add to a scripted trigger or effect; the game replaces it",
                  part.prefix->word));
  }
}

void checkOverrides(const Definition& definition, Report& report) {
  const auto all = llvm::concat<const Declaration* const>(definition.parts, definition.overridden);
  const auto creates = [](const Declaration* part) { return !part->prefix || !part->prefix->needsTarget; };
  const auto ofBase = llvm::find_if(all, [&](const Declaration* part) {
    return !part->prefix && report.mod.project.packages[part->origin->package].base;
  });
  const bool hasTarget = llvm::any_of(all, creates);
  for (const Declaration* part : all) {
    if (!part->origin->reported || part->content == Content::Event || part->local)
      continue;
    if (part->prefix) {
      checkPrefix(*part, hasTarget, report);
    } else if (ofBase != all.end() && report.knowledge.profile.files.needsPrefix(part->origin->path())) {
      // A file that was written before the game had prefixes has one cause for all.
      Finding& finding = report.addFor(part->origin->relativePath, part->nameRange,
                                       "`{}` is already defined; write `REPLACE:{}` to take its place",
                                       part->name, part->name);
      finding.diagnostic.notes.push_back({"it is defined here", (*ofBase)->nameRange});
      finding.diagnostic.definition = part->name;
    }
  }
}

void checkAllOverrides(Report& report) {
  for (const ProjectFile& file : report.mod.project.files)
    if (file.reported && file.content <= Content::Other && file.content != Content::Include &&
        file.path().contains('/'))
      checkSpelling(file, report);
  if (!report.knowledge.profile.files.prefixes.empty())
    report.names.contests.forEach(report.mod,
                                  [&](const Definition& definition) { checkOverrides(definition, report); });
}

const DiagnosticKind kOverrideKind{
    "override", Severity::Warning, "A `REPLACE:` or `INJECT:` is missing, misspelt or needless.",
    R"(In most folders of `common`, Victoria 3 and Europa Universalis V drop a second definition of a name unless it has a
prefix: `REPLACE:law_monarchy = { ... }`. `REPLACE:` and `INJECT:` in turn need a definition to work on, and there is
none if your file has the name of the game's, and so hides it. Events take no prefix, and neither do the other games.

Needs: nothing for a misspelt or misplaced prefix; the game for a missing or needless one.)"};

} // namespace

const Mistake mistake::kOverride{.kind = &kOverrideKind, .checkMod = checkAllOverrides};

} // namespace bsm::games
