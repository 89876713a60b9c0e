#include "analysis/mistakes/mistake.h"
#include "frontend/games/stored/digests.h"

#include <llvm/Support/Path.h>

namespace bsm::games {
namespace {

llvm::StringRef bodyOf(const Declaration& declaration, const Report& report) {
  return report.text({declaration.file, declaration.node->valueBegin, declaration.node->valueEnd});
}

/// A file that is named to sort before or after all others overrides on purpose.
bool isNamedToWin(const ProjectFile& winner, bool firstStands) {
  const llvm::StringRef name = llvm::sys::path::filename(winner.path());
  return firstStands ? name.starts_with('!') || name.starts_with("000")
                     : name.starts_with_insensitive("zz") || name.starts_with_insensitive("z_") ||
                           name.starts_with('~') || name.starts_with("99");
}

/// Whether it is unchanged from the game's file that the mod's is a copy of.
bool isGamesOwn(const Declaration& declaration, const Report& report) {
  return llvm::any_of(report.mod.project.files, [&](const ProjectFile& other) {
    return other.hidden && other.path().equals_insensitive(declaration.origin->path()) &&
           llvm::StringRef(report.mod.store[other.id].tree.text).contains(bodyOf(declaration, report));
  });
}

/// The same for all that define a name together, which is what a names file has a digest of.
bool areGamesOwn(const Definition& definition, const Mod& mod) {
  if (!mod.project.names)
    return false;
  uint32_t sum = 0;
  for (const Declaration* part :
       llvm::concat<const Declaration* const>(definition.parts, definition.overridden))
    sum += part->origin->reported ? digestOf(*part, mod) : 0;
  return mod.project.names->definitions.find(
             keyOfDefinition(*definition.declaration().origin, definition.name)) == sum;
}

void reportTwice(const Declaration& loser, const Declaration& winner, Report& report) {
  const bool firstStands =
      std::pair(winner.origin, winner.nameRange.begin) < std::pair(loser.origin, loser.nameRange.begin);
  const bool isCopy = digestOf(loser, report.mod) == digestOf(winner, report.mod);
  if (loser.origin != winner.origin && (isCopy || isNamedToWin(*winner.origin, firstStands)))
    return;
  if (isGamesOwn(loser, report) && isGamesOwn(winner, report))
    return;
  const Declaration& later = firstStands ? loser : winner;
  const Declaration& earlier = firstStands ? winner : loser;
  Finding& finding = report.addFor("", later.nameRange, "`{}` is defined twice, and the game keeps only {}",
                                   later.name, firstStands ? "the first" : "this one");
  finding.diagnostic.notes.push_back({"it is first defined here", earlier.nameRange});
  finding.diagnostic.definition = later.name;
}

void checkDefinition(const Definition& definition, Report& report) {
  if (definition.overridden.empty() || areGamesOwn(definition, report.mod))
    return;
  const Declaration& winner = definition.declaration();
  const FileRules& rules = report.knowledge.profile.files;
  for (const Declaration* loser : definition.overridden) {
    // A prefix overrides on purpose, and so does a definition that takes the place of one that a script made.
    if (!loser->origin->reported || loser->prefix != winner.prefix || loser->arguments || winner.arguments)
      continue;
    if (loser->origin->package == winner.origin->package) {
      reportTwice(*loser, winner, report);
    } else if (!winner.origin->reported && !rules.needsPrefix(loser->origin->path()) &&
               digestOf(*loser, report.mod) != digestOf(winner, report.mod)) {
      Finding& finding =
          report.addFor("", loser->nameRange,
                        "this `{}` is never used: files load in the order of their names, and {} stands",
                        loser->name, rules.keepsFirst(loser->origin->path()) ? "the first" : "the last");
      finding.diagnostic.notes.push_back({"the game keeps this one", winner.nameRange});
      finding.diagnostic.definition = loser->name;
    }
  }
}

/// A text in a folder called `replace` is meant to take another's place.
void checkTexts(llvm::StringRef language, bool replacing, Report& report) {
  NameMap<std::pair<const SyntaxTree*, const SyntaxNode*>> firsts;
  for (const ProjectFile& file : report.mod.project.files) {
    if (file.content != Content::Text || !file.reported || file.language != language ||
        file.path().contains_insensitive("/replace/") != replacing)
      continue;
    const SyntaxTree& tree = report.mod.store[file.id].tree;
    for (const SyntaxNode& text : tree.root().children()) {
      const auto [first, isNew] = firsts.try_emplace(Name(tree.key(text)), &tree, &text);
      const auto [firstTree, firstText] = first->second;
      if (isNew || firstTree->key(*firstText) != tree.key(text) ||
          firstTree->value(*firstText) == tree.value(text) ||
          report.mod.store.sources[firstTree->file].package != file.package ||
          (replacing && firstTree != &tree && isNamedToWin(file, /*firstStands=*/false)))
        continue;
      report
          .addFor("", tree.keyRange(text), "`{}` has two different texts, and the game shows only one",
                  tree.key(text))
          .diagnostic.notes.push_back({"the other is here", firstTree->keyRange(*firstText)});
    }
  }
}

void checkDuplicates(Report& report) {
  report.names.contests.forEach(report.mod,
                                [&](const Definition& definition) { checkDefinition(definition, report); });
  for (const std::string& language : report.mod.project.lint.languages)
    for (const bool replacing : {false, true})
      checkTexts(language, replacing, report);
}

} // namespace

const Mistake mistake::kDuplicate{.kind = &error::kDuplicate, .checkMod = checkDuplicates};

} // namespace bsm::games
